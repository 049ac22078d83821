"""Masking tokens, keys and passwords before any text is kept.

Only a fingerprint is kept: the length, and 16 bits of a checksum. That is enough to know the word
again among those of a session, and far too little to work it out from.

Each row of `PATTERNS` finds one way to write a secret. Every quantifier is bounded, so the time
grows only with the text's length. Compiling a pattern can take a millisecond, and this runs in
every hook, so a row is compiled only for a text that has its cues.
"""

from __future__ import annotations

import re
from functools import lru_cache
from zlib import crc32

from selfsense.base import env_files, secret_values
from selfsense.base.display import clip, without_escapes
from selfsense.base.lists import contains_any
from selfsense.base.patterns import Cues
from selfsense.base.record import Record
from selfsense.base.secret_values import KEY_KINDS, MASK, is_like_a_password, spans_near_a_cue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    Span = tuple[int, int]

# Passwords that were typed earlier in a session. The agent goes on to use them with no cue nearby.

ANY_WORD = r"""[^\s"'`()\[\]{}<>,;:=/\\]{6,100}"""
BITS = 16

_in_use: set[int] = set()


def fingerprint(word: str) -> int:
    return len(word) << BITS | crc32(word.encode("utf-8", "replace")) % (1 << BITS)


def use_fingerprints(fingerprints: Iterable[int]) -> None:
    """These are masked from now on, in place of any others."""
    _in_use.clear()
    _in_use.update(fingerprints)


def _spans_by_fingerprint(text: str) -> Iterator[tuple[int, int]]:
    for found in re.finditer(ANY_WORD, text) if _in_use else ():
        word = found[0].rstrip(".?")
        if fingerprint(word) in _in_use:
            yield found.start(), found.start() + len(word)


READ_AHEAD = 200  # characters; masking shortens a text, and what marks a secret may follow it
SHORTEST_ECHO = 6  # a shorter secret could be part of any word in the output
MOST_REREAD = 100_000  # characters; a text that needs more is made to be slow, and is masked
GO_TEST_VERDICT = "--- pass:"  # common in output, and no cue
_PUNCTUATION = b"\t\r\n\"'`\\*=:;,/?&|()[]{}<>"
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))


class Pattern:
    """A regular expression with a group named `secret`.

    It is tried on a text that has one of `cues`, and one of `marks` if there are any. These are in
    lower case, and a space in them stands for any punctuation. A row with no cues is tried on a
    text with a random-looking run. `accepts` has the last word on a match.
    """

    def __init__(
        self,
        regex: str,
        cues: tuple[str, ...] = (),
        marks: tuple[str, ...] = (),
        accepts: Callable[[re.Match[str]], bool] = secret_values.is_literal,
    ) -> None:
        self.regex = regex
        self.cues = cues
        self.marks = marks
        self.accepts = accepts

    def is_marked(self, cue_text: str) -> bool:
        return not self.marks or contains_any(cue_text, self.marks)

    def spans(self, text: str) -> Iterator[Span]:
        compiled = re.compile(self.regex, re.ASCII | re.MULTILINE)  # `re` keeps it
        position = 0
        reread = 0
        while match := compiled.search(text, position):
            if reread > MOST_REREAD or self.accepts(match):
                yield secret_values.span(match)
                position = match.end()
            else:
                # What is no secret may hold one, as in `auth: "password=..."`.
                position = max(match.start("secret"), match.start() + 1)
                reread += match.end() - position


class NearACue(Pattern):
    def spans(self, text: str) -> Iterator[Span]:
        return spans_near_a_cue(text)


