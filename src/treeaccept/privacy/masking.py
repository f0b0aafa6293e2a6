"""Hiding credentials, addresses, phone numbers and card numbers behind tags such as `[email 3fa2]`."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import quote, quote_plus

import msgspec

from treeaccept.text.folding import CAPITAL
from treeaccept.text.pattern import lazy

from .credentials import find_credentials
from .key_names import Kind, is_listed, is_ordinary_word, kind_of, with_words
from .people import People
from .personal import find_cards, find_personal, is_card
from .tags import TAG, Span, tag, with_tags

_PASSES = 4  # a tag may lay bare the edge of a value that was glued to the hidden one
_COLOUR = lazy(r"(?:\x1b\[|\x9b|\\(?:x1b|u001[bB]|033)\[)[\d;?]{0,40}[A-Za-z]")

_SHORTEST = 3  # hiding every "1" or "no" would give the value away, and spoil the text
_LONG = 8  # so long a value is no part of another word by chance
_SCHEME = lazy(r"(?i)^(?:bearer|basic|token) +")
_ADDRESS_LINE = lazy(r"[^\s,](?:[^,\n]|, ?(?=\d+\w?(?:,|$)))*")  # "Lipova, 5" is one
_DIGIT_RUN = lazy(r"(?<![\w.,])(?:\+|\((?=\d+\)))?\d(?:[ ().\xa0\u2011–-]{0,2}\d)*+")
_JOINED_BEFORE = lazy(r"(?<=[^\W_])(?<!\\[nrt])|(?<=\d[.,:/-])(?=\d)")
_JOINED_AFTER = lazy(r"[^\W_]|(?<=\d)[.,:/-]\d")

_PERSONAL = ("name", "birth", "id", "person")
_NAME_PART = lazy(r"(?i)first|last|middle|given|family|full")
_A_NAME = lazy(r"[^\W\d_]++(?:[ .,'’-]{1,2}[^\W\d_]++){0,6}\.?")
_LABELLED = with_words(  # `dob: 1990-04-05`, `'first_name': 'Mia'`, an element, "my passport number is …"
    r"""(?<![\w-])(?P<name>[\w-]++(?: <of>)?(?: (?!<is> )\w++)?)"""
    r"""(?:\\*+["'])?(?:\**+[:=>]\**+| ?:| <is>) ?(?:\\*+["'])?"""
    rf"""(?=(?P<value>(?:(?:{CAPITAL}|\d)[\w/.-]*+(?:,? (?=\d)| (?={CAPITAL}))?){{1,8}}))"""
)
_LABEL_HINT = with_words("<personal_stems>")  # searched in lower case
_REMEMBERED = 20_000  # characters. Keys, common values and the system prompt come again in every conversation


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
    return _walk(value, kind_of(name), _mask_scalar)


def mask_credentials(value: Any) -> Any:
    """A JSON value without its credentials; personal data stays."""
    return _walk(value, "", _mask_credential)


def _walk(value: Any, kind: Kind, hide: Callable[[Any, Kind], Any]) -> Any:
    """A copy of a JSON value in which `hide` has had each key, text and number, and what its name says that it is."""
    if isinstance(value, dict):
        return {hide(key, ""): _walk(item, _kind_inside(kind, key, value), hide) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_walk(item, kind, hide) for item in value]
    return value if value is None or value == "" or isinstance(value, bool) else hide(value, kind)


def _kind_inside(outer: Kind, key: object, record: dict[Any, Any]) -> Kind:
    """The parts of a secret or of an address are such too, unless their own names say otherwise."""
    own = kind_of(key)
    if key in ("value", "Value", "text"):  # {"name": "DB_PASSWORD", "value": …}
        labels = (record.get(label) for label in ("name", "Name", "key", "Key", "field", "label", "selector"))
        own = next((kind_of(label) for label in labels if isinstance(label, str) and kind_of(label)), own)
    elif key == "result" and isinstance(record.get("name"), str) and isinstance(record[key], dict | list):
        own = "person" if kind_of(record["name"]) == "person" else own  # of a tool such as get_user_details
    elif key == "user" and isinstance(record[key], str):  # what the user said
        own = ""
    elif _is_persons_name(key, outer, record):
        own = "name"
    return outer if outer in ("secret", "address") and own in ("", "address") else own


def _is_persons_name(key: object, outer: Kind, record: dict[Any, Any]) -> bool:
    """Whether the key is a part of a name, or the `name` of a person and not of a product, a hotel or a tool."""
    if not is_listed(key, "name"):
        return outer == "name" and bool(_NAME_PART.fullmatch(str(key)))
    name = record.get("name")
    if isinstance(name, dict) and {"first", "last", "given"} & name.keys():
        return True
    return outer in ("person", "name") or any(kind_of(one) == "birth" or is_listed(one, "name_part") for one in record)


def _tag(kind: Kind, value: Any) -> str:
    return tag("name" if kind == "person" else kind, str(value))


def _is_hidden_whole(value: Any, kind: Kind) -> bool:
    """Under the name `phone`, "Pixel 8" is no phone number. Under `address`, a city or an IP address is no street."""
    if kind in ("name", "person"):
        text = str(value).strip()
        return bool(_A_NAME.fullmatch(text)) and (kind == "name" or (" " in text and text.istitle()))
    if kind in ("birth", "id"):
        return sum(map(str.isdigit, TAG.sub("", str(value)))) >= 4
    if kind == "address":
        line = TAG.sub("", str(value)).strip()
        return " " in line and any(map(str.isdigit, line)) and any(map(str.isalpha, line))
    return kind == "secret" or (kind == "phone" and sum(map(str.isdigit, TAG.sub("", str(value)))) >= 5)


def _mask_credential(value: Any, kind: Kind) -> Any:
    if kind == "secret":
        return value if TAG.fullmatch(str(value)) else tag("secret", str(value))
    return _hide(find_credentials, value) if isinstance(value, str) else value


def _mask_scalar(value: Any, kind: Kind) -> Any:
    if _is_hidden_whole(value, kind) and not (kind == "id" and mask(str(value)).startswith("[card")):
        return value if TAG.fullmatch(str(value)) else _tag(kind, value)
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, int | float) and 1e13 < value < 1e19 and value % 1 == 0 and is_card(str(int(value))):
        return tag("card", str(int(value)))
    return value


