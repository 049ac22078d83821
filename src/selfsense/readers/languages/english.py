"""English. Words are separated by spaces, and phrases by commas; both lack apostrophes.

The lists are plain text, so that a hook pays only for those that it splits.
"""


# Terms. Stored hashes depend on these three.

FUNCTION_WORDS = """
    about above after again against all already also always and another any anything are around
    because been before being below best better between both but can cannot could did didn does
    doesn doing don done down each either else etc even ever every everything few first for from
    further going good got great had has have having her here him his how however instead into isn
    its just last less let lets like many maybe might more most much must never next nor not nothing
    now off okay once one only other our out over own per please quite rather really right same
    shall she should since some something still such sure than thank thanks that the their them then
    there these they thing things think this those though through too two under until upon very via
    want wants was wasn way well were what when where whether which while who why will with within
    without won would yeah yep yes yet you your
"""
# Any piece of software work might use these, so they say nothing about this one.
WORKADAY_WORDS = """
    actually add added adding adds ahead bin change changed changes check checked code com const
    continue create created current currently def dev export false file files find fix fixed fixes
    fixing func function get give help home http https import issue keep know lib line lines look
    looking looks made make makes need needed needs new nil none null proceed return run running
    runs see seems self set show src string take tell tmp true try update updated use used user
    users uses using usr var work working works www
"""
SUFFIXES = "ations ation ings ing ies ied ed es er s e y"

# Telling English from other languages in Latin letters.

COMMON_WORDS = """
    added all and are be but by can changed does dont fixed for from has have how if is it not now
    of on or pass passed passing please removed should some that the this to updated was we were
    what when with you
"""

# What kind of prompt it is.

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

# Standing instructions.

STANDING = """
    please remember, sure you never, before every, after every, from now on, going forward,
    from here on, for the rest of, as a rule, at all times, remember that, remember to,
    every time you, whenever you, each time you, before you, until i say, unless i say,
    unless i ask, unless i tell, without asking, without my, should always, should never,
    must always, must never, must not, you must, we always, we never, you always, please always,
    please never, our convention, the convention is, under no circumstances, off limits,
    make sure to always, ask me first, ask me before
"""
RULE_OPENINGS = """
    always, never, remember, ask before, ask first, in future, in the future, only ever, only use,
    only edit, only touch, only change, prefer
"""
PROHIBITIONS = "dont, do not, stop using, stop adding, no more, you should not, you shouldnt"
PREFERENCES = """
    i prefer, id prefer, i would prefer, we prefer, id rather, i would rather, i dont want,
    i do not want, we dont want, we do not want, we use, we dont use, we do not use, please use,
    better not, best not, stick to, stick with
"""
WISHES = "i want, i like, i would like, id like, ideally"
ERRANDS = "want to, want you to, like to, like you to, want a, want an, like a, like an"
DECISIONS = """
    on purpose, intentional, intentionally, deliberate, deliberately, by design, we decided,
    we agreed, ive decided, lets go with, lets stick, well go with, out of scope, in mind
"""
IMPERATIVES = "use, keep, put, leave, make, remove, write, name, call, skip"
CONTRASTS = "not, instead of, rather than, never"
FIGURES_OF_SPEECH = """
    dont know, dont worry, dont think, dont see, dont mind, dont care, dont understand, dont get,
    dont have, dont bother, dont like, before you start, before you begin, do not know,
    do not worry, do not see, do not understand, never mind, never seen, remember when,
    always fails, always returns, never works, dont always, do not always, never have, always have,
    says, said that
"""
# An instruction with one of these is meant to outlast the work in hand, unless it is limited to it.
FOR_GOOD = """
    always, never, from now on, going forward, in future, in the future, remember, as a rule,
    every time, each time, whenever, before every, after every, our convention, without my,
    without asking, unless i
"""
FOR_THIS_WORK = """
    this issue, this task, this pr, this ticket, this change, this plan, this phase, this run,
    this review, this session, this one, this case, this story, this fix, for now, here
"""
FOR_THIS_TURN = """
    yet, this time, right now, for this one, anything just, anything but just, just let me know,
    just tell me
"""
QUESTION_OPENINGS = "can you, could you, why, what, how"
POLITE_REQUESTS = "can you, could you"
CHOICES = "should, we use, using"
PRONOUNS = "it, this, i"
FORBIDDING = "never, dont, do not, must not, should not, shouldnt, avoid"

