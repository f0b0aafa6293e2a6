"""What counts as the same value, as a mention, and as an answer's lead."""

from .folding import fold, spelling
from .labelled import shown_values
from .leading import lead
from .mentioning import mentions
from .sorting import sort_keys
from .values import among, is_date, iso_date, same

__all__ = [
    "among",
    "fold",
    "is_date",
    "iso_date",
    "lead",
    "mentions",
    "same",
    "shown_values",
    "sort_keys",
    "spelling",
]
