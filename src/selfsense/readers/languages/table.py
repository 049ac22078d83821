"""The languages besides English, and telling which of them a text is in."""

from __future__ import annotations

from functools import cache, lru_cache

from selfsense.readers.languages.english import term_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.languages.language import Language

# Japanese comes before Chinese, whose characters it also uses.
SCRIPTS = {
    "japanese": ("\u3041", "\u30fa"),
    "korean": ("\uac00", "\ud7a3"),
    "chinese": ("\u4e00", "\u9fff"),
    "russian": ("\u0410", "\u044f"),
}
NOT_RUSSIAN = frozenset("іїєґўђјљњћџ")
# None of these is an English word or a usual name in code, as `todo`, `die` and `os` are.
COMMON_WORDS = {
    "spanish": """
        el la los las una que por para pero con está están todas nunca sí pruebas pasan
        pasa pasaron haz hagas ejecutes modifiques edites toques borres sigue todavía todavia
        aún funciona gracias dale vale continúa continua adelante listo hecho corregido arreglado
        prohibido borra elimina sube cambios mismo ya perfecto errores salta omite puedes arregla
    """,
    "portuguese": """
        não nao uma que por para mas está estão todas nunca testes passam passaram passou faça
        faca faz ainda funciona obrigado obrigada valeu continua pode pronto feito corrigido foi
        foram proibido apague remova alterações mesmo já perfeito erro erros pule você isso são sim
    """,
    "german": """
        der das und ist sind nicht nie niemals alle bitte noch immer kein keine grün bestanden
        erfolgreich ja nein danke weiter mach mache wurde wurden ich fehler behoben funktioniert
        lösche pushen pushe committen committe verboten änderungen jetzt auf für gleiche überspringe
    """,
    "french": """
        le la les une est sont et ne pas que tous toutes jamais toujours ça oui merci vas-y fais
        passent réussi corrigé marche fonctionne supprime pousse interdit même erreur été avec dans
        c'est j'ai d'accord parfait continuez
    """,
}

WORDS_OF = {name: frozenset(words.split()) for name, words in COMMON_WORDS.items()}
FOREIGN_WORDS = frozenset[str]().union(*WORDS_OF.values())
ENGLISH_WORDS = frozenset(f"{term_words.COMMON_WORDS} add fix make run show update".split())
SAMPLE = 2000
PUNCTUATION = ".,;:!?¿¡()*"
LETTERS_PER_WORD = 4  # so that English which quotes a few foreign words stays English
WORDS_PER_COMMON_WORD = 12  # at most, in running text
# Both words are English too, and often the only ones beside a command.
SPANISH_ORDER = "no uses "


@lru_cache(maxsize=64)
def languages_of(text: str) -> tuple[Language, ...]:
    """None for English or an unknown language; two if a short text could be in either."""
    prose = " ".join(text[:SAMPLE].split("`")[::2]).lower().replace("’", "'")
    words = [word.strip(PUNCTUATION) for word in prose.split()]
    in_english = sum(map(ENGLISH_WORDS.__contains__, words))
    names = _by_script(prose, in_english) or _by_words(words, in_english)
    if not names and prose.lstrip().startswith(SPANISH_ORDER) and not in_english:
        names = ["spanish"]
    return tuple(map(_load, names))


def _by_script(prose: str, in_english: int) -> list[str]:
    if prose.isascii() or not (letters := list(filter(_script_of, set(prose)))):
        return []
    counts = dict.fromkeys(SCRIPTS, 0)
    for letter in letters:
        counts[_script_of(letter)] += prose.count(letter)
    if sum(counts.values()) <= LETTERS_PER_WORD * in_english:
        return []
    if counts["japanese"] * LETTERS_PER_WORD >= counts["chinese"] and counts["japanese"]:
        counts["japanese"] += counts["chinese"]
    name = max(counts, key=counts.__getitem__)
    return [] if name == "russian" and not NOT_RUSSIAN.isdisjoint(prose) else [name]


@lru_cache(maxsize=4096)
def _script_of(letter: str) -> str:
    return next((name for name, (first, last) in SCRIPTS.items() if first <= letter <= last), "")


def _by_words(words: list[str], in_english: int) -> list[str]:
    if FOREIGN_WORDS.isdisjoint(words):
        return []
    counts = {name: sum(map(known.__contains__, words)) for name, known in WORDS_OF.items()}
    most = max(counts.values())
    if most <= in_english or most * WORDS_PER_COMMON_WORD < len(words):
        return []
    return [name for name, count in counts.items() if count == most]


@cache
def _load(name: str) -> Language:
    from importlib import import_module

    module = import_module(f"selfsense.readers.languages.{name}")
    language: Language = getattr(module, name.title())()
    return language
