"""The secrets of one conversation, so that a value which is hidden in one place is hidden in all."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote, quote_plus

import msgspec

from treeaccept.text.pattern import lazy

from .credentials import find_credentials
from .masking import is_hidden_whole, mask_credential, mask_scalar, walk
from .names import Kind, kind_of
from .personal import find_personal
from .tags import TAG, Span, tag, with_tags
from .words import is_ordinary_word

_SHORTEST = 3  # hiding every "1" or "no" would give the value away, and spoil the text
_LONG = 8  # so long a value is no part of another word by chance
_SCHEME = lazy(r"(?i)^(?:bearer|basic|token) +")
_ADDRESS_LINE = lazy(r"[^\s,](?:[^,\n]|, ?(?=\d+\w?(?:,|$)))*")  # "Lipova, 5" is one
_DIGIT_RUN = lazy(r"(?<![\w.,])(?:\+|\((?=\d+\)))?\d(?:[ ().\xa0\u2011–-]{0,2}\d)*+")
_JOINED_BEFORE = lazy(r"(?<=[^\W_])(?<!\\[nrt])|(?<=\d[.,:/-])(?=\d)")
_JOINED_AFTER = lazy(r"[^\W_]|(?<=\d)[.,:/-]\d")


class KnownSecrets:
    """What stands under a sensitive name anywhere in some JSON values, or is called a secret in a text."""

    def __init__(self, *recorded: Any) -> None:
        self._secrets: dict[str, str] = {}  # a spelling in lower case, and its tag
        self._numbers: dict[str, str] = {}  # the last digits of a number that may be spaced in any way, and its tag
        self.learn(*recorded)

    def learn(self, *recorded: Any) -> None:
        walk(recorded, "", self._learn)

    def mask_value(self, value: Any, name: str | None = None) -> Any:
        """Like `privacy.mask_value`, and the known secrets are hidden too."""
        return walk(value, kind_of(name), self._mask_scalar)

    def mask_credentials(self, value: Any) -> Any:
        """Like `privacy.mask_credentials`, and the known secrets are hidden too; personal data stays."""

        def hide(scalar: Any, kind: Kind) -> Any:
            text = str(scalar)
            spans = [span for span in self._find(text) if span.tag.startswith("[secret") and kind != "secret"]
            return with_tags(text, [*spans, *find_credentials(text)]) if spans else mask_credential(scalar, kind)

        return walk(value, "", hide if self._secrets else mask_credential)

    def _learn(self, value: Any, kind: Kind) -> Any:
        if is_hidden_whole(value, kind):
            self._add(str(value), kind)
            for line in _ADDRESS_LINE.findall(value) if kind == "address" else ():  # talk mostly has the street alone
                if is_hidden_whole(line, kind):
                    self._add(line, kind)
        elif isinstance(value, str):
            for span in find_credentials(value):
                self._add(value[span.start : span.end], "secret")
            if value.startswith(("{", "[")):
                with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
                    walk(msgspec.json.decode(value), "", self._learn)
        return value

    def _add(self, value: str, kind: Kind) -> None:
        bare = _SCHEME.sub("", value).strip()
        if len(bare) < _SHORTEST or TAG.search(bare) or (not bare.isdigit() and is_ordinary_word(bare)):
            return
        hidden = tag(kind, value)
        if kind == "phone" or bare.isdigit():
            self._numbers[_last_digits(bare)] = hidden
        escaped = msgspec.json.encode(bare.encode(errors="replace").decode()).decode()[1:-1]
        for spelling in (bare, escaped, quote(bare, safe="", errors="replace"), quote_plus(bare, errors="replace")):
            self._secrets.setdefault(_lower(spelling), hidden)

    def _mask_scalar(self, value: Any, kind: Kind) -> Any:
        if not self._secrets or is_hidden_whole(value, kind):
            return mask_scalar(value, kind)
        text = str(value)
        if hidden := self._tag_of_whole(_lower(text)):
            return hidden
        if isinstance(value, str) and (spans := list(self._find(text))):
            # All at once, since a tag in the middle of a card number would leave the rest of it unrecognised.
            value = with_tags(text, [*spans, *find_credentials(text), *find_personal(text)])
        return mask_scalar(value, kind)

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


def _last_digits(number: str) -> str:
    """Nine digits tell a number, whatever prefix of a country or a trunk stands before them."""
    return re.sub(r"\D", "", number)[-9:]


def _lower(text: str) -> str:
    """In lower case, with every letter in its place."""
    return text.replace("İ", "i").lower()
