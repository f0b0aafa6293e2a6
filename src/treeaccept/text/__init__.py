"""What a text shows, mentions and states, and what counts as the same value."""

from .doc import Doc
from .folding import fold, spelling
from .layout import shown_values
from .opening import lead
from .search import mentions, shown
from .sorting import sort_keys
from .stance import gives, says
from .values import among, is_date, iso_date, keeps, same
from .visible import visible_text

__all__ = [
    "Doc",
    "among",
    "fold",
    "gives",
    "is_date",
    "iso_date",
    "keeps",
    "lead",
    "mentions",
    "same",
    "says",
    "shown",
    "shown_values",
    "sort_keys",
    "spelling",
    "visible_text",
]
