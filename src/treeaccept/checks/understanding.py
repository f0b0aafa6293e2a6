"""Whether the assistant understood the question."""

from treeaccept.binding.step import Step, Transition
from treeaccept.checks.base import Check, RowKind, Stage
from treeaccept.checks.findings import Finding, Findings, failed, unrecorded
from treeaccept.text import among, keeps, same
from treeaccept.tree.keys import Column, Key, more_accepted


def _one_name_with_commas(names: tuple[str, ...]) -> str | None:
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
            if slot in step.expected_state:
                note = "the user gave {slot} {expected}, but the turn holds " + (
                    "none" if actual is None else "{actual}"
                )
                findings += failed(note, slot=slot, expected=value, actual=actual)
            elif step.parent and same((step.parent.actual_state or {}).get(slot), actual):
                findings += failed(
                    "the user withdrew {slot}, but the turn still holds {actual}", slot=slot, actual=actual
                )
        return findings
