"""What a text shows and mentions, and what counts as the same value."""

from .doc import Doc
from .folding import fold, spelling
from .search import mentions, shown
from .sorting import sort_keys
from .values import among, is_date, iso_date, keeps, same
from .visible import shown_values, visible_text

__all__ = [
    "Doc",
    "among",
    "fold",
    "is_date",
    "iso_date",
    "keeps",
    "mentions",
    "same",
    "shown",
    "shown_values",
    "sort_keys",
    "spelling",
    "visible_text",
]
