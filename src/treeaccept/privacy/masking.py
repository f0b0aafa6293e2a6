"""Hiding credentials, addresses, phone numbers and card numbers behind tags such as `[email 3fa2]`."""

from collections.abc import Callable, Iterable
from typing import Any

from treeaccept.text.pattern import lazy

from .credentials import find_credentials
from .names import Kind, kind_of
from .personal import find_personal, is_card
from .tags import TAG, Span, tag, with_tags

_PASSES = 4  # a tag may lay bare the edge of a value that was glued to the hidden one
_COLOUR = lazy(r"(?:\x1b\[|\x9b|\\(?:x1b|u001[bB]|033)\[)[\d;?]{0,40}[A-Za-z]")


def mask(text: str) -> str:
    """The text with all that is sensitive replaced by tags. Masking twice changes nothing more."""
    for _ in range(_PASSES):
        text, before = _hide(find_personal, _hide(find_credentials, text)), text
        if text == before:
            break
    return text


def _hide(find: Callable[[str], Iterable[Span]], text: str) -> str:
    """A terminal's colour code ends in a letter, which would pass for the start of the value after it."""
    plain = _COLOUR.sub(" ", text) if "[" in text or "\x9b" in text else text
    spans = list(find(plain))
    return with_tags(plain, spans) if spans else text


def is_sensitive(text: str) -> bool:
    return mask(text) != text


def mask_value(value: Any, name: str | None = None) -> Any:
    """A JSON value masked throughout; whole, where `name` or its own key says that it is sensitive."""
    return walk(value, kind_of(name), mask_scalar)


def mask_credentials(value: Any) -> Any:
    """A JSON value without its credentials; personal data stays."""
    return walk(value, "", mask_credential)


def walk(value: Any, kind: Kind, hide: Callable[[Any, Kind], Any]) -> Any:
    """A copy of a JSON value in which `hide` has had each key, text and number, and what its name says that it is."""
    if isinstance(value, dict):
        return {hide(key, ""): walk(item, _kind_inside(kind, key), hide) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [walk(item, kind, hide) for item in value]
    return value if value is None or value == "" or isinstance(value, bool) else hide(value, kind)


def _kind_inside(outer: Kind, key: object) -> Kind:
    """The parts of a secret or of an address are such too, unless their own names say otherwise."""
    own = kind_of(key)
    return outer if outer in ("secret", "address") and own in ("", "address") else own


def is_hidden_whole(value: Any, kind: Kind) -> bool:
    """Under the name `phone`, "Pixel 8" is no phone number. Under `address`, a city or an IP address is no street."""
    if kind == "address":
        line = TAG.sub("", str(value)).strip()
        return " " in line and any(map(str.isdigit, line)) and any(map(str.isalpha, line))
    return kind == "secret" or (kind == "phone" and sum(map(str.isdigit, TAG.sub("", str(value)))) >= 5)


def mask_credential(value: Any, kind: Kind) -> Any:
    if kind == "secret":
        return value if TAG.fullmatch(str(value)) else tag("secret", str(value))
    return _hide(find_credentials, value) if isinstance(value, str) else value


def mask_scalar(value: Any, kind: Kind) -> Any:
    if is_hidden_whole(value, kind):
        return value if TAG.fullmatch(str(value)) else tag(kind, str(value))
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, int | float) and 1e13 < value < 1e19 and value % 1 == 0 and is_card(str(int(value))):
        return tag("card", str(int(value)))
    return value
