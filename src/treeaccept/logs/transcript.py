"""The messages of one conversation to its turns. Each user message starts one."""

import re
from collections.abc import Iterable
from typing import Any

from treeaccept.logs.calls import Call, Returned, new_call
from treeaccept.logs.framework_texts import OUTPUT_TAKEN
from treeaccept.logs.grouping import to_turn
from treeaccept.logs.mapping import Paths, facts_in, tags_in
from treeaccept.logs.messages import Message
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.schemas import Schemas, schemas_in
from treeaccept.logs.turn import SUB_AGENT, Conversation, ToolSchema
from treeaccept.logs.usage import ANSWERED_AT, ASKED_AT, seconds_of
from treeaccept.text.visible import without_reasoning

Values = dict[str, Any]  # the keys of a turn result
LineAndTurn = tuple[int, Values]
HANDED_BACK = "$handed_back"  # among the values: the part of the answer that a sub-agent gave
OUTPUT_TOOL = "final_result"  # pydantic-ai's way to a structured answer, which is neither state nor evidence
_ALL, _FIRST, _LAST = slice(None), slice(1), slice(-1, None)
_TURNS_TAGGED = {"scenario": _ALL, "family": _ALL, "given": _FIRST, "system": _FIRST, "tools": _FIRST}
_HAND_OVER = re.compile(r"(?i)transfer_?(back|to(?!_?human))|hand_?(off|over|back)")


def split_turns(messages: Iterable[Message], paths: Paths) -> list[LineAndTurn]:
    """The turns of a whole transcript."""
    return with_calls_if_kept(turns_of(messages, paths))


def turns_of(messages: Iterable[Message], paths: Paths) -> list[LineAndTurn]:
    """The turns of a transcript or of a part of one. Each that has an assistant's message has a list of calls."""
    turns: list[_Turn] = []
    calls_by_id: dict[Any, Call] = {}
    prompts: set[str] = set()
    new_prompts: list[str] = []  # which no turn has taken yet
    with_sources: list[Message] = []  # the same
    greetings: list[Message] = []
    is_summarised, run = False, None
    for message in messages:
        role = message.role
        if message.sources or message.hidden:
            with_sources.append(message)
        if role in ("system", "summary"):
            if message.text and message.text not in prompts:
                prompts.add(message.text)
                new_prompts.append(message.text)
            is_summarised = is_summarised or role == "summary"
            continue
        if role == "user" or (role == "note" and message.run != run):
            if turns and message.returned:  # one message may have both results and a new question
                turns[-1].take_results(message.returned)
            turns.append(_Turn(message.record.line, calls_by_id, {"user": message.text or ""}))
            if message.time:
                turns[-1].values[ASKED_AT] = message.time
        elif turns or message.calls or message.returned or is_summarised:
            turns = turns or [_Turn(message.record.line, calls_by_id, {})]
            turns[-1].add(message)
        else:
            greetings.append(message)
            continue
        turn = turns[-1]
        while with_sources:
            turn.take_sources(with_sources.pop(0))
        if role in ("assistant", "user"):
            run = message.run
            if new_prompts:
                turn.instruct(new_prompts)
                new_prompts = []
        if message.metadata:
            turn.values |= tags_in(message.metadata) | (facts_in(message.metadata) if role == "assistant" else {})
        if paths:
            turn.mapped |= paths.found(message.record)
        if message.is_unread or message.unread_calls:
            _refuse_unless_mapped(message, turn.mapped, paths)
    if greetings and not turns:  # no greeting, then, but an answer whose question is not in the log
        turns.append(_Turn(greetings[0].record.line, calls_by_id, {}))
        for message in greetings:
            turns[0].add(message)
    return [(turn.line, turn.finished()) for turn in turns]


def _refuse_unless_mapped(message: Message, mapped: Values, paths: Paths) -> None:
    if message.is_unread and not message.error and not mapped.keys() & {"user", "answer"}:
        mend = "say where `user` and `answer` are under `read:` in treeaccept.yaml"
        raise message.record.fault(f"a message has no `content`; {mend}")
    if message.unread_calls and not message.calls and "tool_calls" not in paths:
        mend = "say where `tool_calls` are under `read:` in treeaccept.yaml, or save them in OpenAI's format"
        raise message.record.fault(f"a message has calls of an unknown shape in `{message.unread_calls}`; {mend}")


