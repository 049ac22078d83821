"""What kind of prompt it is."""

FILLERS = """
    actually again ah also and btw but good great hmm important just no nope note now oh ok okay
    please pls plus right so sure thanks then wait well yeah yep yes yup
"""
ASSENT = """
    agreed ahead all approved carry continue cool do done fine for go going it keep lets lgtm looks
    makes me next nice on perfect proceed resume retry sense sounds thank that the this to try with
    y you
"""
OBJECTION_OPENINGS = "no, nope, stop, wrong, not, thats not, why did you, why are you, undo, revert"
OBJECTIONS = """
    still not, still fails, still failing, still broken, still wrong, still getting, still seeing,
    still see, still the same, still doesnt, still no, doesnt work, didnt work, does not work,
    did not work, not working, isnt working, not what i, i said, i told you, i asked, i meant,
    you didnt, you did not, you forgot, you missed, you broke, thats wrong, that is wrong,
    thats not, same error, same problem, didnt help, doesnt help, doesnt answer, not fixed,
    you already said
"""
GOING_ON = (
    "go, continue, proceed, resume, retry, again, next, yes, y, yep, yeah, do, carry on, approved"
)
REFUSALS = "no, nope, not, dont, never, wait, later, hold off, leave it"
REACTIONS = """
    yes, yeah, yep, no, nope, hmm, hmmm, oh, ah, oops, but, so, and, also, actually, well, wait,
    i mean, or
"""
BACK_REFERENCES = """
    it, its, that, thats, this, these, those, them, they, same, again, still, too, instead, above
"""
WRAPPING_UP = "commit, push, rebase, merge"
SIGN_OFFS = """
    thanks, thank you, perfect, lgtm, looks good, that works, works now, thats all, ship it,
    all good
"""
CHANGES_OF_SUBJECT = """
    unrelated, separately, separate question, separate issue, different topic, different question,
    new topic, new task, next task, another topic, another question, other topic, something else,
    something different, moving on, switching to, switch gears, switching gears, change of plan,
    on another note, by the way, quick question, forget that, meanwhile
"""

# Asking for another attempt, or for another version.

TRYING_AGAIN = """
    try again, try it again, try now, try it now, try once more, one more time, retry, rerun,
    re run, run it again, run that again, do it again, another try, another go
"""
KEEPING_ON = (
    "keep trying, keep retrying, retry until, try until, keep polling, poll until, retry up to"
)
REVISING = """
    make it, make the, change, add, remove, drop, cut, replace, rename, reword, rephrase, rewrite,
    shorten, shorter, longer, simpler, use, swap, move, put, mention, instead, should be, should
    say, translate, more, less, without
"""
POINTING_BACK = (
    "same, it still, its still, that didnt, that did not, i still, im still, no change, again"
)
