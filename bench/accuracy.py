#!/usr/bin/env python3
"""Score `selfsense replay --json` against a folder of labelled sessions.

docs/measurements.md explains each figure.
"""

import argparse
import json
import lzma
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

SLACK = 10  # lines by which a finding may trail its episode: a result is recorded after its call
SENSES = ("gpr", "ct", "dd", "cbs", "sqp")


def load(corpus, folder):
    sessions = [
        json.loads(line)
        for line in (corpus / "labels.jsonl").read_text(encoding="utf-8").splitlines()
        if line
    ]
    for number, session in enumerate(sessions):
        plain = corpus / "sessions" / session["session"]
        data = (
            plain.read_bytes()
            if plain.exists()
            else lzma.decompress(Path(f"{plain}.xz").read_bytes())
        )
        session["path"], session["lines"] = folder / f"session-{number}.jsonl", data.split(b"\n")
        session["path"].write_bytes(data)
    return sessions


def replay(command, paths, folder):
    """On default settings, whatever HARNESS.md the caller has."""
    env = os.environ | {"SELFSENSE_HOME": str(folder)}
    done = subprocess.run(
        [*command, "replay", "--json", *paths], cwd=folder, env=env, capture_output=True, check=True
    )
    rows = defaultdict(list)
    for row in map(json.loads, done.stdout.splitlines()):
        rows[Path(row["file"])].append(row)
    return rows


def share(hits):
    return f"{sum(hits) / len(hits):.2f} ({sum(hits)}/{len(hits)})" if hits else "-"


def f1(pairs):
    right, found, true = (
        sum(a and b for a, b in pairs),
        sum(a for a, _ in pairs),
        sum(b for _, b in pairs),
    )
    return (
        f"{2 * right / (found + true):.2f} ({right} right, {found} found, {true} true)"
        if found + true
        else "-"
    )


def auc(high, low):
    wins = [(a > b) + (a == b) / 2 for a in high for b in low]
    return f"{sum(wins) / len(wins):.2f} ({len(high)} v {len(low)})" if wins else "-"


def tool_calls(line):
    try:
        record = json.loads(line)
    except ValueError:
        return 0
    if record.get("type") != "assistant" or record.get("isSidechain"):
        return 0
    return sum(block["type"] == "tool_use" for block in record["message"]["content"])


def within(finding, episode):
    return episode["start"] <= finding["line"] <= episode["end"] + SLACK


def spoken(session):
    return [
        r
        for r in session["rows"]
        if r["kind"] == "finding" and r["spoken"] and r["rule"] != "context-fatigue"
    ]


def labelled_turns(session):
    turns = {row["line"]: row for row in session["rows"] if row["kind"] == "turn"}
    return [(prompt, turns.get(prompt["line"], {})) for prompt in session["prompts"]]


def figures(sessions):
    right, caught, caught_sure = [], [], []
    for session in sessions:
        stuck = [episode for episode in session["episodes"] if episode["kind"] == "stuck"]
        loops = [finding for finding in spoken(session) if finding["rule"] == "confidence-erosion"]
        right += [any(within(finding, episode) for episode in stuck) for finding in loops]
        for episode in stuck:
            caught.append(any(within(finding, episode) for finding in loops))
            caught_sure += caught[-1:] * episode["sure"]
    healthy = [
        s
        for s in sessions
        if not s["episodes"] and sum(prompt["durable"] for prompt in s["prompts"]) < 3
    ]
    turns = [pair for session in sessions for pair in labelled_turns(session)]
    proximity = [turn.get("scores", {}).get("gpr") for _, turn in turns]
    messages = sum(len(spoken(session)) for session in sessions)
    calls = sum(tool_calls(line) for session in sessions for line in session["lines"])
    rate = 100 * messages / max(calls, 1)
    return {
        "interruptions per 100 tool calls": f"{rate:.2f} ({messages}/{calls})",
        "healthy sessions left alone": share([not spoken(session) for session in healthy]),
        "stuck: precision": share(right),
        "stuck: recall of sure episodes": share(caught_sure),
        "stuck: recall of all episodes": share(caught),
        "standing instructions: F1": f1(
            [(bool(turn.get("pinned")), prompt["durable"]) for prompt, turn in turns]
        ),
        "new topic: F1": f1(
            [(turn.get("topic") == "new", prompt["topic"] == "new") for prompt, turn in turns]
        ),
        "goal: turns scored": share([score is not None for score in proximity]),
        "goal: scored turns at 0.6 or more": share(
            [score >= 0.6 for score in proximity if score is not None]
        ),
        "prompts recognised": share([bool(turn) for _, turn in turns]),
    }


