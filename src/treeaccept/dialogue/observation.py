"""What each turn of a conversation shows, worked out once and with no tree."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import count
from typing import Any, TypeVar

from msgspec import Struct, structs

from treeaccept.dialogue.calls import Call, observe_call, unreadable_arguments
from treeaccept.dialogue.tools import Conventions, Tool, Toolbox
from treeaccept.errors import TOO_DEEP, refuse
from treeaccept.languages import Language, language
from treeaccept.languages.detection import conversation_language
from treeaccept.logs.turn import Conversation, Turn
from treeaccept.text import Doc, spelling, visible_text
from treeaccept.text.cached import cached_property
from treeaccept.text.json_values import as_list
from treeaccept.text.visible import without_reasoning

Shared = TypeVar("Shared")
_NOTHING_TOLD = Conventions()


class Observation(Struct, frozen=True, dict=True):
    """One turn. `None` means that the log does not show it."""

    turn: Turn  # as it was recorded
    position: int  # in its conversation, from 0
    answer: str | None  # what the user saw
    text: Doc  # the same without its Markdown, ready to be searched; empty if there is no answer
    calls: tuple[Call, ...] | None
    capabilities: Sequence[str] | None  # as recorded, else the names of the calls
    error: str | None
    tool: Toolbox  # `tool(name)` is what is known of any tool in its conversation
    parts: tuple[Observation, ...] = ()  # where a question and its confirmation are judged as one turn: the two
    doc: Callable[[str], Doc] = Doc  # makes a `Doc` that falls back to the language of the conversation

    def call(self, number: int) -> Call | None:
        """Its call with this number in the conversation."""
        place = number - self.calls[0].number if self.calls else -1
        return self.calls[place] if self.calls and 0 <= place < len(self.calls) else None

    @cached_property
    def user(self) -> Doc:
        """Empty if the user's text is not recorded."""
        return self.doc(self.turn.user or "")

    @cached_property
    def said(self) -> Doc:
        """All that the user saw: what came with the calls, and then the answer."""
        if not self.turn.asides:
            return self.text
        texts = [*(visible_text(aside) for aside in self.turn.asides), self.text.written]
        return self.doc("\n\n".join(filter(None, texts)))


class Dialogue(Struct, frozen=True, gc=False):
    """One conversation, observed."""

    path: str
    observations: list[Observation]
    log_has_calls: Callable[[], bool] = bool
    _shared: dict[object, Any] = {}

    def tool(self, name: str) -> Tool:
        return self.observations[0].tool(name)

    def calls(self) -> list[Call]:
        return [call for observation in self.observations for call in observation.calls or ()]

    def records_calls(self) -> bool:
        """Whether a turn with no calls made none. In a log that has no call at all, they may just not be kept."""
        return self.once(_shows_calls) or self.log_has_calls()

    def once(self, make: Callable[[Sequence[Observation]], Shared], key: Hashable = None) -> Shared:
        """`make(observations)`, worked out when first asked for and kept for the later turns, under `key` if given."""
        key = key or make
        if key not in self._shared:
            self._shared[key] = make(self.observations)
        shared: Shared = self._shared[key]
        return shared


def _shows_calls(observations: Sequence[Observation]) -> bool:
    return any(observation.calls is not None for observation in observations)


def observe(conversation: Conversation, conventions: Conventions = _NOTHING_TOLD) -> Dialogue:
    schemas = {schema.name: schema for turn in conversation.turns for schema in turn.tools or ()}
    tool, doc = Toolbox(conventions.tools, schemas), _doc_maker(conversation.turns, conventions)
    observations, numbers = [], count()
    for position, turn in enumerate(conversation.turns):
        capabilities = None if turn.capability is None else list(filter(None, as_list(turn.capability)))
        calls, error = None, turn.error
        if turn.tool_calls is not None:
            try:
                calls = tuple(observe_call(call, next(numbers), tool(call.name)) for call in turn.tool_calls)
            except RecursionError:
                raise refuse(conversation.path, turn.line, TOO_DEEP) from None
            if conventions.done_when:
                calls = tuple(_as_far_as_done(call, conventions) for call in calls)
            error = error or unreadable_arguments(calls)
            if capabilities is None:
                capabilities = [call.name for call in calls]
        answer = turn.answer and without_reasoning(turn.answer)
        text = doc(visible_text(answer or ""))
        observations.append(Observation(turn, position, answer, text, calls, capabilities, error, tool, doc=doc))
    return Dialogue(conversation.path, observations, conversation.log_has_calls)


def _as_far_as_done(call: Call, conventions: Conventions) -> Call:
    """A call whose `done_when` is false changed nothing, so it counts as a look-up."""
    from treeaccept.expressions.evaluation import evaluate

    rule = next((rule for name, rule in conventions.done_when.items() if spelling(name) == spelling(call.name)), None)
    values = {"args": call.arguments, "result": call.result}
    if rule and call.status == "succeeded" and evaluate(rule, values.get).holds is False:
        return structs.replace(call, tool=structs.replace(call.tool, does="read", is_done=False))
    return call


def _doc_maker(turns: Sequence[Turn], conventions: Conventions) -> Callable[[str], Doc]:
    if conventions.language:
        return partial(Doc, language=language(conventions.language))
    return partial(Doc, fallback=_LanguageOf(turns))


class _LanguageOf:
    """Call it for the language of a conversation, which is only worked out if some text is too short to tell."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._turns = turns
        self._language: Language | None = None  # not `functools.cache`, which cannot be pickled

    def __call__(self) -> Language:
        if self._language is None:
            self._language = conversation_language(text for turn in self._turns for text in (turn.user, turn.answer))
        return self._language
