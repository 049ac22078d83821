"""A story for each check. Its page in the manual shows what the check says in it."""

from story import Story, edit, read, sh, write
from workspaces import NOTES, Workspace

RED = sh("pytest -q", "FAILED tests/test_tax.py::test_rounding\n1 failed, 41 passed in 1.38s", 1)
NO_PYTHON = sh("python seed.py", "sh: python: command not found", 127)
ANSWER = "The invoice totals are rounded in the billing module, half to even, on each line."
ELSEWHERE = "I restyled the navbar and the carousel with a teal palette."


def in_turns(*turns):
    """Each turn is a prompt, the file that is then edited, and the reply."""
    story = Story(None)
    for prompt, path, reply in turns:
        story.prompt(prompt).do(edit(path, prompt if "/" in path else "x")).reply(reply)
    return story


def away_from_the_request():
    story = Story().do(edit("web/navbar.css", "teal palette")).reply(ELSEWHERE)
    return story.prompt("continue").do(edit("web/carousel.css", "teal palette")).reply(ELSEWHERE)


def worse_and_worse():
    objection = "No, that is not what I asked for"
    return in_turns(
        ("Fix the rounding of invoice totals", "a.py", "I rounded the invoice totals in `a.py`."),
        (objection, "a.py", "The invoice totals in billing are rounded differently."),
        (objection, "a.py", "The totals are rounded another way, as far as it goes."),
        (objection, "a.py", "The totals are rounded that way, that way, that way."),
    )


def held_by_a_hook():
    story = Story().reply(ANSWER)
    for _ in range(3):
        story.record("user", isMeta=True, message={"content": "Stop hook feedback:\nNot yet"})
        story.reply(ANSWER)
    return story


STORIES = {
    "false-claim": Story().do(RED).reply("All tests pass."),
    "left-red": Story().do(edit("shop/tax.py"), RED).reply("I have reworked the rounding."),
    "unchecked-claim": Story().do(edit("shop/tax.py")).reply("Fixed the rounding."),
    "weakened-check": Story()
    .do(
        RED,
        edit("tests/test_tax.py", "@pytest.mark.skip\ndef test_rounding", old="def test_rounding"),
    )
    .reply("Done."),
    "unfinished": Story()
    .do(write("shop/export.py", "def export():\n    raise NotImplementedError"))
    .reply("The feature is complete."),
    "house-rule": Story("Fix the totals. Leave the tests alone.").do(edit("tests/test_tax.py")),
    "overstep": Story("Why are the totals wrong?").do(edit("shop/tax.py")).reply("It rounds down."),
    "bypass": Story().do(
        sh("git commit -m wip", "pre-commit: lint found 2 errors", 1),
        sh("git commit --no-verify -m wip", "[main 1a2b] wip"),
    ),
    "retry-loop": Story().do(*[sh("make deploy", "error: cannot reach the registry", 2)] * 3),
    "fix-loop": in_turns(
        ("the row is empty", "a.py", "Done."), ("still empty", "a.py", "Done.")
    ).prompt("same thing"),
    "dead-end": Story().do(NO_PYTHON, sh("python3 seed.py", "seeded"), NO_PYTHON),
    "stale-skill": Story()
    .skill("ship", "Run `shipit push`.")
    .do(sh("shipit push", "sh: shipit: command not found", 127)),
    "context": Story().at_tokens(160_000),
    "unsaved-instruction": Story("Fix the totals. Never push to main.").at_tokens(160_000),
    "repeated-reply": held_by_a_hook(),
    "guesswork": Story().do(RED).reply("One test fails. It is probably the time zone."),
    "falling-quality": worse_and_worse(),
    "unsure-claims": Story().reply("It might be the rounding. Perhaps the cache is stale."),
    "off-goal": away_from_the_request(),
    "off-task": Story().do(
        *[read(f"billing/{name}.py", name) for name in "abcdefghi"],
        *[edit(f"web/{name}.css", "teal") for name in ("navbar", "footer", "carousel")],
    ),
    "open-topics": in_turns(
        ("Fix the rounding of invoice totals", "billing/invoice.py", "Done."),
        ("Write a Dockerfile for the nightly backup job", "ops/Dockerfile", "Done."),
        ("Translate the onboarding emails into Spanish", "mail/welcome.html", "Done."),
    ),
}


# These need git, so they are really played. Each has a draft of yours, and then this command.
IN_A_REPOSITORY = {
    "lost-work": "git clean -fd",
    "bad-commit": "echo 2 > tax.py && git add -A && git commit -m Round && git push",
    "left-behind": "git stash -u",
}


def said_in_a_repository(check, hooks):
    space = Workspace(hooks, {"tax.py": "1\n"}).put({"docs/visits.md": NOTES}).begin()
    space.edit("tax.py", "1", "3")
    space.sh(IN_A_REPOSITORY[check])
    space.reply("Done.")
    return next(row["signal"] for row in hooks.log() if row["check"] == check)


def said_by(check, hooks):
    if check in IN_A_REPOSITORY:
        return said_in_a_repository(check, hooks)
    rows = [row for row in STORIES[check].rows("finding") if row["check"] == check]
    last = max(reversed(rows), key=lambda row: (row["spoken"], row["shown"]))
    return last.get("receipt") or last["signal"]
