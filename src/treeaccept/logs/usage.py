"""How long a turn took, and how many tokens. A value of another kind means something else, and is left out."""

from typing import Any

from treeaccept.logs.records import first_of

_TOKEN_KEYS = ("tokens", "usage", "usage_metadata", "usageMetadata")
USAGE_KEYS = ("seconds", *_TOKEN_KEYS)
_TOTAL = ("total_tokens", "totalTokens", "totalTokenCount", "total")
_INPUT = ("prompt_tokens", "input_tokens", "promptTokens", "inputTokens", "promptTokenCount", "input")
_OUTPUT = ("completion_tokens", "output_tokens", "completionTokens", "outputTokens", "candidatesTokenCount", "output")
_CACHED = ("cache_read_input_tokens", "cache_creation_input_tokens")  # Anthropic counts these beside the input


def amount(value: Any) -> float | None:
    """The value, if it is a number of zero or more. A spreadsheet holds it as text."""
    if isinstance(value, str) and value.replace(".", "", 1).isdecimal():
        value = float(value)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return value if is_number and 0 <= value < 1e15 else None


def tokens_in(holder: Any) -> int | None:
    """Input and output together, from the `tokens` or the provider's `usage` of a reply or a message."""
    for key in _TOKEN_KEYS:
        if (count := token_count(first_of(holder, key))) is not None:
            return count
    return None


def token_count(usage: Any) -> int | None:
    if (total := amount(first_of(usage, *_TOTAL) if isinstance(usage, dict) else usage)) is not None:
        return int(total)
    parts = [first_of(usage, *_INPUT), first_of(usage, *_OUTPUT), *(first_of(usage, key) for key in _CACHED)]
    counts = [count for count in map(amount, parts) if count is not None]
    return int(sum(counts)) if counts else None
