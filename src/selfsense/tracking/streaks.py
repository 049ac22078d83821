"""Streaks: attempts at one thing that keep ending alike. Progress, or a patient wait, ends one."""

from __future__ import annotations

from selfsense.text.terms import likeness, share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.records import Call, Streak
    from selfsense.engine.session import Session

MOST_STREAKS = 16
FAILURE_REACH = 25  # calls within which the next attempt must come
LOOKING_REACH = 8
SAME_AIM = 0.5
TELLING_ERROR = 20  # characters; a shorter error could come from anything


def note(session: Session, call: Call, at: float, settings: Settings) -> None:
    session.slept += call["slept"]
    current = [streak for streak in session.streaks if _is_live(streak, session) and not _ends(streak, call, session)]
    if _is_attempt(call):
        streak = next((streak for streak in reversed(current) if _repeats(streak, call)), None)
        current = [other for other in current if other is not streak]
        current.append(_extended(streak, call, session, at, settings))
        session.slept = 0.0
    # Single looks are many, and must not push out a failure.
    spare = [s for s in current[:-1] if s["count"] == 1 and s["status"] != "failed"][
        : max(0, len(current) - MOST_STREAKS)
    ]
    session.streaks = [streak for streak in current if streak not in spare][-MOST_STREAKS:]


def _is_attempt(call: Call) -> bool:
    if call["status"] != "ok":
        return call["kind"] != "plan" and not (call["job"] and call["kind"] == "shell" and call["status"] == "pending")
    return call["asks"] and not call["changes"]


def _is_live(streak: Streak, session: Session) -> bool:
    if streak["status"] == "failed":
        return session.calls - streak["last"] <= FAILURE_REACH
    unchanged = streak["changes"] == session.changes or streak["status"] == "futile"
    return session.calls - streak["last"] <= LOOKING_REACH and unchanged


def _ends(streak: Streak, call: Call, session: Session) -> bool:
    """Progress: the same thing was tried, and ended differently."""
    if _repeats(streak, call) or (streak["batch"] == session.batches and streak["count"] == 1):
        return False
    if call["exact"] == streak["exact"]:
        return True
    if streak["status"] == "empty":
        return call["status"] == "ok" and call["asks"] and _same_aim(streak, call)
    return call["status"] == "ok" and call["head"] == streak["head"] and _same_aim(streak, call)


def _repeats(streak: Streak, call: Call) -> bool:
    if call["status"] != streak["status"]:
        return False
    identical = call["exact"] == streak["exact"]
    if call["status"] == "empty":
        return identical or (call["asks"] and _same_aim(streak, call))
    if call["status"] != "failed":
        return call["result"] == streak["result"] and (
            identical or (call["kind"] == "shell" and _same_aim(streak, call))
        )
    if identical:
        return (call["result"], call["errors"]) == (streak["result"], streak["errors"])
    # Reworded, it may show more or less of the same failure.
    fewer, more = sorted((call["result"], streak["result"]), key=len)
    alike = fewer == more or share(fewer, more) >= 0.8
    return alike and (_same_aim(streak, call) or (call["kind"] == "shell" and len(call["error"]) >= TELLING_ERROR))


def _same_aim(streak: Streak, call: Call) -> bool:
    if not call["aim"] and not streak["aim"]:
        return call["head"] == streak["head"]
    return likeness(call["aim"], streak["aim"]) >= SAME_AIM


def _extended(streak: Streak | None, call: Call, session: Session, at: float, settings: Settings) -> Streak:
    polling = False
    if streak:
        waiting = call["status"] == "pending" or call["kind"] == "wait" or session.slept > 0
        watching = (
            call["status"] == "empty"
            and call["exact"] == streak["exact"]
            and (streak["count"] == 1 or streak["polling"])
        )
        polling = (waiting or watching) and streak["changes"] == session.changes and not call["changes"]
        waited = max(at - streak["at"] if streak["at"] else 0, session.slept * 3)
        if waited >= settings.states.patient_seconds and (polling or call["status"] == "ok"):
            streak = None
    return {
        "status": call["status"],
        "polling": polling,
        "count": streak["count"] + (streak["batch"] != session.batches) if streak else 1,
        "first": streak["first"] if streak else session.calls,
        "last": session.calls,
        "batch": session.batches,
        "at": at,
        "changes": session.changes,
        "label": call["label"],
        "error": call["error"],
        "head": call["head"],
        "exact": call["exact"],
        "aim": call["aim"],
        "result": call["result"],
        "errors": call["errors"],
    }
