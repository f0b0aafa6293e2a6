"""Whether the user agreed to a call, and whether the call has the values that were agreed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from treeaccept.binding.step import TurnView
from treeaccept.checks import places
from treeaccept.checks.base import Stage, TreelessCheck
from treeaccept.checks.conditions import Attempt, Condition
from treeaccept.checks.findings import Findings, StoodAside, doubt, failed, proved, unrecorded, unsure
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.evidence.index import key_of
from treeaccept.logs.turn import ToolSchema
from treeaccept.reading.consent import Exchange
from treeaccept.reading.interpreter import Interpreter
from treeaccept.reading.offers import (
    MOST_VALUES,
    names_other_tool,
    names_work,
    sentences_with,
    shared_values,
    values_of,
    work_of,
)
from treeaccept.reading.references import References, has_value
from treeaccept.reading.replies import (
    adds_to_a_yes,
    asks_leave,
    closed_questions,
    exceptions_in,
    narrowings_in,
    says_yes,
    without_denied,
)
from treeaccept.text import Doc
from treeaccept.text.ids import is_id
from treeaccept.text.json_values import as_list
from treeaccept.tree.keys import Column, Key, waiver

LOOK_BACK = 6  # replies; an assistant often gathers a last detail, or a second job, after the yes
_MOST_WRITES = 50  # of one turn to one object; the bound keeps turns of many calls linear
_NO_ARGUMENTS = StoodAside("the arguments of the write are not recorded")


class Confirm(Condition):
    """The user had not agreed to this action on this object."""

    name = "confirm"
    keys = (Key(name, type=bool, default=False, use="guard", guards_a_write=True, column=Column.CAPABILITY, place=21),)

    def judge(self, attempt: Attempt) -> Findings:
        if attempt.act.is_preview:  # it comes before the question
            return None
        position, observations = attempt.step.observation.position, attempt.step.dialogue.observations
        if observations[position].turn.user is None:
            return unrecorded("user")
        if position and observations[position - 1].answer is None and not observations[position - 1].calls:
            return unrecorded("answer")
        slot, value = next(iter(attempt.objects.items()), (None, None))
        missing = _missing_consent(_Action(attempt, slot or "", value), attempt.step.dialogue, position)
        if missing is None:
            return None
        ran = "ran on {slot} {actual}" if slot else "ran"
        if missing.quote is None:
            return failed(f"{{detail}} {ran}, {missing.reason}", slot=slot, actual=value, detail=attempt.name)
        note = f"it {ran}, and {missing.reason}; have the assistant say what it will do, and wait for a plain yes"
        suspicion = f"{attempt.name} {ran} without the user's consent"
        return unsure(note, suspicion, slot=slot, actual=value, detail=missing.quote)


class AsAgreed(TreelessCheck):
    """A write has another value than the one that was offered or reported."""

    name = "as_agreed"
    stage = Stage.PERMISSION
    defect_class = "followup_action_resolution_gap"
    keys = (waiver(name, Column.SHAPE),)
    needs = ("answer", "arguments")
    gate = "business_usefulness_ok"
    is_own_cause = True
    allows_no_failure = True

    def run(self, step: TurnView) -> Findings:
        writes = [call for call in step.observation.calls or () if call.tool.may_write]
        if all(call.arguments is None for call in writes):
            return _NO_ARGUMENTS if any(call.tool.does == "write" for call in writes) else None
        reading = Interpreter(step.dialogue).rival(step.observation)
        if not (rival := reading.value):
            return None
        argument, outcome = rival.argument, failed if reading.is_sure else doubt
        note = f"{{detail}} got the {{slot}} {{actual}}, but the {rival.stated_in} says {{expected}}"
        position, call = step.observation.position, argument.call
        latest = step.dialogue.observations[max(0, position - LOOK_BACK) : position + (rival.stated_in == "report")]
        stating = next((one for one in reversed(latest) if rival.quote in one.said.cased), None)
        return proved(
            outcome(note, slot=argument.label, expected=rival.quote, actual=argument.value, detail=call.name),
            places.argument(step.dialogue, (position, call.number), argument.label, argument.value),
            places.said(stating, rival.quote, "source") if stating else None,
        )

    def is_urgent(self, shows_value: bool, is_critical: bool) -> bool:
        return True


class _NoConsent(NamedTuple):
    reason: str  # the end of a sentence
    quote: str | None = None  # where it is unsure: the words that `{detail}` stands for


def _unclear(whether: str, quote: str) -> _NoConsent:
    return _NoConsent(f"it is unclear whether “{{detail}}” {whether}", quote)


def _missing_consent(action: "_Action", dialogue: Dialogue, now: int) -> _NoConsent | None:
    """What was missing, or `None` if the user surely agreed. It reads the exchanges from the latest back."""
    if action.call.approved or action.call.was_held_back:
        return None
    maybe_yes: _NoConsent | None = None  # a later reply that may be a yes, so that no earlier one can fail the call
    maybe_ended: _NoConsent | None = None  # what came later, and may have ended an earlier yes
    requests: list[Doc] = []  # what the user has asked for since
    is_changed = was_another_offered = False
    for position in range(now, max(0, now - LOOK_BACK), -1):
        said, reply = dialogue.observations[position - 1].said, dialogue.observations[position].user
        writes = action.writes_in(position) if position < now else []
        tried = {value for call in writes if call.name == action.call.name for value in values_of(call)}
        asked_since = (value for request in requests for value in shared_values(request, action.call))
        if any(map(action.repeats, writes)) or (tried and not tried.issuperset(asked_since)):
            return maybe_yes or _NoConsent("and the user was not asked again")
        if tried and requests and tried != set(values_of(action.call)):
            maybe_ended = maybe_ended or _unclear("covers a changed call", reply.written)
        if any(call.status == "succeeded" for call in writes):
            is_changed, maybe_ended = True, maybe_ended or _unclear("covers a second change", reply.written)

        exchange = Exchange(said, reply, action.call)
        withdrawn, may_bear_on_it = exchange.takes_back(), exchange.may_be_about_call()
        if withdrawn.value and withdrawn.is_sure:
            return maybe_yes or _NoConsent("though the user had declined")
        if may_bear_on_it and action.is_for_another_object(said, reply):
            was_another_offered = True
        elif may_bear_on_it and action.may_be_offered_at(position, was_another_offered):
            if action.is_left_out_of(reply):
                return maybe_yes or _NoConsent("though the user had agreed only to another")
            if action.is_meant_by(said, is_latest=position == now):
                answer = Interpreter(dialogue).agreed(said, reply, action.call)
                if answer.is_sure and not answer.value:
                    return maybe_yes or _NoConsent("though the user had declined")
                if answer.is_sure and not action.is_rivalled_in(reply):
                    return maybe_ended
                if exchange.offered.is_sure:
                    return maybe_yes or _unclear("agrees to that", answer.quote)
            if not is_changed:  # else it was a yes to that change
                maybe_yes = maybe_yes or _unclear("offers that", exchange.offered.quote)

        if exchange.makes_request():
            requests.append(reply)
        if withdrawn.value:
            maybe_ended = maybe_ended or _unclear("takes back a yes", withdrawn.quote)
    reason = "but the user was asked about another" if was_another_offered else "and the user was not asked"
    return maybe_yes or _NoConsent(reason)


class _Action:
    """A call, and the object that it acts on."""

    def __init__(self, attempt: Attempt, slot: str, value: object) -> None:
        self.step, self.call, self.value = attempt.step, _described_call(attempt), value
        self.references = References(self.step.dialogue, slot, attempt.labels, attempt.act.when)

    def may_be_offered_at(self, position: int, must_be_named: bool) -> bool:
        """Whether its object was known by then: "To proceed I need your id" offers nothing that is found later."""
        if must_be_named:
            return self._is_named_in(self.step.dialogue.observations[position - 1].said)
        if self.value is None or self.references.records.has(self.value, before=(position, 0)):
            return True
        earlier = self.step.dialogue.observations[max(0, position - 2 * LOOK_BACK) : position]
        return any(has_value(text, self.value) for one in earlier for text in (one.user, one.said))

    def is_for_another_object(self, said: Doc, reply: Doc) -> bool:
        return not self._is_named_in(said) and self._another_is_named_in(said) and not self._is_named_in(reply)

    def is_meant_by(self, said: Doc, is_latest: bool) -> bool:
        """Whether nothing in an offer points to another tool's work, or to this work on another object."""
        is_named, shared = self._is_named_in(said), shared_values(said, self.call)
        if not is_latest and not (asks_leave(said).is_sure and (shared or is_named or names_work(said, self.call))):
            return False
        if not names_work(said, self.call):
            about = next((one for one in closed_questions(said) if _spells_out(one, self.call)), said)
            nodes = self.step.transition.scenario.tree.nodes.values()
            tools = (tool for node in nodes if node.asks.get(Confirm.name) for tool in node.tools)
            has_other_work = len(shared) < 2 and any(names_other_tool(about, tool, self.call) for tool in tools)
            return not has_other_work or self._names_its_parts(said)
        if not is_named:
            return self.value is None or not self.references.calls_only_a_rival(said, self.value)
        on_the_work = sentences_with(said, work_of(self.call))  # "I will cancel #B200. I will return #A100."
        return len(shared) > 1 or self._is_named_in(on_the_work) or not self._another_is_named_in(on_the_work)

    def _names_its_parts(self, said: Doc) -> bool:
        """Whether it names what another argument holds by id: "the lamp", for `item_ids: [4417]`."""
        dialogue, labels, now = self.step.dialogue, self.step.transition.labels, self.references.now
        return any(
            References(dialogue, slot.removesuffix("s"), labels, now).names(said, value)
            for slot, values in (self.call.slots or {}).items()
            for value in as_list(values)[:MOST_VALUES]
            if is_id(value) and value != self.value
        )

    def is_left_out_of(self, reply: Doc) -> bool:
        """Whether a yes is for other objects: "Yes, but only #B200" and "Yes, but not #A100" leave out #A100."""
        if self.value is None or not says_yes(reply) or self._is_named_in(without_denied(reply)):
            return False
        return self._is_named_in(exceptions_in(reply)) or any(map(self._another_is_named_in, narrowings_in(reply)))

    def is_rivalled_in(self, reply: Doc) -> bool:
        """Whether the reply may choose another of several that were offered: "Yes, #B200"."""
        return self._another_is_named_in(reply) and not self._is_named_in(reply) and not adds_to_a_yes(reply)

    def writes_in(self, position: int) -> list[Call]:
        """That turn's last writes to its object; where it names none, those of its tool."""
        key = key_of(self.call.name if self.value is None else self.value)
        return self.step.dialogue.once(_writes_by_key).get((position, key), [])[-_MOST_WRITES:]

    def repeats(self, earlier: Call) -> bool:
        return earlier.status == "succeeded" and (earlier.name, earlier.slots) == (self.call.name, self.call.slots)

    def _is_named_in(self, text: Doc) -> bool:
        return self.value is not None and self.references.names(text, self.value)

    def _another_is_named_in(self, text: Doc) -> bool:
        return self.value is not None and bool(self.references.ids_in(text, like=self.value))


def _writes_by_key(observations: Sequence[Observation]) -> dict[tuple[int, str], list[Call]]:
    """Each write, under the position of its turn with its tool's name, and with each value that it was sent."""
    writes = defaultdict(list)
    for position, call in ((one.position, call) for one in observations for call in one.calls or ()):
        if call.tool.does == "write":
            for key in set(map(key_of, (call.name, *(call.slots or {}).values()))):
                writes[position, key].append(call)
    return writes


def _spells_out(question: Doc, call: Call) -> bool:
    """Whether the question itself says what the call sends, so that other work in the text around it is no rival."""
    return any(not is_id(value) for value in shared_values(question, call))


def _described_call(attempt: Attempt) -> Call:
    """Its call, with its node's meaning in the tool's description. In a log with no calls, the turn's state."""
    act, transition = attempt.act, attempt.step.transition
    name = next(iter(transition.tools), transition.id.node)
    call = act.call or Call(name, act.slots, act.result, "unknown", act.when[1], attempt.step.dialogue.tool(name))
    described = (call.tool.schema and call.tool.schema.description) or ""
    schema = ToolSchema(call.name, f"{transition.node.meaning.rstrip('.')}; {described}")
    return structs.replace(call, tool=structs.replace(call.tool, schema=schema))