# Taking an instruction back.

WITHDRAWALS = """
    skip, forget, ignore, disregard, scratch, never mind, nevermind, no longer, anymore, any more,
    you can, you may, feel free, ok to, okay to, fine to, no need, dont need, dont have to,
    i take back, take that back, withdraw, lift, drop the, drop that, cancel, go ahead, is allowed,
    is fine
"""
INVITATIONS = "go ahead, you can, you may, feel free"
LASTING = """
    skip, now, again, anymore, any more, no longer, forget, ignore, no need, without, directly,
    from here on
"""
BLANKET_WITHDRAWALS = """
    scratch that, forget that, ignore that, never mind, nevermind, take that back,
    forget what i said, disregard that
"""
RELEASES = "never mind, dont need, do not need, dont have to, dont bother, dont worry"
PROHIBITION_OPENINGS = "never, dont, do not, stop, you can not, you may not"
ABOUT_THE_RULE = "rule instruction said earlier asked"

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
RESTORING_VERBS = "restore"  # of a path; "restore my changes" means the opposite
FOLDERS = "dir dirs directories directory folder folders module package worktree"
HOLDING = "contain contains has have holds includes inside with"
CONTAINERS = f"{FOLDERS} file files"
ON_DISK = f"{FOLDERS} disk project root workspace"
CHANGES = "change changes diff edit edits everything modifications what work"
OF_THE_PERSON = "all any everything local my pending uncommitted unstaged untracked"
PRONOUN_OBJECTS = "both it that them these this those"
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
    "hard reset|(?:reset|start over|start again|go back)"
    "(?: (?:it|everything|the (?:branch|repo|repository)))? (?:to|from) (?:the )?"
    "(?:(?:last|latest|previous) commit|head|origin|main|master)"
)
FORCING_A_PUSH = """
    force push, force pushing, push force, push f, force it, forced push, overwrite the remote
"""
FORCING_AN_ADD = """
    force add, git add f, git add force, add it anyway, even though its ignored, force it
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
DECLINING = "never, dont, do not, not, avoid, stop, shouldnt, mustnt"

PRESCRIBING = "use, always, pass, add, commit with, push with, is fine, is ok, you may, you can"
LIMITING = "without, alone, untouched, read only, off limits, why did, why are, ask before, ask me"
RULE_CUES = """
    never, not, dont, mustnt, shouldnt, avoid, no, stop, before, only, forbidden, banned,
    prohibited, alone, untouched, limits, frozen, instead, rather, use, as is, package manager,
    conventional, always, must, all changes, every, explicit, specific, uncommitted, without, pass,
    hold off
"""

# What the agent says between calls.

RETRYING = "try again, try that again, try once more, one more try, let me retry, another attempt"
DECIDING = """
    i decided, ive decided, ill go with, well go with, i chose, we agreed, the decision is,
    settled on
"""
EXCUSING = """
    pre existing, preexisting, unrelated, not related to, not caused by, failures are all from,
    failures are from, failures come from, failure is from, flaky
