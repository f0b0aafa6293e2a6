"""What counts as the same value, as a mention, as an answer's lead, and as too sensitive to show."""

from .folding import fold, spelling
from .labelled import shown_values
from .leading import lead
from .masking import is_sensitive, mask, mask_credentials, mask_value
from .mentioning import mentions
from .sorting import sort_keys
from .values import is_date, iso_date, same

__all__ = [
    "fold",
    "is_date",
    "is_sensitive",
    "iso_date",
    "lead",
    "mask",
    "mask_credentials",
    "mask_value",
    "mentions",
    "same",
    "shown_values",
    "sort_keys",
    "spelling",
]
