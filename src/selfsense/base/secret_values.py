"""Whether a value is a secret: by how it looks, or by the key that a tool's argument has."""

from __future__ import annotations

import re
from itertools import groupby
from re import Match

from selfsense.base import files
from selfsense.base.lists import pairwise
from selfsense.base.record import LONGEST_ARGUMENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


QUOTES = "\"'`"
CLOSING_MARKS = ",;.)]}"
# What follows a secret's name in a sentence, a type annotation or a switch.
ORDINARY_WORDS = """
    a about above absent after again already also always an and any are argon2 argument as at auth
    authentication available bad base64 basic be bearer because been before being below blank bool
    boolean broken but by bytes can cannot case-sensitive could denied did different do does ed25519
    either empty error expired failed false field fine flag for from gone good has have header here
    hidden how i if in include incorrect inherit instead int invalid is it its just kept long lost
    mandatory may missing must my necessary never new nil no none not now null number oauth2 of off
    ok omit on only option optional or our plain plaintext present private public read requested
    required right safe same same-origin secretstr secure sensitive sent set sha256 sha512 short
    should shown so still str string strong that the their then there this to too true undefined
    unknown unset using valid via visible was we weak what when where which will with write wrong
    yes you your
"""
ORDINARY = frozenset(ORDINARY_WORDS.split())
# A word that says something of a password: it is hashed, changing, really, readable.
DESCRIBING_ENDINGS = ("ed", "ing", "ly", "able", "ible", "correct")
# `token_count` and `PASSWORD_FILE` are about a secret, and hold none.
HARMLESS_NAME_ENDINGS = tuple(
    """
    age budget count days dir enabled endpoint env error expiry expires_at expires_in field file
    format header input key_id keyid label len length limit method minutes mode name path policy
    prefix prompt provider rate ref required reset seconds size stdin timeout ttl type uri url usage
    user var version
    """.split()
)
# In the name of a variable that holds one.
SECRET_ENDINGS = ("password", "passwd", "pass", "pwd", "secret", "token", "key", "credentials")
GIT_WORDS = ("git", "commit", "revert", "cherry", "merge", "rebase", "hash", "sha", "head")
DIGEST_WORDS = ("sha", "digest", "checksum", "commit")
CONTEXT = 60  # characters before a hexadecimal string in which such a word explains it
HEX_DIGITS = "0123456789abcdefABCDEF"
HEX_KEY_LENGTH = 32  # the usual length of a key, and one to which nobody shortens a commit hash
LONGEST_COUNT = 3  # digits, as in PASS=12
LONGEST_ORDINARY_VALUE = 200
SHORTEST_WORD = 4

SHORTEST_RANDOM = 20
SHORTEST_RANDOM_PART = 10  # between separators
SHORTEST_RANDOM_LETTERS = 32  # a shorter run with no digit may well be a name
FEWEST_SWITCHES = 0.2  # random text switches at about 0.4 of its characters
MOST_IN_WORDS = 0.4  # names have over half of their characters in words
SEPARATORS = "/+_-"
_ONLY_RUNS = bytes(
    byte if bytes([byte]).isalnum() or chr(byte) in SEPARATORS else ord(" ") for byte in range(256)
)
_SHAPES = bytes(byte if byte == ord(" ") else ord("x") for byte in _ONLY_RUNS)
_LONG_RUN = b"x" * SHORTEST_RANDOM
KEY_KINDS = "api access account app auth client encryption license master private secret signing"
MASK = "[masked]"


def span(match: Match[str]) -> tuple[int, int]:
    """Where the secret is, without its quotes or the punctuation after it."""
    written = match["secret"]
    opened = written.lstrip("\\" + QUOTES) if _is_quoted(match) else written
    closers = "\\" + QUOTES if _is_quoted(match) else "\\" + CLOSING_MARKS
    start = match.end("secret") - len(opened)
    return start, start + len(opened.rstrip(closers))


def is_literal(match: Match[str]) -> bool:
    """A value that is written out: not a reference, a placeholder, a path or a common word."""
    value = _value(match)
    if len(value) > LONGEST_ORDINARY_VALUE:
        return True
    if not any(map(str.isalnum, value)) or value.lower().rstrip(":?)") in ORDINARY:
        return False
    if value.isdigit():
        return len(value) > LONGEST_COUNT
    return not _is_reference(value) and not _is_path(value)


