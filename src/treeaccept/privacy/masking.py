"""Hiding credentials, e-mail addresses, phone numbers and card numbers behind tags such as `[email 3fa2]`."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from treeaccept.text.pattern import lazy

from .credentials import SECRET_NAME, hide_credentials
from .personal import hide_personal, is_card
from .tags import TAG, tag

_PASSES = 4  # a tag may lay bare the edge of a value that was glued to the hidden one
_COLOUR = lazy(r"(?:\x1b\[|\x9b|\\(?:x1b|u001[bB]|033)\[)[\d;?]{0,40}[A-Za-z]")
_SECRET_KEY = lazy(rf"(?:{SECRET_NAME}|credentials?|cvv|cvc|^pass)s?(?<!tokens)$")
_PHONE_KEY = lazy(r"(?:phone|телефона?|(?<![a-zа-я])(?:tel|mobile|cell|fax|msisdn|тел))[ _-]?(?:number|num|no)?s?$")


def mask(text: str) -> str:
    """The text with all that is sensitive replaced by tags. Masking twice changes nothing more."""
    for _ in range(_PASSES):
        text, before = _uncoloured(hide_personal, _uncoloured(hide_credentials, text)), text
        if text == before:
            break
    return text


def _uncoloured(hide: Callable[[str], str], text: str) -> str:
    """A terminal's colour code ends in a letter, which would pass for the start of the value after it."""
    plain = _COLOUR.sub(" ", text) if "[" in text or "\x9b" in text else text
    hidden = hide(plain)
    return text if hidden == plain else hidden


def is_sensitive(text: str) -> bool:
    return mask(text) != text


def mask_value(value: Any, name: str | None = None) -> Any:
    """A JSON value masked throughout; whole, where `name` or its own key says that it is a secret or a phone."""
    return _walk(value, _kind(name), _mask_scalar)


def mask_credentials(value: Any) -> Any:
    """A JSON value without its credentials; personal data stays."""
    return _walk(value, "", _mask_credential)


def _walk(value: Any, kind: str, hide: Callable[[Any, str], Any]) -> Any:
    if isinstance(value, dict):
        inherited = kind if kind == "secret" else ""
        return {hide(key, ""): _walk(item, inherited or _kind(key), hide) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_walk(item, kind, hide) for item in value]
    return value if value is None or value == "" or isinstance(value, bool) else hide(value, kind)


@lru_cache(maxsize=4096)
def _kind(name: object) -> str:
    if not isinstance(name, str):
        return ""
    ending = name[-40:].lower()
    return "secret" if _SECRET_KEY.search(ending) else "phone" if _PHONE_KEY.search(ending) else ""


def _mask_credential(value: Any, kind: str) -> Any:
    if kind == "secret":
        return value if TAG.fullmatch(str(value)) else tag("secret", str(value))
    return _uncoloured(hide_credentials, value) if isinstance(value, str) else value


def _mask_scalar(value: Any, kind: str) -> Any:
    if kind == "secret":
        return _mask_credential(value, kind)
    if kind == "phone" and sum(map(str.isdigit, TAG.sub("", str(value)))) >= 5:
        return tag("phone", str(value))
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, int | float) and 1e13 < value < 1e19 and value % 1 == 0 and is_card(str(int(value))):
        return tag("card", str(int(value)))
    return value
