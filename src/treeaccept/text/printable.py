"""Text that cannot steer a terminal, a CI log or a parser."""

import re

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Control characters spelled out; line breaks and tabs stay."""
    spelled = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
    return spelled.replace("##[", "## [")  # CI runners obey `##[error]` anywhere in a line


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def some_of(items: list[str], limit: int, separator: str = ", ") -> str:
    rest = len(items) - limit
    return separator.join(items[:limit]) + (f"{separator}and {rest:,} more" if rest > 0 else "")
