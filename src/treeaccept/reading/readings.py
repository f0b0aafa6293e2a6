"""What an interpreter says of some words."""

from typing import Generic, TypeVar

from msgspec import Struct

Meaning = TypeVar("Meaning")


class Reading(Struct, Generic[Meaning], frozen=True):
    value: Meaning  # where it is unsure: the likeliest meaning, which proves nothing
    is_sure: bool
    quote: str = ""  # the words that decided
    by: str = "rule"  # or the model or the person who read them
