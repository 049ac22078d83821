"""The words that terms leave out, and those that tell English from other languages."""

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

# Telling English from other languages in Latin letters.

COMMON_WORDS = """
    added all and are be but by can changed does dont fixed for from has have how if is it not now
    of on or pass passed passing please removed should some that the this to updated was we were
    what when with you
"""
