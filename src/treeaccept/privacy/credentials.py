"""Finding credentials in text. Each pattern starts only at the edge of a run, so that time stays linear."""

import re

from treeaccept.text.pattern import lazy

from .tags import TAG_SOURCE, tag

SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase|code)|pwd|secret|token|authorization|cookie|пароль|токен"
    r"|(?:api|access|secret|private|account|signing|subscription)[ _-]?key)"
)

_HINT = lazy(  # searched in lower case: most texts have none of these
    r"pass|pwd|secret|token|authorization|cookie|key|bearer|basic|://|eyj|sk-|k_live|k_test|whsec|akia|asia"
    r"|gh[pousr]_|github_pat|glpat|xox|xapp|aiza|ya29|gocspx|hf_|npm_|пароль|токен"
)
_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?s:.*?)(?:-----END [A-Z ]{0,50}-----|\Z)"
_KNOWN_KEYS = (
    r"eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*+",
    r"sk-(?=[a-z-]{0,80}[A-Z\d])[\w-]{16,}+",
    r"(?:[sr]k_(?:live|test)|whsec)_\w{10,}+",
    r"(?:AKIA|ASIA)[A-Z\d]{16}\b",
    r"(?:gh[pousr]|github_pat)_\w{20,}+",
    r"(?:glpat|GOCSPX)-[\w-]{16,}+",
    r"(?:xox[a-z]|xapp)-[\w-]{10,}+",
    r"AIza[\w-]{30,}+",
    r"ya29\.[\w.-]{20,}+",
    r"(?:hf|npm)_[A-Za-z\d]{30,}+",
)
_NOT_HIDDEN = rf"(?!(?:(?i:bearer|basic|token) )?{TAG_SOURCE})"
_KEY = lazy(rf"(?a)(?P<secret>{_PRIVATE_KEY}|(?:(?<![\w-])|(?<=\\n))(?:{'|'.join(_KNOWN_KEYS)}))")
_URL = lazy(
    rf"://(?:[^\s/:@]*+:{_NOT_HIDDEN}(?=[^\s/]*@)|hooks\.slack\.com/services/)(?P<secret>[^\s/]+(?=@)|[\w/]{{20,}}+)"
)
# A token is told from a word ("the bearer of", "basic information") by its length, or a digit or capital inside it.
_SCHEME = lazy(
    r"(?a)(?:\b|(?<=\\[nrt]))(?P<scheme>(?i:bearer|basic))(?:[:*]{0,3}[\s\xa0]++|%20)[\"'`*<]{0,2}"
    r"(?=[\w.~+/-][a-z.~+/-]*+[A-Z\d=_]|[\w-]{15})(?P<secret>[\w.~+/-]{6,}+=*+)"
)
_PAIR = lazy(
    rf"(?P<name>(?i:{SECRET_NAME}))(?:\\*+[\"'])?\**+(?P<sign>[ \t]*+(?:=>|[:=])\**+[ \t]*+| (?:is|—|-) )"
    rf"(?:(?P<quote>\\?[\"'`]){_NOT_HIDDEN}(?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\n])){{1,4096}}+)"
    rf"|{_NOT_HIDDEN}(?:(?i:bearer|basic|token) )?+(?P<bare>[^\s\"'`{{\[\\][^\s\"'`&\\]*+))"
)
_NO_SECRET = lazy(r"(?i:null|none|true|false|required|missing|invalid|expired|unknown|optional|\W*)")
_WORD = lazy(r"[^\W\d_][a-zа-яё-]*|\d{1,3}")
_MORE_WORDS = lazy(r",? [^\W\d_]+(?![\w:=])")
_BASE64 = lazy(r"(?=.*[a-z])(?=.+[A-Z].*[A-Z\d=])(?:[A-Za-z\d+/]{4})+(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?")


def hide_credentials(text: str) -> str:
    if not _HINT.search(text.lower()):
        return text
    text = _URL.sub(_hide_secret, _KEY.sub(_hide_secret, text))
    return _PAIR.sub(_hide_pair, _SCHEME.sub(_hide_token, text))


def _hide(match: re.Match[str], group: str, secret: str) -> str:
    start = match.start(group) - match.start()
    return match[0][:start] + tag("secret", secret) + match[0][start + len(secret) :]


def _hide_secret(match: re.Match[str]) -> str:
    return _hide(match, "secret", match["secret"])


def _hide_token(match: re.Match[str]) -> str:
    token = match["secret"].rstrip(".")
    if match["scheme"].lower() == "basic" and not _BASE64.fullmatch(token[:400]):
        return match[0]
    return _hide(match, "secret", token)


def _hide_pair(match: re.Match[str]) -> str:
    if match["quoted"]:
        return _hide(match, "quoted", match["quoted"])
    secret = match["bare"].rstrip(".,;)}]")
    if _NO_SECRET.fullmatch(secret) or (_WORD.fullmatch(secret) and _is_prose(match)):
        return match[0]
    return _hide(match, "bare", secret)


def _is_prose(pair: re.Match[str]) -> bool:
    """Whether a plain word is the sentence going on, as in "reset your password: click the link"."""
    if "=" in pair["sign"] or "_" in pair.string[max(0, pair.start() - 1) : pair.end("name")]:
        return False
    return ":" not in pair["sign"] or pair["bare"].endswith(".") or bool(_MORE_WORDS.match(pair.string, pair.end()))
