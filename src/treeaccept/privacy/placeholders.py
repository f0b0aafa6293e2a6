"""What a drafted file holds in place of personal data."""

from typing import Any

from .masking import KnownSecrets
from .tags import TAG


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