class _Turn:
    """A turn, as its messages come in."""

    def __init__(self, line: int, calls_by_id: dict[Any, Call], values: Values) -> None:
        self.line, self.values = line, values
        self.calls_by_id = calls_by_id  # of the whole conversation: a result may come after the user's next message
        self.mapped: Values = {}
        self.calls: list[Call] = []
        self.waiting: list[Call] = []  # those that had no result when one last came, and all that were made since
        self.said: list[str] = []  # since the last call
        self.asides: list[str] = []  # said before that
        self.handed_back: list[str] = []
        self.is_in_chunks = False
        self.tokens: dict[Any, int] = {}  # by reply

    def instruct(self, texts: list[str]) -> None:
        self.values["system"] = "\n\n".join(filter(None, (self.values.get("system"), *texts)))

    def take_sources(self, message: Message) -> None:
        if message.sources:
            self.values.setdefault("sources", []).extend(message.sources)
        if message.hidden:
            self.values["hidden"] = list(dict.fromkeys((*self.values.get("hidden", ()), *message.hidden)))

    def add(self, message: Message) -> None:
        is_handing_back = bool(message.calls and (self.said or message.text) and self._hands_back(message))
        if is_handing_back:  # an agent has done its work, so what it said is an answer
            self.handed_back += self.said or [message.text or ""]
            self.said = []
            if self.calls and _hands_over(self.calls[-1]):
                self.take_sources(Message(message.record, "system", hidden=[SUB_AGENT]))
        if message.calls:
            self._take_calls(message.calls)
        if message.returned:
            self.take_results(message.returned)
        if message.tokens:
            self.tokens[message.reply_id or len(self.tokens)] = message.tokens
            self.values["tokens"] = sum(self.tokens.values())
        if ASKED_AT in self.values:
            self.values[ANSWERED_AT] = message.time
        if message.role == "assistant":
            self.values["tool_calls"] = self.calls
            if message.finish_reason or "finish_reason" in self.values:
                self.values["finish_reason"] = message.finish_reason
            self.asides += message.asides
            if message.text is not None and message.is_chunk and self.is_in_chunks and self.said:
                self.said[-1] += message.text
            elif message.text is not None and not message.is_aside:
                self.said.append(message.text)
            elif message.text and not is_handing_back:
                self.asides.append(message.text)
            self.is_in_chunks = message.is_chunk
            if message.error or "error" in self.values:
                self.values["error"] = message.error
        elif message.role == "retry":
            self.said = []

    def _put_aside(self) -> None:
        """What was said before the work was done is not the answer."""
        self.asides += self.said
        self.said = []

    def _take_calls(self, calls: Iterable[Call]) -> None:
        self._put_aside()
        for call in calls:
            known = self.calls_by_id.get(call["id"]) if call["id"] is not None else None
            if known and _is_begun_in(call, known) and any(known is own for own in self.calls):
                known |= {key: value for key, value in call.items() if value is not None}
            else:
                self.calls.append(call)
                self.waiting.append(call)
                self.calls_by_id[call["id"]] = call

    def _hands_back(self, message: Message) -> bool:
        """Not so the agent that only sends the question on, nor the fixed text of a call that follows an answer."""
        if not all(map(_hands_over, message.calls)):
            return False
        if self.said:
            return bool(self.calls) or "back" in message.calls[0]["name"].lower()
        return bool(self.calls) and not _hands_over(self.calls[-1])

    def take_results(self, results: Iterable[Returned]) -> None:
        for returned in results:
            call = self._call_for(returned)
            if returned.request_id is not None:
                call["waits_for"], self.calls_by_id[returned.request_id] = "approval", call
            if returned.approved is not None:
                call["approved"] = returned.approved
            if returned.status or "status" in call:
                call["status"] = returned.status
            if returned.result is not None:
                if call["result"] is None:
                    self._put_aside()
                call["result"], call["error"] = returned.result, returned.failed or call["error"]

    def _call_for(self, returned: Returned) -> Call:
        """The call with that id; where ids are missing or made up, the first waiting one with that name, or at all."""
        waiting = self.waiting = [call for call in self.waiting if call["result"] is None]
        if returned.id is not None:
            for call in waiting:
                if call["id"] == returned.id:
                    return call
            known = self.calls_by_id.get(returned.id)
            if known and (known["result"] is None or returned.result is None or not waiting):
                return known
        if waiting and (returned.result is not None or returned.id is None):
            return next((call for call in waiting if call["name"] == returned.name), waiting[0])
        self.calls.append(new_call(returned.id, returned.name, None))  # an earlier request may have made it
        self.values["tool_calls"] = self.calls
        if returned.result is None:
            self.waiting.append(self.calls[-1])
            self.calls_by_id[returned.id] = self.calls[-1]
        return self.calls[-1]

    def finished(self) -> Values:
        values = self.values
        if self.said or self.handed_back:
            values["answer"] = "\n\n".join(filter(None, self.handed_back + self.said))
        if self.asides and (seen := [text for text in map(_without_thoughts, self.asides) if text]):
            values["asides"] = seen
        if self.handed_back:
            values[HANDED_BACK] = "\n\n".join(self.handed_back)
        if self.calls and (outputs := [call for call in self.calls if is_output(call)]):
            values = _structured_answer(outputs[-1]) | values
            values["tool_calls"] = [call for call in self.calls if call["name"] != outputs[-1]["name"]]
        return values | self.mapped


