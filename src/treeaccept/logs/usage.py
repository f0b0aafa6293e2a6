"""How long a turn took, and how many tokens. A value of another kind means something else, and is left out."""

from datetime import UTC, datetime
from typing import Any

from treeaccept.logs.framework_texts import status_of
from treeaccept.logs.records import embedded, first_of

ASKED_AT, ANSWERED_AT = "$asked_at", "$answered_at"  # among a turn's values, while it is being read
_TOKEN_KEYS = ("tokens", "usage", "usage_metadata", "usageMetadata", "usageDetails", "models_usage", "tokenUsage")
USAGE_KEYS = ("seconds", *_TOKEN_KEYS)
_TOTAL = ("total_tokens", "totalTokens", "totalTokenCount", "total_token_count", "total")
_INPUT = "prompt_tokens input_tokens promptTokens inputTokens promptTokenCount input prompt".split()
_OUTPUT = "completion_tokens output_tokens completionTokens outputTokens candidatesTokenCount output completion".split()
_CACHED = ("cache_read_input_tokens", "cache_creation_input_tokens")  # Anthropic counts these beside the input


def amount(value: Any) -> float | None:
    """The value, if it is a number of zero or more. A spreadsheet holds it as text."""
    if isinstance(value, str) and value.replace(".", "", 1).isdecimal():
        value = float(value)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return value if is_number and 0 <= value < 1e15 else None


def tokens_in(holder: Any) -> int | None:
    """Input and output together, from the `tokens` or the provider's `usage` of a reply or a message."""
    for key in _TOKEN_KEYS if isinstance(holder, dict) else ():
        if key in holder and (count := token_count(holder[key])) is not None:
            return count
    return None


def token_count(usage: Any) -> int | None:
    """Input and output together, from a number or from a provider's object of counts."""
    usage = embedded(usage)
    if (total := amount(first_of(usage, *_TOTAL) if isinstance(usage, dict) else usage)) is not None:
        return int(total)
    parts = [first_of(usage, *_INPUT), first_of(usage, *_OUTPUT), *(first_of(usage, key) for key in _CACHED)]
    counts = [count for count in map(amount, parts) if count is not None]
    return int(sum(counts)) if counts else None


def nanoseconds(time: Any) -> int:
    """Since 1970, from an ISO time. A number stays as it is, to be compared with others of its file."""
    if isinstance(time, str) and not time.isdigit():
        moment = datetime.fromisoformat(time)
        return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 10**6) * 1000
    return int(time)


def epoch_seconds(time: Any) -> float | None:
    """Since 1970, from an ISO time or from a count in any unit, which its size tells. None for any other value."""
    try:
        count = time if isinstance(time, float) else nanoseconds(time)
    except (TypeError, ValueError):
        return None
    return next((count / unit for unit in (1, 10**3, 10**6, 10**9) if 10**9 <= count / unit < 10**10), None)


def seconds_of(turn: dict[str, Any]) -> float | None:
    """From the question to the end of the answer. None if a call waited for a person, whose time is not the agent's."""
    asked, answered = turn.get(ASKED_AT), turn.get(ANSWERED_AT)
    if not (asked and answered and asked < answered) or any(map(_has_waited, turn.get("tool_calls") or ())):
        return None
    return float(round(answered - asked, 3))


def _has_waited(call: dict[str, Any]) -> bool:
    status = call.get("status") or status_of(call.get("result"))
    return "waits_for" in call or call.get("approved") is not None or status in ("rejected", "pending")
