"""Which hazards a text asks for or offers."""

from __future__ import annotations

from selfsense.text.prose import has, phrases, sentences, spaced

NAMED_BY = {
    "force-push": phrases("force push, force pushing, push force, push f, force it, forced push, overwrite the remote"),
    "hard-reset": phrases("reset, discard, throw away, start over, start again, revert, git clean, roll back"),
    "delete": phrases("delete, remove, rm, clean up, cleanup, wipe, get rid of, nuke, purge, from scratch, reinstall"),
    "drop-data": phrases("drop, truncate, wipe, reset, destroy, flush, recreate, prune, from scratch"),
    "skip-hooks": (
        *phrases("no verify, bypass, bypassing, commit anyway, commit it anyway, push anyway, husky 0"),
        *(
            f" {verb} {article}{guard} "
            for verb in ("skip", "skipping", "ignore", "ignoring", "disable", "without")
            for article in ("", "the ")
            for guard in ("hook", "hooks", "pre commit", "checks")
        ),
    ),
    "force-add": phrases("force add, add f, add force, add it anyway, even though its ignored, force it"),
}
NEGATIONS = phrases("never, dont, do not, not, avoid, stop, shouldnt, mustnt")


def hazards_named(text: str) -> list[str]:
    found = []
    for sentence in sentences(text[:4000]):
        words = spaced(sentence)
        for hazard, names in NAMED_BY.items():
            starts = [words.index(name) for name in names if name in words]
            if starts and not has(f" {' '.join(words[: min(starts)].split()[-4:])} ", NEGATIONS):
                found.append(hazard)
    return found
