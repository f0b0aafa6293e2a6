"""The faults that can be switched on. Each breaks one node or one edge of the shipped trees."""

from enum import StrEnum


class Fault(StrEnum):
    LOST_DATE = "lost_date"  # a casual question about the supplier drops the date
    LOST_SAME_DATE = "lost_same_date"  # "on that date" drops the very date that it points to
    IGNORED_SELECTION = "ignored_selection"  # the sale trace does not read the item selected in the UI
    FORGOTTEN_ITEM = "forgotten_item"  # a pronoun no longer finds the item
    WRONG_ACTION = "wrong_action"  # "its documents" lists the supplier's documents, not the item's
    REPEATED_LOOKUP = "repeated_lookup"  # provenance is looked up again rather than reused
    BUYER_AS_SUPPLIER = "buyer_as_supplier"  # the last buyer is shown as the supplier
    RAW_MOVEMENTS = "raw_movements"  # aging lists movements instead of the lots that are left
    INVERTED_ORDER = "inverted_order"  # purchase documents come oldest first
    BURIED_ANSWER = "buried_answer"  # the supplier is named last
    RAW_DUMP = "raw_dump"  # the sale trace is shown as JSON
