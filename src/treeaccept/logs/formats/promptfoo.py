"""promptfoo's results, as JSON or JSON lines: one result for each turn."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from treeaccept.logs.calls import calls_in, text_of
from treeaccept.logs.grouping import conversations_of, to_turn
from treeaccept.logs.log import Log
from treeaccept.logs.mapping import Paths, facts_in, tags_in
from treeaccept.logs.messages import all_messages, finish_reason_in, is_message, is_transcript
from treeaccept.logs.records import Record, embedded, first_of
from treeaccept.logs.requests.payloads import ANSWER_KEYS
from treeaccept.logs.transcript import conversation_of, split_turns
from treeaccept.logs.turn import Conversation, Turn
from treeaccept.logs.usage import amount, tokens_in

_PROVIDER_ERROR = 2  # `failureReason` 1 is a failed assertion of promptfoo's own, which says nothing to us
_ENDS_OF_THINKING = (r"\nSignature: \S*(\n\n|$)", r"\n\n\n", r"\n\n", "$")  # the surest first
_END_OF_REASONING = re.compile(r"(?<!\n)\n(?!\n|\*\*.*\*\*\n\n)")  # one line break, before no summary's title


def recognises(first: Record, log: Log) -> bool:
    value = first.value
    return first_of(first_of(value, "results"), "results") is not None or first_of(value, "testCase") is not None


def read(log: Log) -> Iterator[Conversation]:
    for records in [log.records()] if log.is_in_slices else log.groups(partial(_key, paths=log.paths)):
        turns: list[Turn] = []
        for result in (one for record in records for one in _results(record)):
            log.latest = result
            if messages := _transcript(result.value):
                yield _simulated(result, messages, log.paths)
            else:
                values = _values(result, log.paths) | log.paths.found(result)
                turns.append(to_turn(values, result.path, result.line))
        yield from map(_renumbered, conversations_of(turns, log.source.label))


def _results(record: Record) -> list[Record]:
    return record.items("results", "results") if "results" in record.value else [record]


def _key(record: Record, paths: Paths) -> str | None:
    """None for a record that has the whole evaluation."""
    return None if "results" in record.value else str(paths.get("conversation", record) or _name(record.value))


def _simulated(result: Record, messages: list[Any], paths: Paths) -> Conversation:
    tags = tags_in(result.value["testCase"].get("metadata")) | paths.found(result)
    tags |= {"error": error} if (error := _error(result.value)) else {}
    return conversation_of(result, _split(messages, result, paths), _name(result.value), tags)


def _renumbered(conversation: Conversation) -> Conversation:
    """The numbers of the tests gave the order, but they count on through the whole file."""
    turns = [replace(turn, turn=position) for position, turn in enumerate(conversation.turns, 1)]
    return Conversation(conversation.path, turns)


def _transcript(result: dict[str, Any]) -> list[Any] | None:
    """A whole conversation in one result, as a simulated user leaves it."""
    response = result.get("response")
    messages = first_of(first_of(response, "metadata"), "messages")
    is_simulated = str(first_of(response, "output")).startswith(("User: ", "Assistant: "))
    return messages if isinstance(messages, list) and (is_simulated or not _conversation_id(result)) else None


def _error(result: dict[str, Any]) -> Any:
    is_providers = result.get("failureReason") == _PROVIDER_ERROR
    return first_of(result.get("response"), "error") or (is_providers and result.get("error")) or None


def _split(messages: list[Any], result: Record, paths: Paths) -> list[tuple[int, dict[str, Any]]]:
    said = all_messages(result.holding(messages).items())
    for message in said:
        if message.role == "assistant" and message.text:
            message.text = _without_thinking(message.text)
    return split_turns(said, paths)


def _without_thinking(output: str) -> str:
    """promptfoo puts a model's reasoning before its answer, unless `showThinking` is off."""
    while output.startswith(("Thinking: ", "Redacted Thinking: ")):
        end = next(found for pattern in _ENDS_OF_THINKING if (found := re.search(pattern, output)))
        output = output[end.end() :].lstrip()
    if output.startswith("Reasoning: ") and (last := _END_OF_REASONING.search(output)):
        return _without_thinking(output[last.end() :])
    return output


def _conversation_id(result: dict[str, Any]) -> Any:
    return first_of(result["testCase"].get("metadata"), "conversationId", "conversation")


def _name(result: dict[str, Any]) -> str:
    """Each prompt and provider has its own run of a conversation. Repeats share one, as they share the history."""
    chained = "_conversation" in str(first_of(result.get("prompt"), "label"))
    name = _conversation_id(result) or ("conversation" if chained else f"test {result['testIdx']}")
    return f"{name} ({result['promptIdx']})" if result.get("promptIdx") else str(name)


def _values(record: Record, paths: Paths) -> dict[str, Any]:
    result = record.value
    response = result.get("response") or {}
    metadata, output = response.get("metadata"), response.get("output")
    values = {"conversation": _name(result), "turn": result["testIdx"], **_asked(record, paths)}
    calls = first_of(metadata, "toolCalls", "tool_calls")
    if isinstance(output, list) and all(first_of(item, "function", "name") for item in output):
        calls = calls or output
    elif is_message(output):
        values |= _split([{"role": "user"}, output], record, paths)[0][1] | {"user": values["user"]}
    elif isinstance(output, str):
        values["answer"] = _without_thinking(output)
    elif isinstance(output, dict):  # a provider of the project's own
        values |= facts_in(output) | {"answer": text_of(first_of(output, *ANSWER_KEYS))}
        calls = calls or first_of(output, "toolCalls", "tool_calls")
        if values["answer"] is None and not calls:  # a structured answer
            values = {"fields": output} | values
    elif isinstance(output, list):
        values |= _split([{"role": "user"}, *_as_messages(output)], record, paths)[-1][1] | {"user": values["user"]}
    elif output is not None:
        values["answer"] = str(output)
    values["finish_reason"] = finish_reason_in(response) or finish_reason_in(metadata) or values.get("finish_reason")
    if calls is not None:
        values["tool_calls"] = calls_in(calls, record)
    values["error"], values["tokens"] = _error(result), tokens_in(response) or None
    if (milliseconds := amount(result.get("latencyMs"))) and not response.get("cached"):
        values["seconds"] = milliseconds / 1000
    return values | tags_in(metadata) | facts_in(metadata) | tags_in(result["testCase"].get("metadata"))


def _as_messages(output: list[Any]) -> list[Any]:
    return output if is_transcript(output) else [{"role": "assistant", "content": output}]


def _asked(record: Record, paths: Paths) -> dict[str, Any]:
    """The question, and the system prompt if this is the turn that it precedes."""
    prompt = embedded(first_of(record.value.get("prompt"), "raw"))
    if isinstance(prompt, list) and prompt and is_message(prompt[-1]) and (turns := _split(prompt, record, paths)):
        return {key: turns[-1][1].get(key) for key in ("user", "system")}
    variables = {key: value for key, value in (record.value.get("vars") or {}).items() if isinstance(value, str)}
    named = first_of(variables, "message", "question", "query", "input", "user", "user_input", "prompt")
    return {"user": named or (prompt if isinstance(prompt, str) else None)}
