"""Running text: its words, its sentences, its language, and the part that the person typed."""

from __future__ import annotations

import re
from functools import lru_cache

from selfsense.base.lists import contains_any
from selfsense.parse import terms

# Finding phrases in running text, whatever its case and punctuation.

_BREAKS = b'!"#$%&()*+,-./:;<=>?@[\\]^`{|}~'
# Bytes translate several times faster than text.
_TO_SPACES = bytes.maketrans(_BREAKS, b" " * len(_BREAKS))


def phrases(listed: str) -> tuple[str, ...]:
    """Comma-separated phrases, in the form that `spaced` text holds them."""
    return tuple(joined(phrase.split()) for phrase in listed.split(","))


def joined(words: list[str]) -> str:
    """With one space on either side of each word, so that a phrase matches only whole words."""
    return f" {' '.join(words)} "


@lru_cache(maxsize=16)  # several readers ask about each sentence
def spaced(text: str) -> str:
    """The lower-case words of a text, without apostrophes, `joined`."""
    if not text.isascii():
        text = text.replace("’", "")
        for mark in "“”—–…":
            text = text.replace(mark, " ")
    words = text.lower().encode("utf-8", "replace").translate(_TO_SPACES, b"'").split()
    return f" {b' '.join(words).decode()} "


has = contains_any  # of `spaced` text and `phrases`


def either(*patterns: str) -> str:
    return "|".join(patterns)


def holds(pattern: str, words: str) -> bool:
    """Whether `spaced` text has a match of whole words."""
    if pattern.replace("|", "").replace(" ", "").isalnum():  # plain words need no compiling
        return any(f" {word} " in words for word in pattern.split("|"))
    return re.search(rf" (?:{pattern}) ", words) is not None


# The sentences of running text, with code and quotations set aside.

COMMON_WORDS = frozenset(terms.COMMON_WORDS.split())
BULLETS = "-*•+ "
# A stop and a space, except in "e.g." and "i.e."; or a full-width stop, which needs no space.
SENTENCE_END = r" (?<=[.?!] )(?<!e\.g\. )(?<!i\.e\. )|(?<=[。！？])"
ENDINGS = (". ", "? ", "! ", "。", "！", "？")
CLAUSE_BREAKS = (". ", ", ", "; ", ": ", " - ", " — ", " and ", " but ")
# By these, a text in Latin letters is known. None is an English word or a usual name in code.
FOREIGN_WORDS = frozenset(
    """
    el la los las una que por para pero con está están todas nunca sí pruebas pasan pasaron haz
    hagas ejecutes modifiques edites toques borres sigue todavía funciona gracias dale vale continúa
    adelante prohibido borra elimina sube cambios ya perfecto errores salta omite puedes arregla
    não uma mas estão testes passam passaram faça faz ainda obrigado obrigada pode foi foram
    proibido apague remova alterações já erro erros pule você isso são sim
    der das und ist sind nicht nie niemals alle bitte noch immer kein keine grün erfolgreich ja nein
    danke weiter mach wurde wurden ich fehler lösche pushen pushe committen verboten änderungen
    jetzt auf für überspringe
    le les une est sont et ne pas tous toutes jamais toujours ça oui merci vas-y fais passent
    supprime pousse interdit été avec dans c'est j'ai d'accord parfait continuez
""".split()
)


def prose_lines(text: str) -> list[str]:
    """The lines outside code fences and block quotes."""
    lines = []
    in_fence = False
    for line in text.splitlines():
        start = line.lstrip()
        if start.startswith(("```", "~~~")):
            closes_on_this_line = start.count("```") > 1
            if not closes_on_this_line:
                in_fence = not in_fence
        elif not in_fence and not start.startswith(">"):
            lines.append(line)
    return lines


def sentences(text: str) -> list[str]:
    found = []
    for line in prose_lines(text):
        line = line.replace("**", "").strip().lstrip(BULLETS)
        parts = re.split(SENTENCE_END, line) if contains_any(line, ENDINGS) else [line]
        found += [part for part in map(str.strip, parts) if len(part.strip(" .")) > 1]
    return found