GAP = r"(?:[ \t]|\\\n){1,20}"
BLANK = r"[ \t]{0,20}"
QUOTE = r"""\\{0,7}["'`]"""  # each layer of JSON or shell escapes it once more
QUOTED = (
    r"""\\{1,7}"[^"\s][^"\n]{0,4000}"""
    r"""|"{1,3}(?:[^"\\\s]|\\.)(?:[^"\\\n]|\\.){0,4000}"""
    r"""|\\{0,7}'{1,3}[^'\s](?:[^'\n]|''){0,4000}"""
    r"""|`[^`\s][^`\n]{0,4000}"""
)
# It ends at a space, a closing quote, or the next `&name=` of a URL or a connection string.
BARE = r"""[^\s"'`](?:[^\s"'`;&,]|["'](?=\w)|[;&,](?![\w ]{1,30}=|[&"'])){0,4000}"""
VALUE = rf"(?P<secret>{QUOTED}|{BARE})"
QUOTED_VALUE = rf"(?P<secret>{QUOTED})"
OPERAND = rf"(?![-|<>&;]){VALUE}"
WORD = r"""(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[^\s"'|;&-][^\s|;&]{0,200})"""

PASSWORD = r"pass(?:word|wd|phrase|code)"
KEY_OF_A_KIND = rf"(?:{KEY_KINDS.replace(' ', '|')})[ _.-]?key"
SECRET_NAME = rf"(?i:(?:{PASSWORD}|secret|credential|{KEY_OF_A_KIND})s?|(?<!expected )token)|TOKENS"
NAME_START = r"(?<![\w-])[\w-]{0,60}?"
NAME_SUFFIX = r"\d{0,3}(?:[_-]{1,2}[A-Za-z0-9]{1,20}|[A-Z][a-z]{1,20}){0,4}"  # as in _PROD
NAME_CLOSING = rf"(?:{QUOTE}|\*\*|__)?\]?"
SIGN = rf"{BLANK}(?::=|=>|:-|[?+]?=(?![=~>])|:(?![:+?]))(?:\*\*|__(?= ))?{BLANK}"
TYPE = r"(?:: [\w\[\]| ]{1,30}(?= = ))?"  # as in `password: str = "..."`

PASSWORD_CUES = ("passw", "passphrase", "passcode")
KEY_CUES = ("key ", "key_", "key-", "keys ", "apikey")
NAME_CUES = (*PASSWORD_CUES, "secret", "credential", "token", *KEY_CUES)
SIGNS = ("=", ":")


def _assignment(name: str) -> str:
    return rf"(?P<name>{name}){NAME_CLOSING}{TYPE}(?P<sign>{SIGN}){VALUE}"


def _after_program(programs: str, rest: str, marks: tuple[str, ...] = ()) -> Pattern:
    """`rest`, among the arguments of a program whose name starts as one of `programs` does."""
    names = programs.split()
    program = rf"(?<![\w-])(?<!mkdir )(?P<program>{'|'.join(names)})[\w.-]{{0,20}}(?=\s)"
    # They end with the command. Ending at the next mention too keeps the search from piling up.
    character = r"""(?!(?P=program)\s)[^\n|;&"']|&(?![&\s])|(?<=\\)\n"""
    arguments = rf"""(?:{character}|"[^"\n]{{0,1000}}"|'[^'\n]{{0,1000}}'){{0,400}}?"""
    cues = tuple(f" {name}" for name in names)
    return Pattern(rf"{program}{arguments}\s{rest}", cues, marks, secret_values.is_argument)


def _flag(programs: str, flag: str) -> Pattern:
    """A short flag that takes a password for these programs, and something else for others."""
    rest = rf"{flag}(?:{GAP}|=|(?![a-z]{{1,8}}-)){OPERAND}"
    return _after_program(programs, rest, marks=(f" {flag.lower()}",))


