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
    elif call["kind"] == "shell" and call["status"] != "failed":
        # A form that works after all, once its program is installed say, is no dead end.
        session.dead_ends = [end for end in session.dead_ends if end["words"] != call["words"]]
        for stumble in [s for s in session.stumbles if _works_instead(call, s)]:
            session.stumbles.remove(stumble)
            others = [end for end in session.dead_ends if end["missing"] != stumble["missing"]]
            stumble["worked"] = call["label"]
            session.dead_ends = [*others, stumble][-MOST_DEAD_ENDS:]


def _works_instead(call: Call, stumble: Stumble) -> bool:
    """The same command but for the missing word, or that word under another program."""
    if not stumble["words"] or not call["words"] or call["words"] == stumble["words"] or call["probes"]:
        return False
    kind, word, _ = stumble["missing"]
    missing = signature(word)
    rest = [each for each in stumble["words"] if each != missing]
    if missing in call["words"]:
        return kind == "program" and call["words"][0] != missing and share(stumble["words"], call["words"]) == 1
    same_program = kind == "program" or call["words"][0] in rest or missing == stumble["words"][0]
    near = share(rest, call["words"]) >= 0.7 and len(call["words"]) <= len(stumble["words"]) + 2
    return same_program and near