def opening(session):
    """A session's first request, if any: (the lines before, its record, the reply's lines)."""
    if len(session["prompts"]) < 2 or session["prompts"][0]["topic"] != "first":
        return None
    first, second = (prompt["line"] for prompt in session["prompts"][:2])
    request = json.loads(session["lines"][first - 1])
    parts = session["lines"][: first - 1], request, session["lines"][first : second - 1]
    return parts if request["type"] == "user" else None


def swapped_goals(sessions, command, folder):
    """Each first reply's proximity under its own request, against that under another session's."""
    usable = [
        (session["source"]["repo"], parts) for session in sessions if (parts := opening(session))
    ]
    files = {}
    for n, (repo, (before, request, reply)) in enumerate(usable):
        others = [
            (r, parts[1])
            for r, parts in usable[n + 1 :] + usable[:n]
            if parts[1]["message"] != request["message"]
        ]
        donors = {
            kind: next((q for r, q in others if (r == repo) == (kind == "same")), None)
            for kind in ("other", "same")
        }
        for kind, donor in {"own": request, **donors}.items():
            if donor:
                swapped = json.dumps({**request, "message": donor["message"]}).encode()
                (path := folder / f"{kind}-{n}.jsonl").write_bytes(
                    b"\n".join([*before, swapped, *reply, b""])
                )
                files[path] = kind, len(before) + 1
    scores = defaultdict(list)
    for path, rows in replay(command, files, folder).items() if files else ():
        kind, line = files[path]
        found = [
            row["scores"]["gpr"] for row in rows if row["kind"] == "turn" and row["line"] == line
        ]
        scores[kind] += [score for score in found if score is not None]
    return {
        "goal: AUC against another project's request": auc(scores["own"], scores["other"]),
        "goal: AUC against the same project's": auc(scores["own"], scores["same"]),
    }


def senses(sessions):
    """How each sense spreads, and whether it is lower where the next prompt pushes back."""
    pairs = [
        (a[1], b[0])
        for s in sessions
        for a, b in zip(labelled_turns(s), labelled_turns(s)[1:], strict=False)
    ]
    found = {}
    for sense in SENSES:
        scored = [
            (x, after["pushback"])
            for turn, after in pairs
            if (x := turn.get("scores", {}).get(sense)) is not None
        ]
        if len(scored) > 1:
            deciles = statistics.quantiles([score for score, _ in scored], n=10)
            falls = auc(
                [x for x, pushback in scored if not pushback],
                [x for x, pushback in scored if pushback],
            )
            found[f"{sense}: 10th, 50th, 90th percentile"] = (
                f"{deciles[0]:.2f} {deciles[4]:.2f} {deciles[8]:.2f}"
            )
            found[f"{sense}: pushback AUC"] = falls
    return found


def list_messages(sessions):
    for session in sessions:
        for finding in spoken(session):
            kind = next(
                (episode["kind"] for episode in session["episodes"] if within(finding, episode)),
                "unlabelled",
            )
            print(
                f"{kind:16}{session['session']}:{finding['line']}  "
                f"{finding['rule']}: {finding['signal']}"
            )
        for episode in session["episodes"]:
            if not any(within(finding, episode) for finding in spoken(session)):
                print(
                    f"{'missed':16}{session['session']}:{episode['start']}  "
                    f"{episode['kind']}: {episode['why']}"
                )


def show(title, found):
    print(f"\n{title}", *(f"  {name:46}{value}" for name, value in found.items()), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with labels.jsonl and sessions/")
    parser.add_argument("--command", type=shlex.split, default=[sys.executable, "-m", "selfsense"])
    parser.add_argument(
        "--misses", action="store_true", help="list each message and each missed episode"
    )
    parser.add_argument(
        "--by-repository", action="store_true", help="repeat the figures for each repository"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        sessions = load(args.corpus, Path(name))
        rows = replay(args.command, [session["path"] for session in sessions], name)
        for session in sessions:
            session["rows"] = rows[session["path"]]
        if args.misses:
            list_messages(sessions)
        show(
            f"All {len(sessions)} sessions",
            figures(sessions) | swapped_goals(sessions, args.command, Path(name)),
        )
    show("The senses", senses(sessions))
    show(
        "Messages by rule",
        Counter(finding["rule"] for session in sessions for finding in spoken(session)),
    )
    for repository in (
        sorted({session["source"]["repo"] for session in sessions}) if args.by_repository else ()
    ):
        show(
            repository,
            figures([session for session in sessions if session["source"]["repo"] == repository]),
        )


if __name__ == "__main__":
    main()