def _is_begun_in(call: Call, known: Call) -> bool:
    """A call may be logged twice under one id: as its stream opens or as it awaits approval, and then whole."""
    is_unfinished = not known["arguments"] or "waits_for" in known
    return is_unfinished and known["result"] is None and known["name"] in (None, call["name"])


def _without_thoughts(aside: str) -> str:
    """A model with no channel for its reasoning writes it in tags, or after ReAct's "Thought:"."""
    seen = without_reasoning(aside).strip()
    return "" if seen.startswith("Thought:") else seen


def _hands_over(call: Call) -> bool:
    return bool(_HAND_OVER.match(call["name"] or ""))


def is_output(call: Call) -> bool:
    return bool(call.get("is_answer")) or call["result"] == OUTPUT_TAKEN or str(call["name"]).startswith(OUTPUT_TOOL)


def _structured_answer(call: Call) -> Values:
    shown = call["arguments"]
    if call["error"] or not isinstance(shown, dict):
        return {}
    text = first_of(shown, "answer", "response", "text", "message")
    return {"fields": shown, "answer": text if isinstance(text, str) else None}


def with_calls_if_kept(turns: list[LineAndTurn]) -> list[LineAndTurn]:
    """A log with no calls at all may just not keep them."""
    if not any(values.get("tool_calls") for _, values in turns):
        for _, values in turns:
            values.pop("tool_calls", None)
    return turns


def tagged(turns: list[LineAndTurn], shared: Values) -> list[LineAndTurn]:
    """`shared` is what these turns were tagged with as a whole. Its `given` opens them, and its `node` ends them."""
    for key, value in shared.items():
        for _, values in turns[_TURNS_TAGGED.get(key, _LAST)]:
            values.setdefault(key, value)
    return turns


def conversation_of(record: Record, turns: list[LineAndTurn], name: Any, shared: Values) -> Conversation:
    name = shared.get("conversation", f"line {record.line}" if name is None else name)
    if not turns and shared.get("error"):  # it failed before anything was said
        turns = [(record.line, {})]
    made, system = [], None
    offered: dict[str, ToolSchema] = {}
    for position, (line, values) in enumerate(tagged(turns, shared), 1):
        values["conversation"], values["turn"] = name, position
        if ASKED_AT in values:
            values.setdefault("seconds", seconds_of(values))
        if "system" in values:
            is_repeated, system = values["system"] == system, values["system"]
            values["system"] = None if is_repeated else system
        if "tools" in values:
            values["tools"] = _newly_offered(schemas_in(values["tools"]), offered) or None
        if calls := values.get("tool_calls"):
            is_trimmed = position == 1 and "user" not in values
            values["tool_calls"] = _settled(calls, is_trimmed, Record(None, record.path, line))
        made.append(to_turn(values, record.path, line))
    return Conversation(record.path, made)


def _settled(calls: list[Call], is_trimmed: bool, place: Record) -> list[Call]:
    """The calls, once the whole log is read. A result may lack its call only where the log's start was trimmed."""
    for call in calls:
        if "waits_for" in call and call["result"] is None and not call["error"]:
            call["status"] = call.get("status") or "pending"
        elif call.get("waits_for") == "approval" and call.get("approved") is None:  # it ran, so it had its approval
            call["approved"] = True
        if call["name"] is None and call.get("result") is not None and not is_trimmed:
            mend = "if the call is in the file, say where under `read: tool_calls` in treeaccept.yaml, else log it"
            raise place.fault(f"this turn has a tool's result that answers no call; {mend}")
    return [call for call in calls if call["name"] is not None]


def _newly_offered(schemas: Schemas, offered: dict[str, ToolSchema]) -> Schemas:
    """Those that no earlier turn has, which are added to `offered`."""
    new = {schema.name: schema for schema in schemas if offered.get(schema.name) != schema}
    offered |= new
    return tuple(new.values())