def is_assigned(match: Match[str]) -> bool:
    """A literal that is given to a secret's name."""
    if match["name"].lower().endswith(HARMLESS_NAME_ENDINGS) or not is_literal(match):
        return False
    if _is_quoted(match) or len(match["secret"]) > LONGEST_ORDINARY_VALUE:
        return True
    return not _is_code(match) and not _reports_on_a_file_or_test(match)


def is_assigned_key(match: Match[str]) -> bool:
    """`key` and `auth` name all sorts of things, so the value must look the part."""
    return is_assigned(match) and is_unlike_a_word(match)


def is_unlike_a_word(match: Match[str]) -> bool:
    value = _value(match)
    if len(value) < 6 or not is_literal(match):
        return False
    if _looks_random(value):
        return True
    is_numbered_name = all(part.isalpha() or len(part) < SHORTEST_WORD for part in _parts(value))
    is_file_or_address = "." in value or ":" in value
    if is_numbered_name or is_file_or_address:
        return False
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def is_stated(match: Match[str]) -> bool:
    """What a sentence says that a password is, unless it only describes it."""
    value = _value(match)
    if not is_literal(match):
        return False
    describes = value.isalpha() and value.endswith(DESCRIBING_ENDINGS)
    return _is_quoted(match) or not describes


def is_sql_password(match: Match[str]) -> bool:
    """Oracle needs no quotes, but a sentence may say "identified by" too."""
    is_sql = _is_quoted(match) or match[0].startswith("IDENTIFIED")
    return is_literal(match) if is_sql else is_unlike_a_word(match)


def is_phrase(match: Match[str]) -> bool:
    """Several words that are a passphrase, and not the start of a sentence."""
    first, *rest = match["secret"].lower().split()
    return ORDINARY.isdisjoint([first, *rest]) and not first.endswith(DESCRIBING_ENDINGS)


def is_argument(match: Match[str]) -> bool:
    """A literal after a flag, and not a pair of ports such as `-p 5432:5432`."""
    value = _value(match)
    is_ports = ":" in value and not value.strip("0123456789.:")
    return is_literal(match) and not is_ports


def has_random_run(text: str) -> bool:
    """The cue for the secrets that nothing announces."""
    data = text.encode("ascii", "replace")
    if data.translate(_SHAPES).find(_LONG_RUN) < 0:
        return False
    runs = data.translate(_ONLY_RUNS).decode().split()
    return any(_may_be_a_key(run) for run in runs if len(run) >= SHORTEST_RANDOM)


def _may_be_a_key(run: str) -> bool:
    parts = _parts(run)
    if max(map(len, parts), default=0) < SHORTEST_RANDOM_PART:
        return False
    return _looks_random(run) or any(map(_is_key_sized_hex, parts))


def is_random(match: Match[str]) -> bool:
    """Temporary folders and builds have random names too, but in lower case."""
    value = _value(match)
    if value.islower() and _is_in_a_path(match):
        return False
    return _looks_random(value)


def is_random_base64(match: Match[str]) -> bool:
    value = _value(match)
    words = [part for part in value.split("/") if len(part) >= SHORTEST_WORD and _is_word(part)]
    is_path = len(words) > 1 or (bool(words) and value.startswith("/"))
    return not is_path and _looks_random(value)


def is_hex_key(match: Match[str]) -> bool:
    value = _value(match)
    if not _is_key_sized_hex(value) or _is_in_a_path(match):
        return False
    before = match.string[max(0, match.start() - CONTEXT) : match.start()].lower()
    words = "".join(c if c.isalpha() else " " for c in before).split()
    explaining = GIT_WORDS if len(value) == HEX_KEY_LENGTH else DIGEST_WORDS
    return set(words).isdisjoint(explaining)


def _value(match: Match[str]) -> str:
    start, end = span(match)
    return match.string[start:end]


def _is_quoted(match: Match[str]) -> bool:
    return match["secret"].lstrip("\\").startswith(tuple(QUOTES))


def _is_reference(value: str) -> bool:
    """To a variable, to a command's output, or to something for the reader to fill in."""
    if value.startswith(("${", "$(", "{", "<", "[masked", "%(", "#{", "$env:")):
        return True
    if value.startswith("%"):
        return value.endswith("%") or value == "%s"
    if not value.startswith("$"):
        return False
    name = value[1:].replace("/", ":").replace("\\", ":").partition(":")[0]
    has_digits = any(map(str.isdigit, name))
    return value[1:].isdigit() or (name.isidentifier() and (name.isupper() or not has_digits))


