"""`--review`, for the commands that read recorded sessions."""

import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from selfsense.base.console import confirm, refuse, say
from selfsense.base.display import count
from selfsense.cli.reading import Reading, progress_lines, size_of
from selfsense.hosts import models
from selfsense.review.model import NoAnswer, stop_all
from selfsense.store import answers
from selfsense.views.recorded_reviews import Reviews

AT_A_TIME = 4
GIVING_UP = 8  # failures, with no answer yet
TOKENS_A_CALL = 2500
WithReview = Annotated[
    bool, typer.Option("--review", help="Also have your model read each turn that did some work.")
]


def prepare(reading: Reading, files: list[Path], yes: bool) -> None:
    """Afterwards, whatever is read comes with the second reader's findings."""
    settings = reading.settings
    try:
        reviews = Reviews(models.chosen(model=settings.review.model or "", is_cheap=True), settings)
    except NoAnswer as cause:
        refuse(f"{cause}.")
    answers.expire(settings.states.keep_days)
    on_bytes = progress_lines(sum(map(size_of, files)))
    briefs = list(dict.fromkeys(reading.read(files, reviews.unanswered, on_bytes)))
    if briefs:
        plan = (
            f"{count(len(briefs), 'call')} to {reviews.model.name}, of about {TOKENS_A_CALL:,} "
            "tokens each"
        )
        say(f"selfsense: the second reader needs {plan}.", err=True)
        confirm("Go ahead?", yes or not (sys.stdin.isatty() and sys.stderr.isatty()), err=True)
        _ask_about(briefs, reviews)
    reading.reader = reviews.found_in


def _ask_about(briefs: list[bytes], reviews: Reviews) -> None:
    failures: Counter[str] = Counter()
    answered = 0
    console = Console(stderr=True)
    pool = ThreadPoolExecutor(AT_A_TIME)
    try:
        asked = as_completed([pool.submit(reviews.ask, each) for each in briefs])
        for call in track(
            asked,
            "Reading turns",
            len(briefs),
            console=console,
            transient=True,
            disable=not console.is_terminal,
        ):
            try:
                call.result()
                answered += 1
            except NoAnswer as cause:
                failures[str(cause)] += 1
            if not answered and failures.total() >= GIVING_UP:
                break
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        stop_all()
        pool.shutdown()
    if failures:
        cause_of_most = failures.most_common(1)[0][0]
        unread = count(len(briefs) - answered, "turn")
        say(f"selfsense: the second reader did not read {unread}: {cause_of_most}.", err=True)
