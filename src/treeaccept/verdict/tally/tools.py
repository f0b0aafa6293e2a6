"""The part of a tally that counts a tool's calls, and its errors by their messages."""

import re
from typing import Any

from msgspec import Struct, field

from treeaccept.binding.step import TurnView
from treeaccept.checks.findings import Finding
from treeaccept.dialogue.calls import Call
from treeaccept.logs.records import first_of
from treeaccept.verdict.examples import Examples, Transcript
from treeaccept.verdict.tally.counts import Occurrences, add_all

MOST_MESSAGES = 50  # of one tool; past that they are told apart by fewer words, so memory stays flat
_VALUE = re.compile(r"""(?<!\w)(['"`]).*?\1|\S*[\d@]\S*""")
_PREFIX = re.compile(r"(?i)^\s*error:\s*")


class Message(Occurrences):
    texts: set[str] = field(default_factory=set)  # two at most, which is enough to know that they differ

    def add(self, other: "Message") -> None:
        Occurrences.add(self, other)
        self.texts = set(sorted(self.texts)[:2])


class ToolUse(Struct):
    """Of one tool. Messages that differ only in their values count as one, and the counts add up in any order."""

    calls: int = 0
    without_result: int = 0
    may_write: bool = False
    serves_agent: bool = True
    words: int = 16  # how many tell two messages apart
    messages: dict[tuple[str, ...], Message] = field(default_factory=dict)

    def count(self, call: Call) -> None:
        self.calls += 1
        self.without_result += call.status == "unknown"
        self.may_write |= call.tool.may_write
        self.serves_agent = self.serves_agent and call.tool.serves_agent

    def count_error(self, call: Call, view: TurnView, transcript: Transcript) -> None:
        text = _text_of(call.result)
        words = tuple(_VALUE.sub("…", text[:500]).split())
        message = self.messages.setdefault(words[: self.words], Message(Examples()))
        message.add(Message(Examples(), count=1, texts={text[:200]}))
        message.examples.offer(view, transcript, Finding("failed", "{actual}", actual=text, detail=call.name))
        self._keep_few()

    def add(self, other: "ToolUse") -> None:
        self.calls += other.calls
        self.without_result += other.without_result
        self.may_write |= other.may_write
        self.serves_agent &= other.serves_agent
        if other.words < self.words:
            self._regroup(other.words)
        self._take(other.messages)
        self._keep_few()

    def _keep_few(self) -> None:
        while len(self.messages) > MOST_MESSAGES:
            self._regroup(self.words // 2)

    def _regroup(self, words: int) -> None:
        self.words, messages, self.messages = words, self.messages, {}
        self._take(messages)

    def _take(self, messages: dict[tuple[str, ...], Message]) -> None:
        for words, message in messages.items():
            add_all(self.messages, {words[: self.words]: message})


def _text_of(result: Any) -> str:
    """The words of an error, out of the objects that hold them."""
    while isinstance(result, dict | list) and result:
        keys = ("message", "error", "errors", "detail", "reason", "text", "content")
        inner = result[0] if isinstance(result, list) else first_of(result, *keys)
        if not isinstance(inner, str | dict | list):
            break
        result = inner
    if not isinstance(result, str):
        return "failed" if result in (None, True) else str(result)
    lines = result.strip().splitlines() or ["failed"]
    return _PREFIX.sub("", lines[-1] if lines[0].startswith("Traceback") else result.strip()) or "failed"
