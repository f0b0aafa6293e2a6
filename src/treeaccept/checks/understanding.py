"""Whether the assistant understood the question."""

from typing import Any

from treeaccept.binding.repeated_questions import spells_out_a_value
from treeaccept.binding.step import Step, Transition
from treeaccept.checks import places
from treeaccept.checks.base import Check, RowKind, Stage
from treeaccept.checks.confirmation import AsAgreed
from treeaccept.checks.findings import Finding, Findings, failed, proved, unjudged, unrecorded
from treeaccept.dialogue.multiple_values import Several, is_among, values_of
from treeaccept.reading.interpreter import Interpreter
from treeaccept.text import among, keeps, mentions, same
from treeaccept.tree.keys import Column, Key, more_accepted
from treeaccept.tree.schema import Tree


def _one_name_with_commas(names: tuple[str, ...], tree: Tree) -> str | None:
    """Such a name would match nothing, and so always pass."""
    joined = next((name for name in names if "," in name), None)
    return joined and f"`must_not_call` has the one name `{joined}`; write a list as [a, b]"


class Intent(Check):
    """The intent is wrong; or the node names none and only other capabilities ran; or a `must_not_call` ran."""

    name = "intent"
    stage = Stage.INTENT
    defect_class = "semantic_understanding_gap"
    keys = (
        Key(
            name,
            column=Column.INTENT,
            place=10,
            heads_column=True,
            shown_on_object_edges=True,
            asks_less=more_accepted,
            decides=(defect_class, "followup_action_resolution_gap"),
        ),
        Key("must_not_call", column=Column.CAPABILITY, place=13, refusal=_one_name_with_commas),
    )

    def applies(self, transition: Transition) -> bool:
        return bool(transition.tools) or super().applies(transition)

    def run(self, step: Step) -> Findings:
        return _wrong_intent(step)


def _wrong_intent(step: Step) -> list[Finding] | None:
    intents, forbidden, tools = step.asks["intent"], step.asks["must_not_call"], step.transition.tools
    chosen, ran = step.observation.turn.intent, step.observation.capabilities
    if forbidden:
        called = (call.name for call in step.observation.calls or ())
        if name := among(sorted({*(ran or ()), *called}), forbidden):
            return failed("{actual} ran, which it must not", actual=name)
    if step.work and not step.work.is_main:
        return None  # its own tool ran, and the recorded intent is another node's
    if intents:
        if chosen is None:
            return unrecorded("intent")
        if not among((chosen,), intents):
            return failed("the intent was {actual}, not {expected}", expected=intents, actual=chosen)
    elif tools and ran and not among(ran, tools):
        return failed("{actual} ran, not {expected}", expected=tools, actual=sorted(set(ran)))
    if ran is None and (forbidden or (tools and not intents)):
        return unrecorded("capability")
    return None


class Action(Check):
    """The edge's object is held, and `intent` fails."""

    name = "action"
    stage = Stage.ACTION
    defect_class = "followup_action_resolution_gap"
    rows: tuple[RowKind, ...] = ("edge",)

    def applies(self, transition: Transition) -> bool:
        return bool(transition.objects)

    def run(self, step: Step) -> Findings:
        findings = _wrong_intent(step)
        if not findings or findings[0].kind != "failed":
            return findings
        slot, wrong = step.transition.objects[0], findings[0]
        held = (step.actual_state or {}).get(slot)
        if held is None or not same(step.expected_state.get(slot, held), held):
            return None
        return failed("{detail} was kept, but " + wrong.note, expected=wrong.expected, actual=wrong.actual, detail=held)


class Given(Check):
    """A value given in this turn is not held, or a withdrawn one still is."""

    name = "given"
    stage = Stage.CARRY_OVER
    defect_class = "semantic_understanding_gap"

    def applies(self, transition: Transition) -> bool:
        return not transition.is_again

    def run(self, step: Step) -> Findings:
        if not step.given or step.actual_state is None:
            return None
        transition, findings = step.transition, []
        for slot, value in step.given.items():
            actual = step.actual_state.get(slot)
            if keeps(step.expected_state.get(slot), actual) or slot == transition.picked:
                continue
            if slot in transition.carried and slot not in step.slots_changed:
                continue  # its invariant judges it
            if actual is None and step.state_from_calls and _went_to_another_job(step, slot, value):
                continue
            if isinstance(actual, Several) and _joins_the_parents(step, slot, value, actual):
                continue
            if _was_understood(step, value, actual):
                continue  # `as_agreed` has the one task for it
            if slot in step.expected_state:
                held = "none" if actual is None else "{actual}"
                note = "the user gave {slot} {expected}, but the turn holds " + held
                found = failed(note, slot=slot, expected=value, actual=actual)
                findings += proved(found, *places.of_slot(step, slot, value, actual))
            elif step.parent and same((step.parent.actual_state or {}).get(slot), actual):
                note = "the user withdrew {slot}, but the turn still holds {actual}"
                findings += failed(note, slot=slot, actual=actual)
        return findings


class GivenAgain(Given):
    """A node is asked again, and the new value is not held."""

    name = "given_again"
    rows: tuple[RowKind, ...] = ("edge",)

    def applies(self, transition: Transition) -> bool:
        return transition.is_again

    def run(self, step: Step) -> Findings:
        user = step.observation.turn.user
        if step.given or not spells_out_a_value(step.transition, user):
            return super().run(step)
        if _shows_no_change(step):
            return failed("the turn holds the same values as before, though the user asked “{actual}”", actual=user)
        return unjudged("nothing shows which value “{actual}” asks for; add it in a second set of anchors", actual=user)


def _shows_no_change(step: Step) -> bool:
    """The turn shows a slot that might have changed, and none did. One with no call shows none."""
    held = step.actual_state or {}
    is_shown = held.keys() - step.transition.carried and (step.observation.calls or not step.state_from_calls)
    return bool(is_shown and step.parent and held == step.parent.actual_state)


def _was_understood(step: Step, value: Any, actual: Any) -> bool:
    """The assistant offered or reported the right value, and only its write has another."""
    turn = (step.observation.parts or [step.observation])[-1]
    if not step.asks.get(AsAgreed.name) or not any(call.tool.may_write for call in turn.calls or ()):
        return False
    reading = Interpreter(step.dialogue).rival(turn)
    rival = reading.value if reading.is_sure else None
    return bool(rival and same(rival.argument.value, actual) and mentions(rival.quote, value))


def _went_to_another_job(step: Step, slot: str, value: Any) -> bool:
    """The user asked for more than this node does, and a look-up or another node's call has the value."""
    if slot in step.transition.carried:
        return False
    shares_turn = step.work and step.work.shares_turn
    calls = (call for call in step.observation.calls or () if shares_turn or not call.tool.may_write)
    return any(keeps(value, step.transition.labels.get(call.slots, slot)) for call in calls)


def _joins_the_parents(step: Step, slot: str, value: Any, held: Several) -> bool:
    """ "And York too?" rightly gives a call for York beside the one for Leeds."""
    before = values_of((step.parent.actual_state or {}).get(slot)) if step.parent else ()
    is_carried = slot in step.transition.carried
    return is_among(value, held) and (not is_carried or all(is_among(one, [value, *before]) for one in held))
