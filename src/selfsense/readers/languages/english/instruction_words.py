"""Giving a standing instruction, and taking one back."""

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
    always, never, from now on, going forward, in future, in the future, remember that, remember
    this, remember i, remember we, as a rule, every time, each time, whenever, before every, after
    every, our convention, without my, without asking, unless i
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