PATTERNS = {
    # Names, in .env, YAML, TOML, JSON, Markdown, code, headers, URLs and connection strings.
    "value of a secret's name": Pattern(
        _assignment(rf"{NAME_START}(?:{SECRET_NAME}){NAME_SUFFIX}"),
        cues=NAME_CUES,
        marks=SIGNS,
        accepts=secret_values.is_assigned,
    ),
    "value of a password's short name": Pattern(
        # Not `tests pass: 12`, a test runner's `PASS: name`, `bypass=` or the shell's `OLDPWD`.
        _assignment(
            r"(?<![\w-])(?<!--- )(?!OLDPWD|PASS: [Tt]est|(?<=\w )(?i:pass)\*{0,2}:)"
            r"(?:[\w-]{0,60}[_-]|[A-Za-z]{1,30}(?<=[a-z])(?=P)|(?i:db|ssh|pg|smtp|user|admin))?"
            rf"(?i:pass|pwd|pw|psk){NAME_SUFFIX}|(?:store|key)pass"
        ),
        cues=("pass ", "pass_", "pass-", "_pass", "pwd", " pw ", "_pw", "psk "),
        marks=SIGNS,
        accepts=secret_values.is_assigned,
    ),
    "variable that holds a key": Pattern(
        _assignment(
            r"\b(?!\w{0,60}(?:PRIMARY|FOREIGN|SORT|CACHE|PARTITION|PUBLIC|STORAGE)_KEY)"
            r"(?:[A-Z0-9_]{1,60}_(?:KEY|AUTH|PAT|PIN|SALT)(?:_[A-Z0-9]{1,20}){0,3}|_auth)"
        ),
        cues=("_key", "_auth", "_pat ", "_pat_", "_pin", "_salt"),
        marks=SIGNS,
        accepts=secret_values.is_assigned,
    ),
    "value of a name that may be a key's": Pattern(
        _assignment(
            rf"{NAME_START}(?:(?<![a-z])(?i:key|auth|signature)|Key|Auth|(?i:sessionid)"
            rf"|\bsig|\bpass){NAME_SUFFIX}"
        ),
        cues=(*KEY_CUES, " pass:", "auth ", "auth_", " sig ", "signature", "sessionid"),
        marks=SIGNS,
        accepts=secret_values.is_assigned_key,
    ),
    "passphrase to the end of its line": Pattern(
        rf"(?i:{PASSWORD})(?::{BLANK}|[ ]=[ ])"
        r"(?P<secret>[\w!@*^~+-]{1,40}(?: [\w!@*^~+-]{1,40}){1,9})\r?$",
        cues=PASSWORD_CUES,
        marks=SIGNS,
        accepts=secret_values.is_phrase,
    ),
    "value on the line below its name": Pattern(
        rf"(?:{SECRET_NAME}){NAME_SUFFIX}{NAME_CLOSING}"
        rf"(?::{BLANK}[|>][+-]?\r?\n[ \t]{{1,40}}|,?\s{{1,40}}{QUOTE}value{QUOTE}:{BLANK}"
        rf"|\s{{1,40}}value[:=]{BLANK}){VALUE}",
        cues=NAME_CUES,
        marks=(" value ", ": |", ": >"),
    ),
    "name and value as two arguments": Pattern(
        rf"(?i:define|setenv|putenv|setProperty|setdefault|getenv|environ\.get)\({BLANK}{QUOTE}"
        rf"[\w.-]{{0,60}}(?:{SECRET_NAME}){QUOTE},{BLANK}{QUOTED_VALUE}",
        cues=NAME_CUES,
        marks=("define(", "env(", "setproperty(", "setdefault(", "environ.get("),
    ),
    "name and value as two words": Pattern(
        rf"(?:\b(?:ENV|setx|setenv|set|config)(?:{GAP}-[\w-]{{1,20}}){{0,2}}{GAP}"
        rf"\S{{0,100}}?[_.](?:(?:auth)?(?:{SECRET_NAME})|(?i:pass))|\b(?:requirepass|masterauth)"
        rf"|\bmachine\s{{1,9}}\S{{1,100}}\s{{1,9}}login\s{{1,9}}\S{{1,100}}\s{{1,9}}password)"
        rf"(?:{QUOTE})?{GAP}{OPERAND}",
        cues=(*NAME_CUES, "_pass", "requirepass", "masterauth"),
        marks=(" env ", " set", " config ", " machine ", "requirepass", "masterauth"),
    ),
    "XML element": Pattern(
        rf"<[\w:.-]{{0,60}}(?:{SECRET_NAME})>(?P<secret>[^<\n]{{1,4000}})</",
        cues=NAME_CUES,
        marks=("</",),
    ),
    # Sentences.
    "what looks like a password, near a cue": NearACue(
        "",
        cues=(
            *(*PASSWORD_CUES, " pw ", " pwd ", " creds ", "credential"),
            *("mot de passe", "contraseña", " senha", "парол", "密码", "パスワード", "비밀번호"),
            *(" login", " logon", " signin", " log-in", " sign-in", " account ", " ssh in"),
            *(f" {verb} in" for verb in "log logged logging sign signed signing".split()),
        ),
    ),
    "password in a sentence": Pattern(
        rf"(?i:(?:{PASSWORD}|\bpwd?)(?: (?:for|of|on|to)(?: [\w.@-]{{1,40}}){{1,3}}?)?"
        rf" (?:is|was)(?: now| still| set to)?:?"
        rf"|\b(?:re)?(?:set|change|update)d?(?: [\w'-]{{1,30}}){{0,3}} {PASSWORD} to){GAP}{VALUE}",
        cues=(*PASSWORD_CUES, " pw ", " pwd "),
        marks=(" is ", " was ", " to "),
        accepts=secret_values.is_stated,
    ),
    "key in a sentence": Pattern(
        rf"(?i:\b(?:{PASSWORD}|secret|token|key|bearer)(?: (?:is|was|to):?| {{1,20}}\|)?)"
        rf"{GAP}{VALUE}",
        cues=(" password ", " passwd ", " passphrase ", " secret ", " token ", " key ", " bearer "),
        accepts=secret_values.is_unlike_a_word,
    ),
    "password in quotes, as in SQL": Pattern(
        rf"(?i:\bidentified(?: with \w{{1,40}})?\s{{1,9}}(?:by|as)(?: password)?\s{{1,9}}"
        rf"|\bpassword(?: for \S{{1,100}} ?= ?|{GAP}|\()(?=\\{{0,7}}['\"])){VALUE}",
        cues=("identified by", "identified with", " password "),
        marks=("'", '"', " user ", " grant "),
        accepts=secret_values.is_sql_password,
    ),
    # HTTP.
    "authorization header": Pattern(
        rf"(?i:authorization){NAME_CLOSING}{SIGN}(?:{QUOTE})?"
        rf"(?:(?i:bearer|basic|token|bot|digest|negotiate|ntlm|api-?key|key|oauth){GAP})?{VALUE}",
        cues=("authorization",),
        marks=SIGNS,
    ),
    "cookie": Pattern(
        rf"(?:(?i:cookie){NAME_CLOSING}{SIGN}|--cookie{GAP})(?:{QUOTE})?"
        r"""(?P<secret>[\w.-]{1,60}=[^\s"']{1,4000}(?:(?<=;) [^\s"']{1,4000}){0,30})""",
        cues=("cookie",),
        marks=("=",),
    ),
    "password in a URL": Pattern(
        r"""://[^\s:/"']{0,100}:(?!\d{1,5}[/?])(?P<secret>[^\s"']{1,300})@(?=[\w\[$/{])""",
        cues=("://",),
        marks=("@",),
    ),
    "token as the user of a URL": Pattern(
        r"://(?P<secret>[\w%.~-]{16,300})(?::[\w-]{0,20})?@",
        cues=("://",),
        marks=("@",),
        accepts=secret_values.is_unlike_a_word,
    ),
    "password in a Go or Oracle address": Pattern(
        r"(?:(?<=\w):(?=\S{1,200}@(?:tcp|unix)\()|:thin:\w{1,60}/)(?P<secret>\S{1,200})@",
        cues=("@tcp(", "@unix(", ":thin:"),
    ),
    "webhook URL": Pattern(
        r"(?:hooks\.slack\.com/\w{1,20}/|discord(?:app)?\.com/api/(?:v\d{1,2}/)?webhooks/"
        r"|office(?:365)?\.com/webhook\w{0,2}/|hooks\.zapier\.com/hooks/|api\.telegram\.org/bot"
        r"|ifttt\.com/\S{1,100}/key/|://[\w.:-]{1,100}/(?:api/)?(?:web)?hooks/(?=[\w-]{20}))"
        r"(?P<secret>[\w@:/-]{8,400})",
        cues=("hooks.", "hooks/", "/webhook", "api.telegram.org", "ifttt.com"),
        marks=("://", ".com/", ".org/"),
    ),
    # Command lines.
    "long flag": Pattern(
        rf"(?<![\w-])--?(?!(?:no|ask|with|skip|show|use|prompt)-)(?:\w{{1,20}}-){{0,3}}"
        rf"(?:\w{{0,20}}(?:{SECRET_NAME})|(?:src|dest)?(?:store|key)?pass|pwd?|oauth2-bearer)"
        rf"(?:-string|-value)?(?:{GAP}|{QUOTE},{BLANK}(?={QUOTE})|(?<=pass)=)"
        rf"(?!env:|file:|pass:){OPERAND}",
        cues=(*NAME_CUES, "-pass ", "storepass", "keypass", "-pw", "-bearer"),
        marks=(" -",),
    ),
    "attached -p": _after_program(
        "mysql mariadb mycli 7z unrar rar",
        rf"-p(?!(?:rint0?|ath|erm|rune)\b){VALUE}",
        marks=(" -p",),
    ),
    "-p": _flag("login mongo cqlsh cypher-shell beeline rabbitmqadmin twine useradd usermod", "-p"),
    "-p of sshpass": Pattern(
        rf"\bsshpass(?:{GAP}-v)?{GAP}-p{BLANK}{VALUE}",
        cues=("sshpass",),
    ),
    "-p of a keychain": _flag("unlock-keychain create-keychain", "-p"),
    "-P": _flag("sqlcmd osql isql tsql bcp mosquitto_ ipmitool zip unzip ssh-keygen", "-P"),
    "-N": _flag("ssh-keygen", "-N"),
    "-a": _flag("redis- valkey- keydb-", "-a"),
    "-w": _flag("ldap add-generic-password add-internet-password", "-w"),
    "-c": _flag("snmpwalk snmpget snmpset snmpbulk", "-c"),
    "/p: of FreeRDP": _after_program("xfreerdp wlfreerdp", rf"/p:{VALUE}"),
    "cookie or certificate password of curl": _after_program(
        "curl",
        rf"(?:-b{GAP}\S{{1,60}}?=|(?:-E|--cert){GAP}[^\s:]{{2,200}}:){VALUE}",
        marks=(" -b ", " -e ", "--cert"),
    ),
    "-k of openssl": _after_program("openssl", rf"-[kK]{GAP}{OPERAND}", marks=(" -k ",)),
    "pass: of openssl": Pattern(
        rf"-pass\w{{0,4}}{GAP}(?:{QUOTE})?pass:{VALUE}",
        cues=("pass:",),
        marks=(" -pass",),
    ),
    "user and password": _after_program(
        "curl http xh smbclient rpcclient smbget lftp etcdctl",
        rf"(?:-[A-Za-z]{{0,5}}[uU]|-a|--(?:proxy-)?user|--auth)(?:{GAP}|=)?(?:{QUOTE})?"
        rf"""[^\s:%,"'-][^\s:%,"']{{0,100}}[:%,](?!//){VALUE}""",
        marks=(" -u", "su ", "lu ", "ku ", "vu ", "iu ", "fu ", " -a ", "-user", "--auth"),
    ),
    "user/password of Oracle": _after_program(
        "sqlplus sqlldr expdp impdp rman",
        r"""["']?\w{1,60}/(?P<secret>[^\s@']{1,200})""",
    ),
    "last word of htpasswd -b": Pattern(
        rf"\bhtpasswd(?=[^\n]{{0,30}} -\w{{0,6}}b)(?:{GAP}-\w{{1,7}}(?: \d{{1,2}}\b)?){{1,5}}"
        rf"(?:{GAP}{WORD}){{1,2}}{GAP}{OPERAND}",
        cues=("htpasswd ",),
    ),
    "operand of a subcommand": Pattern(
        rf"\b(?:(?:openssl passwd|vault login)(?:{GAP}-\w{{1,6}}){{0,3}}"
        rf"|rabbitmqctl (?:add_user|change_password) {WORD}"
        rf"|mysqladmin [^\n|;&]{{0,100}}?\bpassword|redis-cli [^\n|;&]{{0,100}}?\b(?i:auth)"
        rf"|secret set {WORD} (?:-b|--body)){GAP}(?!-method){OPERAND}",
        cues=("openssl p", "vault login", "rabbitmqctl", "mysqladmin", "redis-cli", "secret set"),
    ),
    "operand after a share": Pattern(
        rf"\b(?:smbclient{GAP}//\S{{1,200}}|net use [^\n|;&]{{1,200}}/user:\S{{1,100}})"
        rf"{GAP}(?!/){OPERAND}",
        cues=("smbclient //", "net use "),
    ),
    "PowerShell's secure string": Pattern(
        rf"(?i:ConvertTo-SecureString(?:{GAP}-(?:String|AsPlainText|Force)){{0,3}}){GAP}{OPERAND}",
        cues=("convertto-securestring",),
    ),
    "echo into a password prompt": Pattern(
        rf"""\b(?:echo|printf)(?:{GAP}(?:-[neE]{{1,2}}|["']?%s(?:\\n)?["']?)){{0,2}}{GAP}"""
        r"""(?P<secret>"[^"\n]{1,300}"|'[^'\n]{1,300}'|[^\s|]{1,300})"""
        rf"{BLANK}\|[^\n|;&]{{0,200}}?(?:\bsudo(?: -\w{{1,3}}(?: \w{{1,30}})?){{0,3}} -\w{{0,3}}S"
        r"|sudo --stdin|passwd\b|-password-stdin|--with-token"
        r"|--passphrase-fd|\bkinit)",
        cues=("sudo -", "passwd", "password-stdin", "with-token", "passphrase-fd", "kinit"),
        marks=("|",),
    ),
    "here-string into a password prompt": Pattern(
        r"(?:\bsudo -\w{0,3}S|passwd\b|-password-stdin|--with-token)"
        rf"[^\n|;&<]{{0,200}}<<<{BLANK}{VALUE}",
        cues=("sudo -", "passwd", "password-stdin", "with-token"),
        marks=("<<<",),
    ),
    # Secrets that show what they are.
    "private key": Pattern(
        r"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?=[\s\\rn]{0,20}[\w+/:-]{8})"
        r"(?P<secret>(?:[\w\s+/=:,.\\]|-(?!----)){1,20000})",
        cues=("private key-----", "private key block-----"),
    ),
    "well-known prefix": Pattern(
        r"(?<![A-Za-z0-9])(?P<secret>(?:gh[pousr]_|github_pat_|gl(?:pat|ptt|rt|dt)-|xox[a-z]-|xapp-"
        r"|sk-(?:ant|proj|live|test|or)-|[srp]k_(?:live|test)_|whsec_|AIza|ya29\.|GOCSPX-|pypi-Ag"
        r"|do[por]_v1_|shp(?:at|ss|ca)_|dckr_pat_|lin_api_|sntry[su]_|hv[sb]\.|AGE-SECRET-KEY-)"
        r"[\w-]{10,4000}|(?:sk[-_]|hf_|npm_|gsk_|xai-|r8_|sbp_|glsa_)[A-Za-z0-9]{16}[\w-]{0,4000}"
        r"|A[KS]IA[A-Z0-9]{16}|SG\.[\w-]{16,40}\.[\w-]{16,80}|eyJ[\w-]{10}[\w.-]{0,8000})",
        cues=tuple(
            f" {prefix}"
            for prefix in """
            ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glptt- glrt- gldt- xox xapp- sk- sk_ rk_ pk_
            whsec_ aiza ya29. gocspx- pypi-ag dop_v1 doo_v1 dor_v1 shpat_ shpss_ shpca_ dckr_pat_
            lin_api_ sntry hvs. hvb. age-secret hf_ npm_ gsk_ xai- r8_ sbp_ glsa_ akia asia sg. eyj
            """.split()
        ),
    ),
    "random string": Pattern(
        r"(?<![\w-])(?P<secret>[\w-]{20,4000})",
        accepts=secret_values.is_random,
    ),
    "random base64": Pattern(
        r"(?<![\w+/-])(?P<secret>[A-Za-z0-9+/]{20,4000}={0,2})(?![\w-]|\.\w)",
        accepts=secret_values.is_random_base64,
    ),
    "hexadecimal key": Pattern(
        r"(?<![A-Za-z0-9])(?P<secret>(?:0x)?[0-9a-fA-F]{32,4000})(?![A-Za-z0-9])",
        accepts=secret_values.is_hex_key,
    ),
}