def _is_path(value: str) -> bool:
    if value.startswith(("./", "../", "~/")):
        return True
    return value.startswith("/") and "/" in value[1:] and not _looks_random(value)


def _is_code(match: Match[str]) -> bool:
    """A call, an attribute or a variable. In `NAME=value`, nothing is."""
    written = match["secret"]
    if match["name"].isupper() and match["sign"] == "=":
        return False
    if written.startswith(("[", "(", "&", "await", "func(")) or _is_call(written):
        return True
    names = _value(match).rstrip("!").replace("?.", ".").split(".")
    if not all(name.replace("_", "").isalpha() for name in names):
        return False
    return len(names) > 1 or _is_variable(match)


def _is_call(written: str) -> bool:
    called, bracket, rest = written.replace("[", "(").replace("<", "(").partition("(")
    if not bracket or not called.replace("::", ".").replace(".", "_").isidentifier():
        return False
    return written.rstrip(",;").endswith((")", "]", ">")) or not any(map(str.isdigit, rest))


def _is_variable(match: Match[str]) -> bool:
    """As in `connect(password=password)` and `self.token = new_token`."""
    value = _value(match)
    if not value.lower().endswith(SECRET_ENDINGS):
        return False
    if match["secret"].endswith((",", ")")):
        return True
    is_compound = "_" in value or not value.islower()
    return match["sign"] == " = " and (is_compound or value in SECRET_ENDINGS)


def _reports_on_a_file_or_test(match: Match[str]) -> bool:
    """As in `/etc/passwd: No such file`, `fix/token:src/a.py` and `test_token: KeyError`."""
    ends_a_path = match.string.endswith("/", 0, match.start("name"))
    if match["sign"] == ":":
        return ends_a_path and "/" in match["secret"]
    return match["sign"] == ": " and (ends_a_path or match["name"].startswith("test_"))


def _is_in_a_path(match: Match[str]) -> bool:
    before = match.string[max(0, match.start() - LONGEST_ORDINARY_VALUE) : match.start()]
    word = before.replace("\n", " ").rpartition(" ")[2]
    if "://" in word or "=" in word.rpartition("/")[2]:
        return False
    return "/" in word or match.string.startswith("/", match.end())


def _is_key_sized_hex(text: str) -> bool:
    digits = text.removeprefix("0x")
    has_the_size = len(digits) == HEX_KEY_LENGTH or len(digits) > 40
    return has_the_size and _is_hex(digits) and not digits.isdigit() and not digits.isalpha()


def _looks_random(run: str) -> bool:
    """What is left of it without words, numbers and hashes is long, and jumbled."""
    if run.startswith(("test", "Test")):
        return False
    parts = [part for part in _parts(run) if not _is_word(part) and not _is_hex(part)]
    if max(map(len, parts), default=0) < SHORTEST_RANDOM_PART:
        return False
    rest = "".join(parts)
    shortest = SHORTEST_RANDOM_LETTERS if rest.isalpha() else SHORTEST_RANDOM
    return len(rest) >= shortest and _is_jumbled(rest[:LONGEST_ORDINARY_VALUE])


def _is_jumbled(text: str) -> bool:
    kinds = list(map(_kind, text))
    # A capital and the small letters after it are one word.
    switches = sum(a != b and (a, b) != ("capital", "small") for a, b in pairwise(kinds))
    if switches < FEWEST_SWITCHES * len(text):
        return False
    if "capital" not in kinds:
        return True
    small_runs = [len(list(run)) for kind, run in groupby(kinds) if kind == "small"]
    in_words = sum(length for length in small_runs if length >= SHORTEST_WORD)
    return in_words < MOST_IN_WORDS * len(text)


def _kind(character: str) -> str:
    if character.isupper():
        return "capital"
    return "small" if character.islower() else "other"


def _parts(run: str) -> list[str]:
    for separator in SEPARATORS:
        run = run.replace(separator, " ")
    return run.split()


def _is_word(part: str) -> bool:
    return part.isalpha() and (part.islower() or part.isupper() or part.istitle())


def _is_hex(part: str) -> bool:
    return not part.removeprefix("0x").strip(HEX_DIGITS)


# Passwords that somebody has typed, in whatever words: what looks like one, near a cue.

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


def spans_near_a_cue(text: str) -> Iterator[tuple[int, int]]:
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
            if is_whole and (is_like_a_password(value) or _is_in_its_place(word, value)):
                yield word.start(), _end_of_word(text, word.start())


def _end_of_word(text: str, start: int) -> int:
    """It may go on past where the search stopped."""
    word = re.compile(WORD).match(text, start)
    return start + len(word[0].rstrip(".?")) if word else start


