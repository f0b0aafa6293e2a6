"""Conversations a few at a time. A stage that takes them in a row keeps its code in the processor's cache."""

from collections.abc import Iterable, Iterator

import msgspec

from treeaccept.logs.turn import Conversation, ToolCall

MOST_TURNS = 300
MOST_CHARACTERS = 200_000  # of answers and tool calls


def batches_of(conversations: Iterable[Conversation]) -> Iterator[list[Conversation]]:
    batch, turns, characters = [], 0, 0
    for conversation in conversations:
        batch.append(conversation)
        turns += len(conversation.turns)
        for turn in conversation.turns:
            characters += len(turn.answer or "")
            if turn.tool_calls:
                characters += _size_of(turn.tool_calls)
        if turns >= MOST_TURNS or characters >= MOST_CHARACTERS:
            yield batch
            batch, turns, characters = [], 0, 0
    yield batch


def _size_of(calls: list[ToolCall]) -> int:
    try:
        return len(msgspec.json.encode(calls))
    except (RecursionError, UnicodeError):  # a later stage tells of it, with its line
        return MOST_CHARACTERS