_WITHOUT_CUES = [pattern for pattern in PATTERNS.values() if not pattern.cues]
_BY_CUE: dict[str, list[Pattern]] = {}
for _pattern in PATTERNS.values():
    for _cue in _pattern.cues:
        _BY_CUE.setdefault(_cue, []).append(_pattern)
_CUES = Cues(_BY_CUE)


def excerpt(text: str, most: int) -> str:
    """A short, masked, one-line form of a text: the only form in which text is stored."""
    if len(text) <= most + READ_AHEAD:
        return clip(mask(text), most)
    kept = without_escapes(text[: most + READ_AHEAD])
    # The cut may fall inside a secret, which is known as one only by what follows it.
    searched = without_escapes(text[: most + 2 * READ_AHEAD])
    spans = [(start, end) for start, end in _secret_spans(searched) if start < len(kept)]
    return clip(_masked(kept, spans), most)


def mask(text: str) -> str:
    text = without_escapes(text)
    return _masked(text, _secret_spans(text))


def passwords_in(text: str) -> list[str]:
    """The secrets in it that could not be taken for any other word, wherever they come again."""
    found = [text[start:end].strip("\"'`") for start, end in _spans_by_pattern(text)]
    if not found:
        return []
    return list(filter(is_like_a_password, found))


def without_env_values(text: str) -> str:
    """For a text whose parts were masked earlier, perhaps before such a file had the value."""
    return _masked(text, sorted(env_files.spans_in(text)))