class KnownSecrets:
    """What stands under a sensitive name anywhere in some JSON values, or is called a secret in a text.

    They are gathered for one conversation, so that a value which is hidden in one place is hidden in all.
    """

    def __init__(self, *recorded: Any, public: Iterable[Any] = ()) -> None:
        """`public` are values that the tree holds. Whoever reads a report can read those names and numbers there."""
        self._secrets: dict[str, str] = {}  # a spelling in lower case, and its tag
        self._numbers: dict[str, str] = {}  # the last digits of a number that may be spaced in any way, and its tag
        self._people = People()
        self._public = {str(value).lower() for value in public}
        self.learn(*recorded)

    def learn(self, *recorded: Any) -> None:
        _walk(recorded, "", self._learn)

    def mask_value(self, value: Any, name: str | None = None) -> Any:
        """Like `privacy.mask_value`, and the known secrets are hidden too."""
        return _walk(value, kind_of(name), self._mask_known)

    def mask_credentials(self, value: Any) -> Any:
        """Like `privacy.mask_credentials`, and the known secrets are hidden too; personal data stays."""

        def hide(scalar: Any, kind: Kind) -> Any:
            text = str(scalar)
            spans = [span for span in self._find(text) if span.tag.startswith("[secret") and kind != "secret"]
            return with_tags(text, [*spans, *find_credentials(text)]) if spans else _mask_credential(scalar, kind)

        return _walk(value, "", hide if self._secrets else _mask_credential)

    def _learn(self, value: Any, kind: Kind) -> Any:
        if kind and _is_hidden_whole(value, kind):
            self._add_named(str(value), kind)
        elif isinstance(value, str):
            for found, found_kind in (_told_in if len(value) <= _REMEMBERED else _told_in.__wrapped__)(value):
                if found_kind == "card":
                    self._people.add_code(found, found_kind)
                else:
                    self._add_named(found, found_kind)
            if (inner := _json_in(value)) is not None:
                with suppress(RecursionError):
                    _walk(inner, "", self._learn)
        return value

    def _add_named(self, value: str, kind: str) -> None:
        if kind in _PERSONAL:
            self._add_personal(value, kind)
            return
        self._add(value, kind)
        for line in _ADDRESS_LINE.findall(value) if kind == "address" else ():  # talk mostly has the street alone
            if _is_hidden_whole(line, "address"):
                self._add(line, kind)

    def _add_personal(self, value: str, kind: str) -> None:
        if value.lower() in self._public:
            return
        if kind in ("name", "person"):
            self._people.add_name(value)
            if " " in value.strip():  # whole, it has one tag wherever it stands
                self._secrets.setdefault(_lower(value.strip()), tag("name", value))
            return
        if kind == "birth":
            self._people.add_birth(value)
        self._add(value, "card" if is_card(re.sub(r"\D", "", value)) else kind)

    def _add(self, value: str, kind: str) -> None:
        bare = _SCHEME.sub("", value).strip()
        if len(bare) < _SHORTEST or TAG.search(bare) or (not bare.isdigit() and is_ordinary_word(bare)):
            return
        hidden = tag(kind, value)
        if kind not in ("address", "birth"):
            self._people.add_code(value, kind)
        if kind == "phone" or bare.isdigit():
            self._numbers[_last_digits(bare)] = hidden
        escaped = msgspec.json.encode(bare.encode(errors="replace").decode()).decode()[1:-1]
        for spelling in (bare, escaped, quote(bare, safe="", errors="replace"), quote_plus(bare, errors="replace")):
            self._secrets.setdefault(_lower(spelling), hidden)

    def _mask_known(self, value: Any, kind: Kind) -> Any:
        if kind in _PERSONAL and str(value).lower() in self._public:
            kind = ""
        if not (self._secrets or self._people) or _is_hidden_whole(value, kind):
            return _mask_scalar(value, kind)
        text = str(value)
        if hidden := self._tag_of_whole(_lower(text)):
            return hidden
        if isinstance(value, str) and (spans := [*self._find(text), *self._people.find(text)]):
            # All at once, since a tag in the middle of a card number would leave the rest of it unrecognised.
            value = with_tags(text, [*spans, *find_credentials(text), *find_personal(text)])
        return _mask_scalar(value, kind)

    def _tag_of_whole(self, text: str) -> str | None:
        """A finding may quote one piece of a long key."""
        if len(text) >= _LONG and not text.isalpha() and text not in self._secrets:
            return next((hidden for secret, hidden in self._secrets.items() if text in secret), None)
        return self._secrets.get(text)

    def _find(self, text: str) -> Iterator[Span]:
        lower = _lower(text)
        for secret, hidden in self._secrets.items():
            at = lower.find(secret)
            while at >= 0:
                end = at + len(secret)
                is_long = len(secret) >= _LONG and not secret.isalpha() and not secret.isdigit()
                if is_long or not (_JOINED_BEFORE.match(lower, at) or _JOINED_AFTER.match(lower, end)):
                    yield Span(at, end, "secret", hidden)
                at = lower.find(secret, end)
        if self._numbers:
            for run in _DIGIT_RUN.finditer(text):
                hidden = self._numbers.get(_last_digits(run[0]), "")
                if hidden and ("." not in run[0] or hidden.startswith("[phone")):  # 48.21 is not the PIN 4821
                    yield Span(*run.span(), "secret", hidden)


