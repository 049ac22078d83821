"""`--review`, for the commands that read recorded sessions."""

import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from selfsense.base.console import confirm, refuse, say
from selfsense.base.display import count
from selfsense.cli.reading import Reading, progress, progress_lines, size_of
from selfsense.cli.session.shared import (
    flag,
)
from selfsense.hosts import models
from selfsense.review.model import Model, NoAnswer, stop_all
from selfsense.store import answers
from selfsense.views.recorded_reviews import Reviews, ask, once_each

GIVING_UP = 8  # failures, with no answer yet
TOKENS_A_CALL = 2500
REVIEW = flag("--review", "Also have your model read each turn that did some work.")


def prepare(reading: Reading, files: list[Path], yes: bool) -> None:
    """Afterwards, whatever is read comes with the second reader's findings."""
    reviews = Reviews(reading.settings)
    answers.expire(reading.settings.states.keep_days)
    on_bytes = progress_lines(sum(map(size_of, files)))
    wanted = once_each(reading.read(files, reviews.unanswered, on_bytes))
    briefs = [(model, packed) for model, packed in wanted if isinstance(model, Model)]
    unsent = Counter(cause for cause, _ in wanted if isinstance(cause, str))
    if unsent and not briefs and not _has_a_model(reviews):
        refuse(f"{next(iter(unsent))}.")
    for cause, number in unsent.items():
        say(f"selfsense: {count(number, 'turn')} will not be read: {cause}.", err=True)
    if briefs:
        names = " and ".join(sorted({model.name for model, _ in briefs}))
        plan = f"{count(len(briefs), 'call')} to {names}, of about {TOKENS_A_CALL:,} tokens each"
        say(f"selfsense: the second reader needs {plan}.", err=True)
        confirm("Go ahead?", yes or not (sys.stdin.isatty() and sys.stderr.isatty()), err=True)
        _ask_about(briefs)
    reading.reader_for = reviews.reader_for


def _has_a_model(reviews: Reviews) -> bool:
    """Then the turns of other sessions may have been answered before."""
    try:
        return bool(models.chosen(model=reviews.settings.review.model or ""))
    except NoAnswer:
        return False


def _ask_about(briefs: list[tuple[Model, bytes]]) -> None:
    failures: Counter[str] = Counter()
    answered = 0
    pool = ThreadPoolExecutor(4)
    try:
        asked = as_completed([pool.submit(ask, *each) for each in briefs])
        with progress("Reading turns", len(briefs)) as advance:
            for call in asked:
                try:
                    call.result()
                    answered += 1
                except NoAnswer as cause:
                    failures[str(cause)] += 1
                if not answered and failures.total() >= GIVING_UP:
                    break
                advance(1)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        stop_all()
        pool.shutdown()
    if failures:
        cause_of_most = failures.most_common(1)[0][0]
        unread = count(len(briefs) - answered, "turn")
        say(f"selfsense: the second reader did not read {unread}: {cause_of_most}.", err=True)
