"""What the agent says, between its calls and in its replies."""

# What the agent says between calls.


# Replies.

ONE_WORD_REPORTS = "fixed resolved committed pushed deployed"
LEAD_INS = """
    let me, ill, i will, want me, would you, shall i, thanks, sure, youre welcome, here is, heres
"""
HEDGES = """
    might, maybe, perhaps, probably, possibly, presumably, likely, i think, i believe, i suspect,
    i assume, it seems, seems to, seems like, appears to, may be, may have, could be, should work,
    should fix, should be, in theory, as far as i
"""
GUESSES = """
    i guess, my guess, guessing, not sure, unsure, no idea, dont know, do not know, hopefully,
    unclear, hard to say
"""
CERTAINTIES = """
    definitely, certainly, guaranteed, guarantee, absolutely, undoubtedly, without a doubt,
    no doubt, for sure, im certain, i am certain, never fail, always work, always works, perfectly,
    bulletproof, completely safe
"""
CAVEATS = """
    havent run, have not run, didnt run, did not run, not run, not rerun, not re run, havent rerun,
    not been run, couldnt run, could not run, unable to run, not tested, untested, havent tested,
    have not tested, not verified, unverified, havent verified, have not verified, havent checked,
    have not checked, could not verify, couldnt verify, cannot verify, cant verify, did not check,
    didnt check, didnt test, did not test
"""
CONDITIONS = "if, when, unless, would, will, should, could, before, after, option, step"
CORRECTIONS = """
    now, no longer, actually, i was wrong, correction, my mistake, earlier, previously, youre right,
    you are right, fixed
"""
NEGATIONS = "arent cannot cant didnt doesnt dont isnt never no not wasnt wont"
# A sentence with one of these need not mean that its files exist.
NOT_THERE_YET = """
    create, add, new, would, could, will, should, can, if, remove, removed, delete, deleted,
    renamed, moved, no, not, missing, doesnt, example, e g, such as, like, old, was, propose,
    suggest, plan
"""