def clauses(sentence: str) -> list[str]:
    for mark in CLAUSE_BREAKS:
        sentence = sentence.replace(mark, "\n")
    return sentence.split("\n")


def is_english(text: str) -> bool:
    """A few words in Latin letters get the benefit of the doubt."""
    words = spaced(" ".join(prose_lines(text[:2000]))).split()
    is_usual = len(words) < 9 or sum(map(COMMON_WORDS.__contains__, words)) >= len(words) / 25
    return is_usual and not is_foreign(text)


@lru_cache(maxsize=64)
def is_foreign(text: str) -> bool:
    """English that quotes a few foreign words stays English."""
    prose = " ".join(text[:2000].split("`")[::2]).lower().replace("’", "'")
    words = [word.strip(".,;:!?¿¡()*") for word in prose.split()]
    in_english = sum(
        word in COMMON_WORDS or word in ("add", "fix", "make", "run") for word in words
    )
    letters = [letter for letter in set(prose) if letter > "\u024f" and letter.isalpha()]
    if sum(map(prose.count, letters)) > 4 * in_english:
        return True
    # Both of these Spanish words are English too, and often the only ones beside a command.
    foreign = sum(map(FOREIGN_WORDS.__contains__, words)) + prose.startswith("no uses ")
    return foreign > in_english and 12 * foreign >= len(words)


def in_english(sentence: str, whole: str = "") -> str:
    """As far as it can be read. `whole` is the text in which it stands."""
    if not is_foreign(sentence) and not is_foreign(whole):
        return sentence
    from selfsense.parse.languages import translated

    return translated(sentence[:600])


# The person's own words in a prompt, and whether they agree, object or move on.

FILLERS = frozenset(
    """
    actually again ah also and btw but good great hmm important just no nope note now oh ok okay
    please pls plus right so sure thanks then wait well yeah yep yes yup
""".split()
)
LOG_OPENINGS = (
    *("===", "│", "❯", "$ ", "⎿", "|", "at ", "[", "{", "}", "#"),
    *("error:", "warning:", "traceback"),
)

TYPED_LENGTH = 1200  # past this, most of a prompt was pasted


def own_words(prompt: str) -> str:
    """What the person typed, without pasted plans, logs and code."""
    lines = prose_lines(prompt)
    if sum(map(len, lines)) > TYPED_LENGTH:
        lines = _around_the_paste(lines)
    return "\n".join(line for line in lines if not _is_code_or_log(line))


def _around_the_paste(lines: list[str]) -> list[str]:
    """The first paragraph and the last; or the first alone, since a document runs to the end."""
    first, *rest = "\n".join(lines).strip().split("\n\n")
    is_document = any(line.startswith("#") for line in lines)
    ends = [first] if is_document else [first, *rest[-1:]]
    return "\n".join(end[:TYPED_LENGTH] for end in ends).split("\n")


def _is_code_or_log(line: str) -> bool:
    if line.startswith(("    ", "\t")):
        return True
    start = line.lstrip()
    return start.lower().startswith(LOG_OPENINGS) and not start.startswith(("at least", "at the"))


def without_fillers(words: str) -> str:
    parts = words.split()
    while parts and (parts[0] in FILLERS or parts[0].isdigit()):
        del parts[0]
    return joined(parts)


ON_A_PRONOUN = tuple(
    f" {no} {verb} {it} "
    for no in ("do not", "dont", "never")
    for verb in ("edit", "modify", "change", "touch")
    for it in ("it", "them")
)


def with_antecedents(found: list[str]) -> list[str]:
    """ "Do not edit it" means nothing without the sentence before, so the two are kept as one."""
    kept: list[str] = []
    for sentence in found:
        if (
            kept
            and len(sentence) < 40
            and without_fillers(spaced(sentence)).startswith(ON_A_PRONOUN)
        ):
            kept[-1] += f" {sentence}"
        else:
            kept.append(sentence)
    return kept
