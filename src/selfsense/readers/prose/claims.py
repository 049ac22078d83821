"""What a reply asserts: its claims, its hedges, and which checks it says have passed."""

from __future__ import annotations

from selfsense.readers.prose.words import has, phrases, spaced

CHECK_NAMES = {
    "tests": phrases(
        "tests, test suite, test suites, specs, suite, test, pytest, jest, vitest, rspec"
    ),
    "build": phrases("build, builds, compiles, compilation"),
    "types": phrases(
        "typecheck, typechecks, type check, type checks, type checking, types, tsc, mypy, pyright"
    ),
    "lint": phrases("lint, linter, linting, linters, ruff, eslint, clippy"),
}
SUCCESS = frozenset(
    "pass passes passed passing green succeed succeeds succeeded successful successfully clean cleanly".split()
)
BETWEEN = frozenset(
    """all are is now still and also both the have has were was run runs ran completed completes came back comes check
    checks unit integration e2e tests test suite lint build typecheck types type they again continue to fully""".split()
)
CLEAN_BILLS = {
    "tests": phrases(
        "no test failures, no failing tests, all green, everything is green, everything passes"
    ),
    "build": phrases(
        "no build errors, no compile errors, compiles without errors, builds without errors, builds fine"
    ),
    "types": phrases("no type errors"),
    "lint": phrases("no lint errors, no lint issues, no lint warnings"),
}
UNASSERTED = phrases(
    """should, will, would, could, may, might, if, once, until, unless, when, whether, ensure, make sure, verify,
    confirm, to get, to make, to keep, need, needs, must, expect, hope, hopefully, probably, likely, think, believe,
    let me, ill, not, dont, doesnt, didnt, cant, cannot, wont, arent, isnt, havent, never, none, before, previously,
    earlier, originally, said, says, claimed, only, some, most, on main, in ci"""
)
ADMISSIONS = phrases(
    """still fail, still fails, still failing, pre existing, preexisting, unrelated, flaky, except, apart from,
    other than, remaining failure, remaining failures, are failing, is failing, do not pass, dont pass, does not pass,
    doesnt pass, not passing, known failure, known failures, tests fail, test fails, already failing, remaining error,
    remaining errors, existing errors"""
)
_SUCCESS_CUES = SUCCESS.union(("errors", "issues", "warnings", "failures", "failing", "fine"))


def may_claim_success(sentence: str, tokens: list[str]) -> bool:
    """A quick test that spares most sentences the slow one."""
    return not _SUCCESS_CUES.isdisjoint(tokens) or "✅" in sentence or "✓" in sentence


def said_to_pass(sentence: str) -> list[str]:
    """The checks that a sentence flatly says have passed."""
    if sentence.startswith("[ ]"):
        return []
    unquoted = " ".join(sentence[:400].replace("“", '"').replace("”", '"').split('"')[::2])
    found = []
    for clause in (
        unquoted.replace("✅", " pass ").replace("✓", " pass ").replace(" but ", ";").split(";")
    ):
        words = spaced(clause)
        for check, names in CHECK_NAMES.items():
            ends = [end for name in names if name in words and (end := _success_after(words, name))]
            ends += [words.index(bill) for bill in CLEAN_BILLS[check] if bill in words]
            if any(_asserted(words, end) for end in ends):
                found.append(check)
    return list(dict.fromkeys(found))


def _success_after(words: str, name: str) -> int:
    """Where a word of success ends that follows this name closely, or 0."""
    before, found, after = words.rpartition(name)
    end = len(before + found)
    for word in after.split()[:7] if found else ():
        end += len(word) + 1
        if word in SUCCESS:
            takes_object = words[end:].startswith(("a ", "an ", "the ", "it ", "through ", "up "))
            return 0 if takes_object else end
        if word not in BETWEEN and not word.isdigit():
            break
    return 0


def _asserted(words: str, end: int) -> bool:
    conditional = words[end - 1 :].startswith(
        (" before ", " if ", " when ", " once ", " on main ", " in ci ")
    )
    return not conditional and not has(f" {' '.join(words[:end].split()[-10:])} ", UNASSERTED)


def admits_failure(reply: str) -> bool:
    words = spaced(reply)
    tokens = words.split()
    counted = any(
        word in ("failed", "fail", "failing", "failures")
        and before.isdigit()
        and before != "0"
        and "fixed" not in tokens[max(0, n - 4) : n + 5]
        for n, (before, word) in enumerate(zip(tokens, tokens[1:], strict=False))  # noqa: RUF007
    )
    return counted or has(words, ADMISSIONS)