def is_like_a_password(word: str) -> bool:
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
    if not before.endswith(("/ ", "'", '"', "s ")) or value.lower() in ORDINARY:
        return False
    after = word.string[word.end() : word.end() + 2]
    return any(re.search(start, before) and re.match(end, after) for start, end in PLACES)


# The secrets among a tool's arguments. There a key says what a value is, however it looks.

SECRET_PARTS = ("passw", "passphrase", "passcode", "secret", "credential", "apikey", "cookie")
SECRET_WORDS = frozenset(
    "auth authorization bearer creds cvv env headers jwt otp pass pat pin psk pw pwd token".split()
)
# Where a key that ends in one of the first names a secret, one of the second holds it.
NAMING_KEYS = (
    *("name", "key", "field", "label", "selector", "locator", "element", "placeholder"),
    *("type", "id", "path"),
)
HOLDING_KEYS = ("value", "values", "text", "string", "data", "content", "body", "input")
LONGEST_NAME = 80
SHORTEST_PART = 4  # a shorter secret is sought only as a whole word
DEEPEST = 100  # below this, everything counts as secret


def secrets_in(arguments: dict[str, Any], tool: str) -> list[str]:
    """The longest first."""
    found = {text for text in _in_object(arguments, 0, _is_secret_name(tool)) if text.strip()}
    return sorted(found, key=len, reverse=True)[:200]


def without_secrets(secrets: list[str], text: str) -> str:
    """An error often repeats an argument, perhaps with the escapes of JSON or of a URL."""
    for secret in secrets:
        if len(secret) < SHORTEST_PART:
            text = re.sub(rf"(?<![\w\[]){re.escape(secret)}(?![\w\]])", MASK, text)
        elif secret not in MASK:
            for form in _forms(secret):
                text = text.replace(form, MASK)
    return text


def _forms(secret: str) -> list[str]:
    forms = [secret, secret[:LONGEST_ARGUMENT]]
    if not secret.isalnum():
        from urllib.parse import quote

        escaped = files.to_json(secret).decode()[1:-1]
        credentials = secret.rpartition(" ")[2]  # after "Bearer", say
        forms += [escaped, quote(secret, safe="", errors="replace")]
        forms += [credentials] * (len(credentials) >= SHORTEST_PART)
    return forms


def _is_secret_name(name: str) -> bool:
    return _speaks_of_a_secret(name) and not name.lower().endswith(HARMLESS_NAME_ENDINGS)


def _speaks_of_a_secret(name: str) -> bool:
    name = name[:LONGEST_NAME]
    lower = name.lower()
    words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    is_a_key = "key" in words and (name.isupper() or not set(KEY_KINDS.split()).isdisjoint(words))
    is_named = any(part in lower for part in SECRET_PARTS) or not SECRET_WORDS.isdisjoint(words)
    return is_named or (is_a_key and len(words) > 1)


def _in_object(fields: dict[str, Any], depth: int, is_about_one: bool) -> Iterator[str]:
    names = [value for key, value in fields.items() if key.lower().endswith(NAMING_KEYS)]
    # A harmless ending does not count here: what is typed into a "password field" is a password.
    is_about_one = is_about_one or any(map(_speaks_of_a_secret, filter(_is_a_name, names)))
    for key, value in fields.items():
        if _is_secret_name(key) or (is_about_one and key.lower().endswith(HOLDING_KEYS)):
            yield from _all_in(value)
        else:
            yield from _in_value(value, depth + 1)


def _is_a_name(value: object) -> bool:
    return isinstance(value, str) and len(value) <= LONGEST_NAME


def _in_value(value: object, depth: int) -> Iterator[str]:
    if depth > DEEPEST:
        yield from _all_in(value)
    elif isinstance(value, dict):
        yield from _in_object(value, depth, is_about_one=False)
    elif isinstance(value, list):
        for before, item in zip([None, *value], value):
            follows_a_word = _is_a_name(before) and " " not in str(before)
            follows_its_name = follows_a_word and _is_secret_name(str(before))
            yield from _all_in(item) if follows_its_name else _in_value(item, depth + 1)
    elif isinstance(value, str) and value.startswith("{"):
        yield from _in_value(files.object_in(value.encode("utf-8", "replace")), depth + 1)


def _all_in(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            waiting += item.values()
        elif isinstance(item, list):
            waiting += item
        elif item is not None and not isinstance(item, bool):
            yield str(item)