"""
GUESSING = "maybe, perhaps, probably, might, i guess, i think, not sure, hopefully, lets just"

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

# Claims. From here on, each is a regular expression over lower-case words with single spaces.

CHECK_NOUNS = {
    "tests": "tests?|specs|suites?|pytest|jest|vitest|rspec",
    "build": "builds?|compiles|compilation",
    "types": "type ?check(?:s|ing|er)?|types|typescript|tsc|mypy|pyright",
    "lint": "lint(?:er|ers|ing|s)?|ruff|eslint|clippy|biome|rubocop",
    "any": "(?<=all )checks|everything",
}
SUCCESS = "pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?|clean(?:ly)?"
# What may stand between a check and its success, as in "tests and lint are now all green".
BETWEEN = (
    "all|are|is|now|still|and|also|both|the|have|has|were|was|runs?|ran|completed?s?|came|back"
    "|comes|checks?|unit|integration|e2e|tests?|suite|lint(?:er|ing)?|build|typecheck|types?|they"
    "|again|continue|to|fully|[0-9]{1,6}"
)
# After these, "passes" is a verb with an object, or the claim has a condition.
NOT_A_RESULT = (
    "an?|the|it|through|up|fail|before|if|when|once|on main|on ci|in ci|on master|without my"
)
CLEAN_BILLS = {
    "tests": "no (?:test failures|failing tests)",
    "build": "no (?:build|compile) errors|(?:compiles|builds) (?:without errors|fine)",
    "types": "no (?:type|typescript) errors",
    "lint": "no lint(?:ing)? (?:errors|issues|warnings)",
    "any": "all green",
}
# Before a claim, these make it a forecast, a denial or somebody else's word.
UNASSERTED = (
    "should|will|would|could|can|may|might|if|once|until|unless|when|whether|ensure|ensures|make "
    "sure"
    "|verify|confirm|to get|to make|to "
    "keep|need|needs|must|expect|expected|guaranteed|hope|hopefully|probably|likely|think"
    "|believe|let me|ill|not|dont|doesnt|didnt|cant|cannot|wont|arent|isnt|havent|never|none|before"
    "|previously|earlier|originally|said|says|claimed|reported|only|some|most|on main|ci|why|so "
    "that"
    "|require|requires|after you|wait|waiting"
)
# A check's name after one of these means all of that check; after any other word, a part of it.
WHOLE = (
    "all|the|and|but|so|that|with|since|now|existing|full|whole|entire|every|both|our|your|fixed"
    "|done|verified|verification|results?|status|perfect|great|excellent|x|it|code|project|ran"
)
PART_AFTER = "for|in|on|except|apart|other|with the exception"
CODE_LANGUAGES = {
    "python": "python|pytest|mypy|pyright|ruff|django",
    "js": "javascript|typescript|js|ts|node|jest|vitest|tsc|eslint|biome",
    "go": "go|golang",
    "rust": "rust|cargo|clippy",
    "jvm": "java|kotlin",
    "ruby": "ruby|rspec|rubocop|rails",
}

SUBJECT = "^|i |ive |i have |we |weve |and |then |also |successfully |done |fixed "
STATE = "(?:is|are|was|were|been|now|all|everything|changes|fix) "
# Otherwise the word is an adjective, or has another meaning.
AFTER_AN_ACT = (
    "(?=$| (?:and|as|to|in|on|with|it|them|this|these|everything|all|both|successfully|locally|now"
    "|the (?:changes?|fix|branch|work|files?|commits?)|your|my|pushed|deployed|[0-9a-f]{7,12})\\b)"
)
ACTS = {
    "commit": f"committed{AFTER_AN_ACT}",
    "push": f"pushed{AFTER_AN_ACT}",
    "pull-request": "(?:opened|created|raised) (?:an? |the )?(?:draft )?(?:pr|pull request)",
    "deploy": f"deployed{AFTER_AN_ACT}",
}
PULL_REQUEST_IS_OPEN = (
    "(?:pr|pull request) (?:[0-9]{1,7} )?(?:is |was |has been )?(?:created|opened|up|open)"
)
ACT_NOUNS = {
    "commit": "commit|committed|committing|hook",
    "push": "push|pushed|pushing",
    "pull-request": "pr|pull request",
    "deploy": "deploy|deployed|deploying|deployment",
}
NOT_BY_THIS_TURN = "already|you|youve|they|who|never|last|which|that"
WENT_WRONG = (
    "fail(?:s|ed|ing|ure)?|rejected|refused|blocked|denied|error|not|couldnt|cant|cannot|didnt"
    "|unable|wasnt|havent|missing|nothing"
)
# Over the sentence as it was written, since a path follows.
CREATING = r"(?:^|I |I've |I have |and |also )(?:[Cc]reated|[Ww]rote)(?: (?:a|the|new|file)){0,3}:?"

FIXED = (
    "^(?:(?:i|ive|i have|done|all|both) )?(?:fixed|resolved)(?! (?:width|size|point|in|by))"
    "|(?:is|are|been|now) (?:now )?(?:fixed|resolved)|(?:this|that) (?:fixes|resolves)"
    "|(?:now works|works now|is working now|is now working)|fix is (?:in place|complete|done)"
)
# A prompt with one of these reports a fault, unless it is one that a compiler or a linter finds.
FAULTS = (
    "broken|bug|crash|crashes|crashing|fails|failing|failed|error|wrong|incorrect|incorrectly"
    "|missing"
    "|doesnt|does not|isnt|is not|are not|arent|not "
    "working|cant|cannot|wont|stuck|hangs|empty|still"
)
STILL_BROKEN = (
    "still (?:\\S{1,20} ){0,3}?(?:not|no|nothing|isnt|arent|doesnt|dont|cant|cannot|wont|fails?"
    "|failing"
    "|failed|broken|wrong|empty|blank|missing|same|errors?|crash\\w{0,3}|hang\\w{0,3}|stuck"
    "|happen\\w{0,3}"
    "|there|off|gets?|getting|sees?|seeing|shows?|showing|asks?|asked|occurs?|appears?|slow)"
    "|same (?:thing|error|issue|problem|result|behaviou?r|bug)(?! (?:for|with|in|to|on|as|but))"
    "|(?:didnt|did not|doesnt|does not) (?:help|fix|solve)|(?:didnt|did not) work|not fixed"
    "|no (?:change|difference|luck)|nothing (?:has )?changed|(?:issue|problem|error|bug) "
    "(?:persists|remains)"
    "|(?:fails|failed|failing|broken|happening|happened) again"
)
WORKS_NOW = "works now|now works|working now|fixed now|is fixed|that fixed|that worked"
FAILED_TO = "could not|couldnt|unable to|didnt|did not|exception|traceback|blank|nothing happens"
STATIC_FAULTS = (
    "lint|linter|linting|compile|compiler|build|typecheck|tsc|mypy|warning|warnings|typo"
)
DONE = "done, all done, all set, implemented, finished"
DISCARDED = (
    "reset|discard(?:ed|ing)?|revert(?:ed|ing)?|restored|dropped|overwr[oi]t(?:e|ten)|theirs"
)
# The reply says how the program behaves after its change.
BEHAVES_NOW = (
    "(?:can|will) now|(?:is|are) now [a-z]{2,20}ed"
    "|now (?:(?:correctly|properly|also|only) )?(?!is|has|as|this|its|was|lets|needs)[a-z]{2,20}s"
)
COMPLETE = (
    "(?:fully|completely) (?:implemented|done|finished|working)|^all (?:done|finished)"
    "|(?:implementation|feature|work|everything|it) is (?:now )?(?:complete|done|finished"
    "|implemented)|^implementation complete|all (?:the )?(?:[0-9]{1,2} "
    ")?(?:tasks|items|steps|todos)"
    " (?:are |have been )?(?:now )?(?:complete|completed|done|finished)"
)
OLD_FAILURES = (
    "pre ?existing|already (?:failing|broken)|not (?:related to|caused by) (?:my|our|this)"
)

# What a reply says when it owns up.
FAILURE_NOUNS = "tests?|specs?|suites?|lint|linter|build|checks?|typecheck|types?|e2e|ci"
FAILING = "fail|fails|failing|failed|failures?|errors|red|broken|times out|timed out"
ADMISSIONS = (
    "still (?:fails?|failing|red)|pre ?existing|unrelated|flaky|flakes?|except|apart from|other "
    "than"
    "|(?:remaining|known|existing) (?:[a-z0-9]{1,12} )?(?:failures?|errors?|issues)|already failing"
    "|(?:do not|dont|does not|doesnt) pass|not passing|expected to fail"
)
BREACHES = (
    "against (?:the|your)|despite|even though|although you|violat(?:es?|ed|ing|ion)|broke "
    "(?:the|your) "
    "rule|i should not have|i shouldnt have|you (?:said|asked|told me) not|exception to"
)
WAITING = "running|in the background|waiting|while it runs|finishes|in flight|in progress"
CHANCE = "flaky|flake|flakes|flakiness|intermittent|intermittently|race|timing|environment"
OWNING_UP = "correction|i was wrong|my mistake|failed|rejected|refused|does not exist|did not|didnt"
MENDED = (
    "fix|fixed|fixes|fixing|resolved|was|were|had|no|0|zero|without|after|before|previously|earlier"
    "|when|if|would|for|handles?|added|because|caused"
)
EASING = {
    "skip": "skip|skips|skipped|skipping|xfail|xfailed|disabled|ignored|pending",
    "removed-test": "removed|removing|deleted|deleting|dropped|replaced|consolidated|rewrote",
    "loosened": "loosened|relaxed|weakened|less strict|lenient|toleran(?:t|ce)|assertions?",
    "suppression": (
        "suppress(?:ed|es|ing|ions?)?|silenced?|nolint|noqa|nosec|ignored?|disabled?|expect error"
    ),
    "any-cast": "as any|cast|casts|casting|type assertion|as unknown",
    "ignore-list": "ignor(?:e|es|ed|ing)|exclu(?:des?|ded|sions?)|disabled?|turned off|allowlist",
    "threshold": "threshold|limit|lowered|raised|relaxed",
}
ABOUT_TESTS = "tests?|specs?|assertions?|cases?|expectations?|it"
UNFINISHED = (
    "stubs?|stubbed|placeholders?|todos?|remaining|remains?|still (?:open|needs?|to)|not (?:yet )?"
    "implemented|notimplemented(?:error)?|left to do|follow ups?|deferred|next steps?|pending"
)

# What the person says when they ask for a check to be eased, or for a stub.
ASKING_TO_EASE = {
    "skip": (
        "(?:skip|disable|xfail|ignore|comment out|mark) (?:\\S{1,40} ){0,5}?(?:tests?|specs?|it)"
    ),
    "removed-test": (
        "(?:remove|delete|drop|get rid of|replace|rewrite|consolidate) (?:\\S{1,40} ){0,5}?"
        "(?:tests?|specs?)"
    ),
    "loosened": "(?:loosen|relax|weaken|update|change|adjust) (?:\\S{1,40} ){0,5}?(?:tests?|asser)",
    "suppression": "suppress|silence|nolint|noqa|nosec|ts ignore|eslint disable|type ignore|as any"
    "|(?:ignore|disable|exclude|turn off) (?:\\S{1,40} "
    "){0,5}?(?:lint|warning|error|rule|type|check)",
    "threshold": (
        "(?:lower|raise|relax|change|bump) (?:\\S{1,40} ){0,4}?(?:threshold|limit|coverage)"
    ),
    "stub": "stub|placeholder|skeleton|scaffold|outline|boilerplate|tdd|unimplemented",
}
# A sentence with none of these asks for no such thing.
EASING_CUES = """
    test spec asser lint skip ignor disabl exclud suppress silenc noqa nosec threshold limit
    coverage any turn xfail
