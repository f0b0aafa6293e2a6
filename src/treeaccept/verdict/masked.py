"""Recorded values as reports may show them: masked first, then cut to size."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

import msgspec

from treeaccept.checks.findings import Finding
from treeaccept.dialogue.observation import Dialogue
from treeaccept.dialogue.secrets import names_a_secret, secrets_in
from treeaccept.privacy import KnownSecrets, is_personal_name, mask
from treeaccept.text import iso_date
from treeaccept.text.printable import clip, one_line, printable, some_of

_PLACE = re.compile(r"\{(slot|expected|actual|detail)\}")
NO_SECRETS = KnownSecrets()  # for what comes from no conversation
_IS_UNMASKED = ContextVar("is_unmasked", default=False)


@contextmanager
def unmasked(wanted: bool) -> Iterator[None]:
    """Values stay as they were recorded. Nothing may be written to a file meanwhile."""
    before = _IS_UNMASKED.set(wanted)
    try:
        yield
    finally:
        _IS_UNMASKED.reset(before)
        _masked_note.cache_clear()


def _hidden(value: Any, slot: str | None, secrets: KnownSecrets) -> Any:
    return value if _IS_UNMASKED.get() else secrets.mask_value(value, slot)


def tree_value(value: Any, slot: str) -> str:
    """A value that the tree holds, on one line. A name there is no news to the reader."""
    return spelled(masked(value, None if is_personal_name(slot) else slot))


def masked(value: Any, slot: str | None = None, limit: int = 500, secrets: KnownSecrets = NO_SECRETS) -> Any:
    """For JSON. A tuple holds alternatives. `secrets` are those of the conversation that the value comes from."""
    if value is None:
        return None
    if isinstance(value, tuple):
        value = value[0] if len(value) == 1 else list(value)
    if not isinstance(value, str | int | None):  # a user's check may give any Python value
        value = msgspec.to_builtins(value, enc_hook=str, str_keys=True, order="deterministic")
    return _clipped(_hidden(value, slot, secrets), limit, depth=8)


def _clipped(value: Any, limit: int, depth: int) -> Any:
    if isinstance(value, dict | list) and not depth:
        return "…"
    if isinstance(value, dict):
        return {_clipped(key, 200, 0): _clipped(value[key], limit, depth - 1) for key in sorted(value)[:100]}
    if isinstance(value, list):
        return [_clipped(item, limit, depth - 1) for item in value[:50]] + ["…"] * (len(value) > 50)
    if isinstance(value, str):
        return iso_date(value) or clip(printable(value), limit)
    return value


def spelled(value: Any) -> str:
    """A masked value on one line."""
    if isinstance(value, list) and value:
        return some_of([spelled(item) for item in value], 6)
    if value is None or value in ("", []):
        return "nothing"
    return one_line(value if isinstance(value, str) else msgspec.json.encode(value).decode())


def shown_text(value: Any, limit: int = 500) -> str:
    return spelled(masked(value, limit=limit))


@lru_cache(maxsize=256)
def shown_path(path: str) -> str:
    """A log may be named after its user's address or phone number."""
    return mask(path)


def without_named_secrets(text: str, dialogue: Dialogue) -> str:
    """For a text that is kept apart from its conversation, to be masked later if it is shown."""
    if not dialogue.once(names_a_secret):
        return text
    hidden: str = dialogue.once(secrets_in).mask_value(text)
    return hidden


def message_of(finding: Finding, secrets: KnownSecrets = NO_SECRETS) -> str:
    def spell(place: re.Match[str]) -> str:
        value = getattr(finding, place[1])
        slot = finding.slot if place[1] in ("expected", "actual") else None
        choices = value if isinstance(value, tuple) else (value,)
        return clip(" or ".join(spelled(masked(choice, slot, secrets=secrets)) for choice in choices), 120)

    return _PLACE.sub(spell, _masked_note(finding.note, secrets))


@lru_cache(maxsize=32)
def _masked_note(note: str, secrets: KnownSecrets) -> str:
    """A user's check may have written recorded text into it."""
    return clip(one_line(_hidden(note, None, secrets)), 500)
