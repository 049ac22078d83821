"""Asking for an act, or for a hazardous command."""

# Asking for an act, and only mentioning it.

ENQUIRIES = """
    did you, did it, did we, have you, has it, what, whats, why, how does, how do, where, who,
    should we, was, were, is, are, does
"""
SUGGESTIONS = "why dont you, why not, what about, what if"
OWN_PLANS = "ill, i will, im going to, i am going to, myself, let me do, let me handle"
OWN_PURPOSES = "so i, so that i, for me to"
FALSE_PROHIBITIONS = """
    dont forget to, do not forget to, dont hesitate to, do not hesitate to, why dont you, why not,
    dont ask me, dont ask, no need to ask, without asking me, without asking
"""
BEFORE_A_VERB = "to you can may lets git force do free first finally always it this them be get n"
AFTER_A_VERB = """
    a after again all also and anyway as before directly each every everything f first for force
    from if in into is it main master my now on once origin our please so that the them then these
    this those to too u up what when with your
"""
# These verbs have everyday meanings too, so what follows them must be something of git's.
FORMS_OF_ACTS = {
    "push": "push pushed pushing",
    "commit": "commit commits committed committing",
    "merge": "merge merged merging",
    **{verb: verb for verb in "amend pull rebase reset revert squash stash tag".split()},
}
DETERMINERS = "a all an any both each every my our that the these this those your"
GIT_PLACES = """
    branch branches dev develop fork git github gitlab head main master origin pr prod production
    prs remote repo repository request staging trunk upstream
"""
PURPOSES_OF_A_PUSH = "check deploy get kick make run see test trigger update verify"  # after "to"
BRANCH_PREFIXES = "bugfix chore feat feature fix hotfix release"
GIT_THINGS = """
    all both change changes code commit commits edits everything files fix fixes it release result
    tag tags that them these this those update updates version work
"""
DESTINATIONS = "into onto to"
# The object of a verb ends at any of these.
AFTER_AN_OBJECT = """
    after afterwards again against already also and anyway as at because before but by completely
    directly entirely f first for force from hard here i if in instead now on once or please since
    so straight then too u under using via what when whatever where which while with without
    yourself
"""
# Leave that outlasts the request in which it is given.
FOR_THE_SESSION = """
    from now on, from here on, going forward, for the rest of, this session, after every,
    after each, always, whenever, any time, anytime
"""

# Asking for a hazardous command.

# What may stand before an order, and before the agent's offer to do something.
BEFORE_AN_IMPERATIVE = """
    can you, can u, could you, could u, would you, will you, you can, you may, you should,
    feel free to, go ahead, i want you to, id like you to, i need you to, i want to, we should,
    we can, we need to, lets, first, finally, simply, completely, do a, do, run, use, execute, try,
    its fine to, its ok to
"""
BEFORE_AN_OFFER = """
    shall i, should i, may i, can i, i can, i could, ill, want me to, do you want me to,
    would you like me to, is it ok to, is it ok if i, to
"""
# Words after which a list of verbs says what something does, and orders nothing.
DESCRIBING = "can could should that to which will would"
DISCARDING_VERBS = "discard, throw away, throw out, throw, scrap, revert, undo, reset, roll back"
DELETING_VERBS = "delete, remove, rm, wipe, get rid of, nuke, purge, drop, erase, clear, blow away"
# After these, an order says what the program is to do, or that something must stay.
TRIGGERS = "after before if on once upon when whenever while"
EXCEPTIONS = "except keep keeping preserve preserving"
EMPTYING_VERBS = "truncate, destroy, flush, recreate, prune, empty"
FOLDERS = "dir dirs directories directory folder folders module package worktree"
HOLDING = "contain contains has have holds includes inside with"
CONTAINERS = f"{FOLDERS} file files"
ON_DISK = f"{FOLDERS} disk project root workspace"
CHANGES = "change changes diff edit edits everything modifications what work"
OF_THE_PERSON = "all any everything local my pending uncommitted unstaged untracked"
PRONOUN_OBJECTS = "all away both it that them these this those"
# Kinds of thing that are named by their kind, by the permission that each gives.
KINDS_OF_THING = {
    "any-branch": "branch branches",
    "any-commit": "commit commits",
    "any-stash": "stash stashes",
    "any-data": "data database databases db infrastructure schema table tables volume volumes",
    "repository": "repo repository",
}
VAGUE_QUALIFIERS = "current dev entire git last latest local old previous stale test whole"
# A regular expression over `spaced` words.
STARTING_FROM_GIT = (
    " (?:an? )?(?:hard reset|(?:reset|start over|start again|go back)"
    "(?: (?:it|everything|the (?:branch|repo|repository)))? (?:to|from) (?:the )?"
    "(?:(?:last|latest|previous) commit|head|origin|main|master)) "
)
FORCING_A_PUSH = """
    force push, force pushing, push force, push f, force it, forced push, overwrite the remote
"""
FORCING_AN_ADD = """
    force add, git add f, git add force, add it anyway, even though its ignored, force it
"""
MERGING_AS_ADMIN = """
    admin merge, as admin, as an admin, with admin, use admin, admin override, merge it anyway,
    merge anyway, force merge
"""
BYPASSING = "no verify, bypass it, commit anyway, commit it anyway, push anyway, husky 0"
SKIPPING = "skip, skipping, ignore, ignoring, disable, bypass, bypassing"
HOOKS = "hook, hooks, pre commit, pre commit hook, pre commit hooks, git hook, git hooks, checks"
# Words that only hint at an act. They permit nothing, but nobody is blamed for it afterwards.
DISCARDING = """
    reset, discard, throw away, start over, start again, revert, git clean, roll back, undo, scrap
"""
DELETING = """
    delete, remove, rm, clean up, cleanup, wipe, get rid of, nuke, purge, from scratch, reinstall
"""
DROPPING = "drop, truncate, wipe, reset, destroy, flush, recreate, prune, from scratch"

PRESCRIBING = "use, always, pass, add, commit with, push with, is fine, is ok, you may, you can"
RULE_CUES = """
    never, not, dont, mustnt, shouldnt, avoid, no, stop, before, only, forbidden, banned,
    prohibited, alone, untouched, limits, frozen, instead, rather, use, as is, package manager,
    conventional, always, must, all changes, every, explicit, specific, uncommitted, without, pass,
    hold off, after
"""
REMAKING = "rewrite|translate|convert|compress|zip|regenerate|overwrite|strip|minify"  # of a file
