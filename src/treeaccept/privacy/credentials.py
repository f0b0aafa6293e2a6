"""Finding credentials in text. Each pattern starts only at the edge of a run, so that time stays linear."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from treeaccept.text.folding import SMALL
from treeaccept.text.pattern import lazy

from .key_names import is_ordinary_word, kind_of, with_words
from .tags import TAG, Span

_SHORT = 200  # characters
_HINT = with_words(  # searched in lower case: most texts have none of these
    r"pass|pw|secret|token|auth|cookie|key|bearer|basic|credential|jwt|pin|otp|mfa|2fa|cv[vc]|ssn|code|phrase|answer"
    r"|mnemonic|sig|sess|://| -[up]| --|eyj|akia|asia|aiza|aqvn|ya29|sg\.|:aa|xox|xapp|sk-|k_live|k_test"
    r"|_[\w-]{16}|-[\w-]{16}|<password>|<token>|<pin>|<code>"
)
_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?s:.*?)(?:-----END [A-Z ]{0,50}-----|\Z)"
_KNOWN_KEYS = (
    r"eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*+",
    r"(?:sk|xai|pplx|tvly|nvapi|pypi)-(?=[a-z-]{0,80}[A-Z\d])[\w-]{16,}+",
    r"(?:[sr]k_(?:live|test)|whsec)_\w{10,}+",
    r"(?:AKIA|ASIA)[A-Z\d]{16}\b",
    r"(?:gh[pousr]|github_pat|g?sk|pcsk|r8|do[opr]_v1|shp(?:at|ss|ca)|sbp|lsv2|lin_api|ntn)_\w{20,}+",
    r"(?:glpat|GOCSPX)-[\w-]{16,}+",
    r"(?:xox[a-z]|xapp)-[\w-]{10,}+",
    r"(?:AIza|AQVN)[\w-]{30,}+",
    r"(?:ya29|SG)\.[\w.-]{20,}+",
    r"(?:hf|npm)_[A-Za-z\d]{30,}+",
    r"(?:bot)?\d{8,10}:AA[\w-]{30,}+",  # Telegram
    # Any vendor's: a short prefix, then more random letters of both cases and digits than an id has.
    r"[a-z]{2,8}[_-](?=[A-Z\d]{0,40}[a-z])(?=[a-z\d]{0,40}[A-Z])(?=[A-Za-z]{0,40}\d)[A-Za-z\d]{32,}+",
)
# In each of these, the group `secret` is one for certain.
_CERTAIN = (
    lazy(rf"(?a)(?P<secret>{_PRIVATE_KEY}|(?:(?<![\w-])|(?<=\\n))(?:{'|'.join(_KNOWN_KEYS)}))"),
    lazy(r"://[^\s/:@]*+:(?P<secret>[^\s/]+)@"),
    lazy(r"://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,}+)"),
    lazy(
        r"(?i)[?&;](?:key|sig|(?:[a-z-]{0,20}-)?signature|j?session_?id|code(?==[\w%./-]{16}))"
        r"=(?P<secret>[\w%+/=~-]++(?:\.[\w%+/=~-]++)*+)"
    ),
    lazy(r"(?<!\S)(?:-[uU] ?|--(?:proxy-)?user[ =]|--auth[ =])[\"']?(?!\d+:\d)[\w.@+-]*+:(?!//)(?P<secret>[^\s\"']++)"),
    lazy(r"\b(?:(?:mysql\w{0,5}|mariadb) [^\n]{0,200}?(?<= )-p|sshpass -p ?)[\"']?(?P<secret>[^\s\"']++)"),
    with_words(
        r"(?i)\b(?:(?P<card>cv[vc]2?|security code)|<pin>|t?otp|2fa|mfa|<one_time_code>)"
        r"(?:[ -]?(?:<code>|number))?(?: (?:<is>|<to>))?[ :=#*\"'`—–-]{1,6}"
        r"(?P<secret>\d{3}[ -]\d{3}|\d{4,8}|(?(card)\d{3}|(?!)))(?![\w-]|[.,:/]\d)"
    ),
)
# A token is told from a word ("the bearer of", "basic information") by its length, or a digit or capital inside it.
_SCHEME = lazy(
    r"(?a)(?:\b|(?<=\\[nrt]))(?P<scheme>(?i:bearer|basic))(?:[:*]{0,3}[\s\xa0]++|%20)[\"'`*<]{0,2}"
    r"(?=[\w.~+/-][a-z.~+/-]*+[A-Z\d=_]|[\w-]{15})(?P<secret>[\w.~+/-]{6,}+=*+)"
)
_BASE64 = lazy(r"(?=.*[a-z])(?=.+[A-Z].*[A-Z\d=])(?:[A-Za-z\d+/]{4})+(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?")
_NAME = with_words(
    r"(?<![\w-])(?P<name>(?i:<password>)(?![\w-])|[\w-]++(?: (?i:key)\b)?+)(?:\\*+[\"'])?\**+"
    r"(?P<sign>[ \t]*+(?:=>|[:=])\**+[ \t]*+|(?: <for> [^\n.,:=]{1,40}?)? (?:<is>|—|-) "
    r"| <to> | )"
)
_VALUE = lazy(
    r"\**+(?:(?P<quote>\\?[\"'`])(?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\n])){1,4096}+)|[«“](?P<cited>[^»”\n]{1,200}+)"
    r"|(?:(?i:bearer|basic|token) )?+(?P<bare>[^\s\"'`{\[\\][^\s\"'`&\\]*+))"
)
# A name and its value that stand apart: in a subscript, a pair of fields, an element or a call's arguments.
_QUOTE = r"""\\*+["']"""
_QUOTED = rf"{_QUOTE}(?P<secret>[^\n]{{1,4096}}?){_QUOTE}"
_LABEL = rf"\b(?i:name|key|field|label|id|selector)(?:{_QUOTE})? ?[:=] ?(?:{_QUOTE})?#?(?P<name>[\w.-]++)(?:{_QUOTE})?"
_THEN_VALUE = rf"(?:[\s,]|\\n){{1,40}}+(?:{_QUOTE})?(?i:value|text)(?:{_QUOTE})? ?[:=] ?"
_APART = (
    lazy(rf"\[{_QUOTE}(?P<name>[\w.-]++){_QUOTE}\] ?= ?{_QUOTED}"),
    lazy(rf"\b(?i:define|set\w{{0,30}}|put\w{{0,10}}|fill|type)\( ?{_QUOTE}#?(?P<name>[\w.-]++){_QUOTE}, ?{_QUOTED}"),
    lazy(rf"{_LABEL}{_THEN_VALUE}{_QUOTED}"),
    lazy(rf"""{_LABEL}{_THEN_VALUE}(?P<secret>[^\s"'\\,)}}\[]++)"""),
    lazy(r"<(?:\w++:)?(?P<name>[\w-]++)(?: [^<>]{0,200}+)?>\s*+(?P<secret>[^<]{1,4096}?)\s*+</"),
)
_PASSWORD = with_words(r"(?i)<password>$|pwd?$")
_BEFORE_A_NEW_VALUE = with_words("<to>?")
_ALSO_A_WORD = with_words(r"(?i)<pin>|pass|auth|oauth|bearer|credentials?|mnemonic|t?otp|mfa|2fa|jwt|cv[vc]")
_NO_SECRET = lazy(r"(?i:null|none|true|false|required|missing|invalid|expired|unknown|optional|\W*)")
_WORD = lazy(rf"[^\W\d_](?:{SMALL}|-)*|\d{{1,3}}")
_RANDOM = lazy(rf"(?=.*[^\W\d_])(?=.*\d)(?!\d+-{SMALL}+$).{{6,}}")
_MORE_WORDS = lazy(r",? [^\W\d_]+(?![\w:=])")


def find_credentials(text: str) -> Iterable[Span]:
    """Where the credentials of a text stand. The spans may overlap."""
    return _remembered(text) if len(text) <= _SHORT else _credentials(text)


@lru_cache(maxsize=4096)
def _remembered(text: str) -> tuple[Span, ...]:
    """Keys and short values come again in every turn."""
    return tuple(_credentials(text))


def _credentials(text: str) -> Iterator[Span]:
    if not _HINT.search(text.lower()):
        return
    for pattern in _CERTAIN:
        for match in pattern.finditer(text):
            yield Span(*match.span("secret"), "secret")
    for match in _SCHEME.finditer(text):
        token = match["secret"].rstrip(".")
        if match["scheme"].lower() != "basic" or _BASE64.fullmatch(token[:400]):
            yield Span(match.start("secret"), match.start("secret") + len(token), "secret")
    yield from _named_secrets(text)
    for pattern in _APART:
        for match in pattern.finditer(text):
            if kind_of(match["name"]) == "secret" and not TAG.search(match["secret"]):
                yield Span(*match.span("secret"), "secret")


def _named_secrets(text: str) -> Iterator[Span]:
    """Values that follow a secret's name: `api_key=…`, `--token …`, "my password is …"."""
    at = 0
    while named := _NAME.search(text, at):
        at = named.end("name")
        value = _VALUE.match(text, named.end()) if kind_of(named["name"]) == "secret" else None
        if not value:
            continue
        group = "bare" if value["bare"] else "quoted" if value["quoted"] else "cited"
        secret = value["bare"].rstrip(".,;)}]*?") if value["bare"] else value[group]
        if not TAG.search(secret) and _is_secret(named, secret, value):
            yield Span(value.start(group), value.start(group) + len(secret), "secret")
            at = value.end()


def _is_secret(named: re.Match[str], secret: str, value: re.Match[str]) -> bool:
    """Whether what follows a secret's name is its value, and not the sentence going on."""
    name, sign = named["name"], named["sign"].strip(" \t*")
    is_password = bool(_PASSWORD.search(name))
    if name.startswith("--") and not sign:
        return not secret.startswith(("-", "<", "$"))
    if _BEFORE_A_NEW_VALUE.fullmatch(sign):  # "password hunter2", "change my password to hunter2"
        is_foreign = not any(map(str.isascii, name)) and secret.isascii() and len(secret) > 3  # in another script
        is_quoted = not value["bare"] and " " not in secret
        return is_password and (is_foreign or is_quoted or bool(_RANDOM.fullmatch(secret)))
    if not value["bare"]:
        return True
    if _NO_SECRET.fullmatch(secret):
        return False
    if sign.startswith("=") or (sign == ":" and "_" in name):
        return True
    if _ALSO_A_WORD.fullmatch(name):  # "a day pass is $12", "auth: failed"
        return bool(_RANDOM.fullmatch(secret)) or (sign == ":" and secret.isdigit() and len(secret) > 2)
    if not _WORD.fullmatch(secret):
        return True
    if sign == ":" and _MORE_WORDS.match(value.string, value.end()):
        return False
    return (is_password and not is_ordinary_word(secret)) or (sign == ":" and not value["bare"].endswith("."))
