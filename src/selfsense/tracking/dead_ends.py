"""Dead ends: commands that failed as missing or unknown, and then worked in another form."""

from __future__ import annotations

from selfsense.text.terms import share, signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.records import Call, Stumble
    from selfsense.engine.session import Session

REACH = 6  # calls within which the working form must come
MOST_DEAD_ENDS = 8


def note(session: Session, call: Call) -> None:
    session.stumbles = [stumble for stumble in session.stumbles if session.calls - stumble["call"] <= REACH]
    if call["missing"]:
        stumble: Stumble = {
            "failed": call["label"],
            "error": call["error"],
            "missing": call["missing"],
            "words": call["words"],
            "call": session.calls,
            "worked": "",
        }
        session.stumbles = [*session.stumbles, stumble][-4:]
    elif call["kind"] == "shell" and (call["status"] != "failed" or call["checks"]):  # failing tests did run
        # A form that works after all, once its program is installed say, is no dead end.
        session.dead_ends = [end for end in session.dead_ends if end["words"] != call["words"]]
        for stumble in [s for s in session.stumbles if _works_instead(call, s)]:
            session.stumbles.remove(stumble)
            others = [end for end in session.dead_ends if end["missing"] != stumble["missing"]]
            stumble["worked"] = call["label"]
            session.dead_ends = [*others, stumble][-MOST_DEAD_ENDS:]


def _works_instead(call: Call, stumble: Stumble) -> bool:
    """The same command but for the missing word, or the same words with another program in front, or none."""
    failed, worked = stumble["words"], call["words"]
    if not failed or not worked or worked == failed or call["probes"]:
        return False
    kind, word, _ = stumble["missing"]
    missing = signature(word)
    if missing in worked:
        shorter, longer = sorted((failed, worked), key=len)
        return kind != "path" and longer[-len(shorter) :] == shorter
    rest = [each for each in failed if each != missing]
    same_program = kind == "program" or worked[0] in rest or missing == failed[0]
    return same_program and share(rest, worked) >= 0.7 and len(worked) <= len(failed) + 2
