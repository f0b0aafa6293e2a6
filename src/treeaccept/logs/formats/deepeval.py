"""DeepEval's data sets and test runs."""

from collections.abc import Iterator
from typing import Any

from treeaccept.logs.calls import calls_in
from treeaccept.logs.log import Log
from treeaccept.logs.mapping import tags_in
from treeaccept.logs.messages import Message, is_message, messages_of
from treeaccept.logs.records import Record, embedded, first_of
from treeaccept.logs.transcript import conversation_of, split_turns
from treeaccept.logs.turn import Conversation

_CASES = ("conversationalTestCases", "testCases")
_METADATA = ("metadata", "additional_metadata", "additionalMetadata")
_OUTPUT = ("actual_output", "actualOutput")


def recognises(first: Record, log: Log) -> bool:
    value = first.value
    if log.paths.reached(value) >= {"conversation", "answer"} and first_of(value, "turns") is None:
        return False  # a turn of the project's own that borrows the names
    turns = embedded(first_of(value, "turns"))
    is_case = isinstance(turns, list) and any(map(is_message, turns[:1]))
    return is_case or first_of(value, "testRunData", *_CASES, *_OUTPUT) is not None


def read(log: Log) -> Iterator[Conversation]:
    cases = (case for record in log.records() for case in _cases_in(record))
    for number, case in enumerate(cases, 1):
        scenario = case.value.get("scenario")  # usually prose; one word is taken for a tree's id
        tags = {"scenario": scenario} if scenario and len(scenario.split()) == 1 else {}
        tags |= tags_in(first_of(case.value, *_METADATA)) | log.paths.found(case)
        tags.setdefault("tools", case.value.get("mcp_servers"))
        tags.setdefault("seconds", first_of(case.value, "completion_time", "completionTime"))
        turns = split_turns(map(_message, _turns(case)), log.paths)
        yield conversation_of(case, turns, case.value.get("name") or f"case {number}", tags)


def _turns(case: Record) -> list[Record]:
    turns: Any = case.value.get("turns")
    if isinstance(turns, list):
        return case.items("turns")
    if turns is None:
        answered = case.value | {"role": "assistant", "content": first_of(case.value, *_OUTPUT)}
        turns = [{"role": "user", "content": case.value["input"]}, answered | dict.fromkeys(_METADATA)]
    return case.holding(embedded(turns)).items()


def _message(record: Record) -> Message:
    """Here one message holds both the calls and the answer that followed them."""
    [message] = messages_of(record)
    message.calls = calls_in(first_of(record.value, "tools_called", "toolsCalled") or [], record)
    message.calls += calls_in(record.value.get("mcp_tools_called") or [], record)
    message.metadata = first_of(record.value, *_METADATA) or {}
    retrieved = first_of(record.value, "retrieval_context", "retrievalContext")
    if retrieved and all(call.get("result") is None for call in message.calls):
        texts = retrieved.split("|") if isinstance(retrieved, str) else retrieved  # as JSON lines keep a list
        message.metadata = {"evidence": [embedded(text) for text in texts]} | message.metadata
    return message


def _cases_in(record: Record) -> list[Record]:
    """A record is a whole test run, or one case."""
    holder = ("testRunData",) if "testRunData" in record.value else ()
    if not holder and first_of(record.value, *_CASES) is None:
        return [record]
    return [case for key in _CASES for case in record.items(*holder, key)]
