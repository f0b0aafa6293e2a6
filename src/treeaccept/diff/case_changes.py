"""Whether a case that changed asks for less."""

import json
from typing import Any

from treeaccept.text.matching import fits, left_over


def loosens_writes(before: list[str], after: list[str]) -> bool:
    """Unless each write is still asked for with all that it named, and no other is let through."""
    return any(left_over(list(map(_read, before)), list(map(_read, after)), fits))


def _read(write: str) -> Any:
    try:
        return json.loads(write)
    except (ValueError, RecursionError):
        return write