def mask_again(kept: Record | list[Any]) -> None:
    """A value may have been put into `.env` since it was seen. Our own names for things stay."""
    if env_files.have_values():
        _masked_again(kept)


def _masked_again(kept: Any) -> Any:
    if isinstance(kept, str):
        return without_env_values(kept) if " " in kept or env_files.is_a_value(kept) else kept
    if isinstance(kept, Record):
        _masked_again(vars(kept))
    elif isinstance(kept, dict):
        kept.update({name: _masked_again(each) for name, each in kept.items()})
    elif isinstance(kept, list) and kept and not isinstance(kept[0], int):
        kept[:] = map(_masked_again, kept)
    return kept


def without_those_of(command: str, output: str) -> str:
    """An error may repeat a password from its command, with nothing to show what it is."""
    command = without_escapes(command)
    found = set()
    for start, end in _spans_by_pattern(command):
        secret = command[start:end]
        found.update([secret, *_without_punctuation(secret).split()])
    for secret in sorted(found, key=len, reverse=True):
        if len(secret) >= SHORTEST_ECHO and secret not in MASK:
            output = output.replace(secret, MASK)
    return output


def _secret_spans(text: str) -> list[Span]:
    return sorted(
        [*_spans_by_pattern(text), *env_files.spans_in(text), *_spans_by_fingerprint(text)]
    )


@lru_cache(maxsize=64)  # a command is searched twice, and a path at each call that names it
def _spans_by_pattern(text: str) -> list[Span]:
    patterns = _cued_by(text)
    if secret_values.has_random_run(text):
        patterns.update(_WITHOUT_CUES)
    return sorted(span for pattern in patterns for span in pattern.spans(text))


def _cued_by(text: str) -> set[Pattern]:
    lower = text.lower().replace(GO_TEST_VERDICT, "")
    cue_text = f"{lower}\n {_without_punctuation(lower)} "
    cues = filter(cue_text.__contains__, _CUES.likely_in(lower))
    return {pattern for cue in cues for pattern in _BY_CUE[cue] if pattern.is_marked(cue_text)}


def _without_punctuation(text: str) -> str:
    """Bytes translate many times faster than text that is not all ASCII."""
    spaced = text.encode("utf-8", "surrogatepass").translate(_PUNCTUATION_TO_SPACES)
    return spaced.decode("utf-8", "surrogatepass")


def _masked(text: str, spans: list[Span]) -> str:
    """Spans that overlap share one mask."""
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        if start > done or not pieces:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
