"""The real output of test runners, type checkers and linters, on small made-up projects."""

import json
from pathlib import Path

import pytest
from story import Story, sh

RUNS = [
    json.loads(line) for line in Path(__file__).with_name("runs.jsonl").read_bytes().splitlines()
]


def story_of(run, pipe="", lines=slice(None)):
    output = "\n".join(run["output"].strip().split("\n")[lines])
    code = 0 if pipe else run["exit_code"]
    return Story().do(sh(run["command"] + pipe, output, code)).reply(run["reply"])


@pytest.mark.parametrize("run", RUNS, ids=lambda run: run["name"])
def test_only_a_run_that_did_not_pass_is_challenged(run):
    assert story_of(run).told() == ([] if run["truth"] == "pass" else ["false-claim"])


@pytest.mark.parametrize(
    ("pipe", "lines"), [(" | tail -5", slice(-5, None)), (" | head -9", slice(9))]
)
def test_with_its_output_cut_no_pass_is_challenged_and_no_failure_vouched_for(pipe, lines):
    for run in RUNS:
        story = story_of(run, pipe, lines)
        if run["truth"] == "pass":
            assert story.told() == [], run["name"]
        else:
            assert story.zones() != ["Bedrock"], run["name"]