@lru_cache(maxsize=1024)
def _told_in(text: str) -> tuple[tuple[str, str], ...]:
    """The values that a text itself shows to be sensitive, each with its kind."""
    told = [(text[span.start : span.end], span.kind) for span in (*find_credentials(text), *find_cards(text))]
    if _LABEL_HINT.search(text.lower()) and _json_in(text) is None:
        for found in _LABELLED.finditer(text):
            kind, value = kind_of(found["name"]), found["value"].rstrip(". ")
            if kind in ("name", "birth", "id") and _is_hidden_whole(value, kind):
                told.append((value, kind))
    return tuple(told)


def _json_in(text: str) -> Any:
    """The object or the list that the text spells, or None."""
    if text.startswith(("{", "[")):
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            return msgspec.json.decode(text)
    return None


def with_placeholders(value: Any, name: str | None = None, secrets: KnownSecrets | None = None) -> Any:
    """A JSON value with `<fill in: email>` and the like for personal data; a tree that holds one does not load.

    `name` is the value's slot, and `secrets` are those of its conversation.
    """
    return _untagged((secrets or KnownSecrets()).mask_value(value, name))


def _untagged(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _untagged(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_untagged(item) for item in value]
    if isinstance(value, str):
        return TAG.sub(lambda tag: tag[0] if tag[1] == "secret" else f"<fill in: {tag[1]}>", value)
    return value


def _last_digits(number: str) -> str:
    """Nine digits tell a number, whatever prefix of a country or a trunk stands before them."""
    return re.sub(r"\D", "", number)[-9:]


def _lower(text: str) -> str:
    """In lower case, with every letter in its place."""
    return text.replace("İ", "i").lower()
