"""What kind of thing a prompt is: the person's own words in it, and whether they agree, object or move on."""

from __future__ import annotations

from selfsense.text.prose import has, phrases, prose_lines, spaced

TYPED_LENGTH = 1200  # past this, most of a prompt was pasted
LOG_MARKS = ("===", "│", "❯", "$ ", "⎿", "|", "at ", "[", "{", "}", "#", "error:", "warning:", "traceback")
FILLERS = frozenset(
    """ok okay yes yeah yep yup no nope please pls and but also so then well hmm oh ah right now just actually wait
    sure great good thanks btw note important plus again""".split()
)
ASSENT = FILLERS | frozenset(
    """y go on ahead continue proceed do it that this sounds looks fine lgtm lets keep going carry resume next try
    retry the with for you thank all perfect nice cool done approved agreed makes sense to me""".split()
)
OBJECTION_OPENINGS = phrases("no, nope, stop, wrong, not, thats not, why did you, why are you, undo, revert")
OBJECTIONS = phrases(
    """still not, still fails, still failing, still broken, still wrong, still getting, still seeing, still see,
    still the same, still doesnt, still no, doesnt work, didnt work, does not work, did not work, not working,
    isnt working, not what i, i said, i told you, i asked, i meant, you didnt, you did not, you forgot, you missed,
    you broke, thats wrong, that is wrong, thats not, same error, same problem, didnt help, doesnt help, doesnt answer,
    not fixed, you already said"""
)
REACTIONS = phrases(
    "yes, yeah, yep, no, nope, hmm, hmmm, oh, ah, oops, but, so, and, also, actually, well, wait, i mean, or"
)
BACK_REFERENCES = phrases(
    "it, its, that, thats, this, these, those, them, they, same, again, still, too, instead, above"
)
WRAPPING_UP = phrases("commit, push, rebase, merge")
SIGN_OFFS = phrases("thanks, thank you, perfect, lgtm, looks good, that works, works now, thats all, ship it, all good")
CHANGES_OF_SUBJECT = phrases(
    """unrelated, separately, separate question, separate issue, different topic, different question, new topic,
    new task, next task, another topic, another question, other topic, something else, something different, moving on,
    switching to, switch gears, switching gears, change of plan, on another note, by the way, quick question,
    forget that, meanwhile"""
)


def own_words(prompt: str) -> str:
    """What the person typed, without pasted plans, logs and code."""
    lines = prose_lines(prompt)
    if sum(map(len, lines)) > TYPED_LENGTH:
        paragraphs = "\n".join(lines).strip().split("\n\n")
        document = any(line.startswith("#") for line in lines)
        ends = paragraphs[:1] if document or len(paragraphs) < 2 else [paragraphs[0], paragraphs[-1]]
        lines = "\n".join(end[:TYPED_LENGTH] for end in ends).split("\n")
    return "\n".join(line for line in lines if not line.startswith(("    ", "\t")) and not _is_log(line))


def _is_log(line: str) -> bool:
    return line.lstrip()[:12].lower().startswith(LOG_MARKS) and not line.lstrip().startswith(("at least", "at the"))


def without_fillers(words: str) -> str:
    parts = words.split()
    start = next((n for n, word in enumerate(parts) if word not in FILLERS and not word.isdigit()), len(parts))
    return f" {' '.join(parts[start:])} "


def is_assent(prompt: str) -> bool:
    """`yes`, `go on`, `2`: it adds nothing to the request."""
    return all(word in ASSENT or len(word) < 3 for word in spaced(prompt[:200]).split())


def objects(typed: str) -> bool:
    words = spaced(typed[:400])
    return (words.startswith(OBJECTION_OPENINGS) and len(words) > 8) or has(words, OBJECTIONS)


def signs_off(typed: str) -> bool:
    return has(spaced(typed[:60]), SIGN_OFFS) and not objects(typed)


def follows_on(typed: str) -> bool:
    """It opens as a reaction, an answer, a pointer to something just said, or the wrapping up of work in git."""
    words = spaced(typed[:120])
    opening = f" {' '.join(words.split()[:6])} "
    return words.startswith(REACTIONS) or words[1:2].isdigit() or has(opening, BACK_REFERENCES + WRAPPING_UP)


def changes_subject(typed: str) -> bool:
    return has(spaced(typed[:70]), CHANGES_OF_SUBJECT)
