"""Passwords that somebody has typed, in whatever words: what looks like one, near a cue."""

from __future__ import annotations

import re

from selfsense.base.secrets import values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

CUE = (
    r"(?i)pass(?:wor[dt]|wd|phrase|code)|\b(?:pwd?|creds|credentials?)\b"
    r"|mot de passe|contraseña|\bsenha|парол|密码|パスワード|비밀번호"
    r"|\baccount \S{1,60}(?::| /)"
    r"|\b(?:log|sign|ssh)(?:ged|ed|ging|ing)?[ -]?(?:in|on)(?:to)?"
    r"(?::|(?: \S{1,60}){0,3}? (?:as|with|using|is)\b)"
)
# Chinese, Japanese and Korean put no space round a word in Latin letters.
WORD = r"""[^\s"'`()\[\]{}<>,;:=\u2e80-\uffff]{4,100}"""
BEFORE = 30  # characters, on the same line
AFTER = 100
SIGNS = "!@#$%^&*?+~"
# What stands just before a word, and after it, where even a plain one is the password: after an
# account and a slash, and as what a call is given after the field that it fills.
PLACES = (
    (r"(?:@[\w.-]{1,60}|\b(?:as|with|using) [\w.-]{1,60}) / $", ""),
    (r"""(?i)password[\w"'\]-]{0,12}["'](?:, ?|\)\.\w{1,20}\()["']$""", r"""["']\)"""),
    (r"(?i)\b(?:my|our) password['’]s $", ""),
)
TERMS = frozenset(
    """oauth2 auth0 argon2 argon2id pbkdf2 sha1 sha256 sha512 md5 base64 base32 utf8 ed25519 aes256
    x509 http2 ipv4 ipv6 python3 sqlite3 1password i18n a11y e2e k8s 2fa v1 v2 v3""".split()
)


def spans_in(text: str) -> Iterator[tuple[int, int]]:
    for number, cue in enumerate(re.finditer(CUE, text)):
        if number == 200:
            return
        start = max(
            text.rfind("\n", max(0, cue.start() - BEFORE), cue.start()), cue.start() - BEFORE
        )
        for word in re.compile(WORD).finditer(text, max(start, 0), cue.end() + AFTER):
            if "\n" in text[cue.end() : word.start()].strip(":\r\n\t "):
                break
            value = word[0].rstrip(".?")
            is_whole = word.start() == 0 or not re.match(WORD, text[word.start() - 1 : word.end()])
            if is_whole and (is_like_one(value) or _is_in_its_place(word, value)):
                yield word.start(), _end_of_word(text, word.start())


def _end_of_word(text: str, start: int) -> int:
    """It may go on past where the search stopped."""
    word = re.compile(WORD).match(text, start)
    return start + len(word[0].rstrip(".?")) if word else start


def is_like_one(word: str) -> bool:
    """Letters with digits or signs; and no address, path, variable, version or name in code."""
    inner = word.strip("*").rstrip("!").lstrip("#@$&%")
    is_mixed = any(map(str.isdigit, inner)) or any(sign in inner for sign in SIGNS)
    if len(word) < 6 or not word.isascii() or not is_mixed or word.startswith(("-", "$")):
        return False
    is_a_name = re.search(r"[/\\]|\.[A-Za-z_]|\d\.\d|^test_|^%\w+%$", word)
    is_a_hash = not inner.strip("0123456789abcdef-")
    is_a_term = re.fullmatch(r"[A-Z]{2,9}-\d{1,6}|[\d_.-]{1,30}[A-Za-z-]{0,12}", inner) or any(
        part in TERMS for part in re.split(r"[-_]", inner.lower())
    )
    return not (is_a_name or is_a_hash or is_a_term) and sum(map(str.isalpha, inner)) > 2


def _is_in_its_place(word: re.Match[str], value: str) -> bool:
    before = word.string[max(0, word.start() - AFTER) : word.start()]
    if not before.endswith(("/ ", "'", '"', "s ")) or value.lower() in values.ORDINARY:
        return False
    after = word.string[word.end() : word.end() + 2]
    return any(re.search(start, before) and re.match(end, after) for start, end in PLACES)
