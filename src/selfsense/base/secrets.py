"""Masking tokens, keys and passwords before any text is kept."""

from __future__ import annotations

from selfsense.base.display import clip, without_escapes

MASK = "[masked]"
PASSWORD_NAMES = ("password", "passwd", "passphrase", "pwd", "pass")
SECRET_NAMES = (
    *PASSWORD_NAMES,
    "token",
    "secret",
    "key",
    "auth",
    "authorization",
    "credential",
    "cookie",
    "bearer",
)
ISSUER_PREFIXES = tuple(
    "sk- sk_ rk_ pk_ ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- xox AKIA ASIA AIza ya29 hf_ npm_ pypi- eyJ".split()
)
LINKING_WORDS = frozenset(("is", "=", ":", "to", "was", "bearer", "basic", "token"))
_WRAPPING = "\"'`,;()[]{}<>\\"
_BREAKS = _WRAPPING + "=:@?&#|"
_TO_SPACES = str.maketrans(_BREAKS, " " * len(_BREAKS))
_CUES = (
    *(name for name in SECRET_NAMES if name != "pass"),
    "_pass",
    "-pass",
    " -u",
    "--user",
    " -p",
    "://",
)
_TO_SHAPE = bytes(
    b"x"[0] if chr(byte).isalnum() or byte == b"+"[0] else b" "[0] for byte in range(256)
)


def excerpt(text: str, most: int) -> str:
    """A short, masked, one-line form of a text: the only form in which text is stored."""
    return clip(mask(text[: most + 200]), most)


def mask(text: str) -> str:
    text = without_escapes(text)
    return "\n".join(map(_mask_line, text.split("\n"))) if _may_hold_a_secret(text) else text


def without_those_of(command: str, output: str) -> str:
    """An error may repeat a password from its command, with nothing around it to show what it is."""
    if (masked := mask(command)) != command:
        for word in set(command.translate(_TO_SPACES).split()).difference(
            masked.translate(_TO_SPACES).split()
        ):
            output = output.replace(word, MASK) if len(word) > 5 else output
    return output


def _may_hold_a_secret(text: str) -> bool:
    """Most text has neither a word that announces one, nor a run long enough to be one."""
    lower = text.lower()
    if any(map(lower.__contains__, _CUES)) or any(map(text.__contains__, ISSUER_PREFIXES)):
        return True
    shape = text.encode("utf-8", "replace").translate(_TO_SHAPE)
    return b"x" * 12 in shape


def _mask_line(line: str) -> str:
    words = line.replace("\t", " ").split(" ")
    cue, open_quote = "", ""
    for n, word in enumerate(words):
        if (
            not (cue or open_quote)
            and len(word) < 16
            and word.isalpha()
            and not word.lower().endswith(SECRET_NAMES)
        ):
            continue
        bare = word.strip(_WRAPPING).lower()
        if open_quote:
            words[n], open_quote = "", "" if open_quote in word else open_quote
        elif not word or (cue and bare in LINKING_WORDS):
            cue = cue and (f"{cue}:" if bare in ("=", ":") or cue in PASSWORD_NAMES else cue)
        else:
            words[n] = (
                MASK
                if cue and _follows_as_secret(cue, bare)
                else _mask_word(word)
                if len(word) > 6
                else word
            )
            if words[n].endswith(MASK):
                open_quote = next(
                    (mark for mark in "\"'" if word.count(mark) % 2 and word[-1] != mark), ""
                )
            cue = (
                bare
                if bare in ("-u", "-p", "--user") or _names_secret(bare.rstrip("\"':="))
                else ""
            )
    return " ".join(words)


def _names_secret(name: str) -> bool:
    name = name.lower()
    return name.endswith(SECRET_NAMES) and (not name.endswith("pass") or name[-5:-4] in ("_", "-"))


def _follows_as_secret(cue: str, word: str) -> bool:
    if cue in ("-u", "--user"):
        return ":" in word
    mixed = not word.isdigit() and any(map(str.isdigit, word)) and len(word) > 5
    if cue == "-p":
        return mixed and "/" not in word and any(map(str.isalpha, word))
    return mixed or (not word.startswith("-") and (cue.startswith("-") or cue.endswith((":", "="))))


def _mask_word(word: str) -> str:
    if word.isalpha() and len(word) < 20:
        return word
    scheme, _, rest = word.partition("://")
    if "@" in rest and ("@" in rest.partition("/")[0] or ":" in rest.partition("/")[0]):
        word = f"{scheme}://{MASK}@{rest.rpartition('@')[2]}"
    for mark in "=:" if "=" in word or ":" in word else "":
        start = 0
        for name in word.split(mark)[:-1]:
            start += len(name) + 1
            if _names_secret(name[-40:].strip(_WRAPPING)) and word[start:].strip(_WRAPPING + ":"):
                return _mask_random(word[:start]) + MASK
    if word.startswith("-p") and word[2] != "-" and not word[2:].replace("-", "").isalpha():
        return "-p" + MASK
    return _mask_random(word)


def _mask_random(word: str) -> str:
    for piece in word[:4000].translate(_TO_SPACES).split() if len(word) >= 16 else ():
        if len(piece) >= 16 and _looks_random(piece):
            word = word.replace(piece, MASK)
    return word


def _looks_random(piece: str) -> bool:
    if any(part.startswith(ISSUER_PREFIXES) and len(part) >= 16 for part in piece.split("/")):
        return True
    runs = piece.replace("/", " ").replace(".", " ").replace("_", " ").replace("-", " ").split()
    if any(len(run) >= 16 and sum(map(str.isdigit, run)) > 2 and not run.isdigit() for run in runs):
        return True
    if max(map(len, runs), default=0) < 12:
        return False
    if "".join(runs).isalpha() and sum(map(str.islower, piece)) > 0.62 * len(piece):
        return False  # a long name in camelCase
    kinds = [(c.isdigit(), c.isupper()) for c in "".join(runs)[:80]]
    return len(kinds) >= 20 and sum(
        a != b for a, b in zip(kinds, kinds[1:], strict=False)
    ) > 0.42 * len(kinds)