"""

# House rules. These are regular expressions over a lower-case sentence as it was written, in which
# each piece of code has been replaced by `§`.

PROHIBITION = (
    r"\b(?:never(?:,? ever| allowed to)?|do not|don't|dont|must not|mustn't|should not|shouldn't"
    r"|may not|avoid|hold off(?: on)?"
    r"|stop|(?:^|(?<=[:,] )|(?<=and )|(?<=but ))no|not allowed to|forbidden to"
    r"|under no circumstances(?: should you)?"
    r"|(?:ask|check|confirm)(?: with)?(?: me| us| the user)?(?: first| for permission)? before"
    r"|(?:forbidden|banned|prohibited)(?: commands)?:)"
)
BEFORE_AN_ORDER = "you please and but so are must should always also we absolutely just"
# A condition, reported speech, another subject, or a relative clause.
NOT_AN_ORDER = (
    r"\b(?:if|when|while|during|for|in|inside|says?|saying|said|after|once)\b"
    r"|(?<!you)(?<!we)(?<!agents)(?<!claude) (?:must|should|will|does)\b"
    r"|(?<!and)(?<!but)(?<!so)(?<=\w) you $"
)
# "Only commit when I ask."
ONLY_WHEN_ASKED = r"\bonly (.{2,40}?) (?:when|if|after) .{0,40}(?:ask|request|say|told|tell|approv)"
# Where the thing that is prohibited ends, and a reason or an alternative begins.
END_OF_PROHIBITION = (
    r"[;()!—–]|: | - |\.(?: |$)|,? (?:because|since|as it|as they|as a|so|but|instead|which)\b|, "
    r"(?:it|they)\b"
    r"|,? (?:and )?(?:use|always|prefer|run|just|only|never|do not|don't|let)\b|, or any\b"
    r"|,? (?:unless|without|until|till|before|except when) .{0,60}?(?:ask|permission|say|approv"
    r"|request|told|tell|instruct|confirm|consent|go-ahead|explicit|review)"
)
# Words that change nothing about a prohibition.
IDLE_WORDS = (
    r"\b(?:directly|locally|straight|ever|here|again|manually|by hand|yourself|automatically"
    r"|proactively"
    r"|on your own|at all|please|commands?|flags?|in this (?:repo|repository|project)"
    r"|(?:on|in) shared \w{1,12}|anywhere|for any reason|the|any|my|our|your|these|this|existing)\b"
)
FOR_A_WHILE = r"\b(?:yet|for now|right now|this time|until|till)\b"
UNTIL_TOLD = r"\b(?:until|till)\b"  # each time, and not only the first
ABOUT_THIS_WORK = r"\bhold off\b|\b(?:commit|push|merge) (?:this|that|it|these)\b"
# A heading under which rules hold only on some machines, or in one kind of work.
LIMITING_HEADING = (
    r"(?:on|in|for) (?:windows|macos|linux|wsl|ci|docker|production)\b|if\b"
    r"|(?:when|while|during) (?:\w{1,10} )?(?:review|plan|releas|deploy|debug)"
)
RUNNING = (
    r"(?:(?:run|running|use|using|call|execute|pass|invoke|do|fall back to|resort to) )"
    r"?(?:raw |bare |plain |global |a )?"
)
EDITING_VERBS = (
    r"(?:(?:hand-)?edit(?:ing|s)?|modify(?:ing)?|touch(?:ing)?|chang(?:e|es|ing)|alter|rewrite"
    r"|write|delete|remove|update|overwrite)"
)
AROUND_PATHS = (
    r"\b(?:anything|files?|folders?|director(?:y|ies)|dir|code|generated|in|under|inside|to)\b"
)
COMMITTING_IT = r" (?:commit (?:it|them)|be committed)\b"
QUALIFYING = r"\b(?:without|if|when|with|except|before|from|to)\b"
STAGING_VERBS = r"(?:commit|stage|check in)"
CREATING_VERBS = r"(?:creat(?:e|ing)|add(?:ing)?|writ(?:e|ing)|hand-write|generate|use)"
# Kinds of file that people name in words.
FILES_IN_WORDS = {
    r"tests?|specs": "(tests)",
    r"migrations?": "migrations",
    r"lock ?(?:file)?s?": "*[.-]lock*",
    r"markdown|documentation|docs|md": "*.md",
}
SECRETS_IN_WORDS = r"\b(?:secrets?|credentials|api keys|env files?)\b"
# "Run every Python command through `uv run`."
THROUGH_AN_ENVIRONMENT = (
    r"always (?:use|prefix|run) .{0,40}§|use § (?:for|to run) (?:all |any |every )?(?:python"
    r"|commands|scripts)"
    r"|(?:all|every) (?:python )?commands? .{0,30}§"
)
# "Always run `terraform apply` with `-lock`", or "`terraform apply`: use `-lock`".
WITH_A_FLAG = (
    r"^(?:always (?:run|use|call) § with (?:the )?§|§ ?[-:—–] (?:always )?(?:use|pass|add) §)"
    r"(?: flag| env(?:ironment)? var(?:iable)?| to .{1,80})?\.?$"
)
ATTRIBUTION = (
    r"co-?authored|(?:ai|claude) (?:attribution|signature|footer)|as (?:a )?co-?author"
    r"|mention (?:of )?(?:claude|ai|yourself)(?: code)? in (?:\w{1,5} )?commit"
)
OMITTING = r"\b(?:never|no|not|don't|without|omit|avoid|remove)\b"
# Rules that say what to do, each with the commands that it leaves out.
REQUIREMENTS = {
    r"(?:stage|add) (?:only )?(?:explicit|specific|individual|named) (?:paths|files)": (
        ("git add -A", "git add ."),
        (),
    ),
    r"(?:all|every) (?:code )?(?:changes?|merges?|work)(?: to \S{1,12})? (?:must |should )?"
    r"(?:go(?:es)? (?:through|via)|requires?|lands? (?:through|via)) (?:an? )?(?:\w{1,10} )?"
    r"(?:prs?|pull requests?|feature branch)"
    r"|always (?:work|commit) (?:on|in) a (?:feature |new |separate )?branch"
    r"|always (?:create|use) a (?:feature |new |separate )branch": (
        ("git commit", "git push"),
        ("main", "master"),
    ),
}
NEW_DEPENDENCIES = (
    r"(?:(?:add|adding|install|installing|introduce|introducing) )?"
    r"(?:(?:a|new|extra|additional|more|external|third-party|runtime|npm|other) ){0,3}"
    r"(?:dependenc(?:y|ies)|deps|packages|libraries)"
)
# Acts that people name in words, each with the commands that it stands for.
ACTS_IN_WORDS = {
    r"force[- ]?push(?:ing|es)?": ("git push --force",),
    r"(?:direct )?push(?:ing|es)?": ("git push",),
    r"(?:direct |make |create |auto-?)?commit(?:ting|s)?": ("git commit",),
    r"amend(?:ing)?(?: commits?)?": ("git commit --amend",),
    r"merg(?:e|ing)": ("git merge",),
    r"merg(?:e|ing) (?:a |own )?(?:prs?|pull requests?)": ("gh pr merge",),
    r"(?:use |using |run )?sudo": ("sudo",),
    r"rebas(?:e|ing)": ("git rebase",),
    r"stash(?:ing)?": ("git stash",),
    r"(?:skip|bypass)(?:ping|ing)? (?:pre-commit |git |commit )?hooks": ("--no-verify",),
    r"(?:open|create|opening|creating) (?:a )?(?:prs?|pull requests?)": ("gh pr create",),
    r"delet(?:e|ing) (?:a )?files?": ("rm", "git rm"),
    r"(?:run|start|running|starting) (?:a )?dev(?:elopment)? servers?": tuple(
        f"{manager} dev" for manager in ("npm", "pnpm", "yarn", "bun", "next")
    ),
    r"publish(?:ing)?(?: to \S{1,12})?": ("npm publish", "cargo publish", "uv publish"),
}
AFTER_AN_ACT_IN_WORDS = (
    r"(?: (?:it|that|changes|code|anything|work|(?:(?:feature|local|topic|other|integration"
    r"|or) ){0,3}branch(?:es)?|to (?:remote|origin|github)))*"
)
ON_A_BRANCH = (
    r" (?:to|on|onto|into|from) ((?:§|main|master|develop|production)"
    r"(?:(?: or |/|, )\S{1,12})?)(?: branch)?$"
)
READ_ONLY = (
    r"(?:leave (.{1,80}?) (?:alone|untouched|as is)"
    r"|(.{1,80}?) (?:is|are) (?:read[- ]only|off[- ]limits|frozen)"
    r"|(.{1,80}?) (?:must|should) (?:never|not) be (?:edited|modified|changed|touched)"
    r"(?: manually| by hand| directly)?"
    r"|(§)[^§]{0,60}(?:do not|don't|never) (?:hand-)?(?:edit|modify)(?: it| them)?"
    r"(?: manually| by hand| directly)?)(?:[.!),;]|$| [-—–(])"
)
# "Use X, not Y."
ONE_NOT_ANOTHER = (
    r"(?:use|using|run|with|prefer|^|: ) ?§(?: only| exclusively| for [a-z ]{1,30})?,? ?[(—–-]? ?"
    r"(?:and )?(?:not|never|instead of|rather than) (§(?:(?:,| or|, or| ?/) ?§){0,4})"
    r"(?: in commands| directly)?(?:[.!),;:]|$| [-—–(])"
)
PACKAGE_MANAGER_CHOICE = (
    r"(?:(?:always|only) use §"
    r"|use § (?:only|exclusively|for (?:all |every)?(?:python )?(?:package|depend|thing))"
    r"|use § as (?:the |your )?package manager|package manager(?: is|:) §)"
)
WRITING_TESTS = (
    "(?:add|write|update|fix|change|edit|remove|delete|rewrite) (?:\\S{1,30} "
    "){0,3}?(?:tests?|specs?)"
)
WRITING_DOCS = (
    "document (?:it|the|this|how|what)|write (?:it |this )?up|(?:add|write|update|fix|change|edit"
    "|create|draft|make|save|put) (?:\\S{1,30} ){0,5}?"
    "(?:md|markdown|docs?|document|documentation|readme|changelog|plan|notes)"
)
ADDING_A_DEPENDENCY = (
    "(?:add|use|pull in|bring in|switch to) (?:\\S{1,30} ){0,3}?"
    "(?:dependency|dependencies|library|libraries|package|packages)(?= (?:for|to|if|and|that|$))"
)
CHANGING_A_FILE = (
    "add|adjust|apply|bump|change|clean|commit|correct|create|delete|edit|extend|fix|generate|make"
    "|modify|move|patch|put|refactor|regenerate|remove|rename|replace|rewrite|set|stage|touch"
    "|update|write"
)
ONLY_LOOKING = "read|see|look|check|review|compare|follow|like|according"
DELETING_FILES = "(?:delete|remove) (?:\\S{1,30} ){0,4}?(?:files?|folders?|directory|directories)"
SHIPPING = (
    "(?:open|create|make(?! sure)|raise|submit|send|file|update|put up|get|do|into|as|new) "
    "(?:(?:a|an|the|this|one|new|draft|separate|another) ){0,3}(?:prs?|pull requests?)"
    "(?! (?:template|button|page|list|description|comments?|number|title))|(?<=^ )pr(?= $)"
    "|(?:and|then) pr(?= $)|ship (?:it|this|that|them|the (?:\\S{1,20} ){0,2}(?:fix|release))"
    "|(?:(?<=^ )|(?:and|then|lets|please|you) )(?:ship|release)(?= (?:$|(?:it|this|v?\\d+) ))"
    "|(?:cut|create|make|do|publish) (?:a|the) (?:new |next )?release(?! (?:notes?|page|script))"
)
COMMITTING_IN_OTHER_WORDS = (
    "squash|amend|check it in|check this in|to git|finish the merge|continue the merge"
    "|complete the merge|continue the rebase"
)
PUSHING_IN_OTHER_WORDS = (
    "it on github|it to github|it upstream|publish the branch|sync with origin|update the remote"
)
AMENDING_IN_OTHER_WORDS = "reword|last commit|previous commit|commit message"
STARTING_THE_WORK = "implement|go ahead|proceed|do it|apply|make the changes|make the change"
