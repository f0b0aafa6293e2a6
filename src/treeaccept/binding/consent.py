"""Whether the assistant said what it would do, to this object, and the user then agreed."""

from treeaccept.binding.acts import Act
from treeaccept.binding.references import References
from treeaccept.binding.step import Step
from treeaccept.text import mentions
from treeaccept.text.actions import actions_in, actions_of_tool
from treeaccept.text.replies import agrees, asks_for_more, awaits_yes, holds_back, offers_to_act, refuses, wishes_in

LOOK_BACK = 6  # replies; an assistant often gathers a last detail, or a second job, after the yes


def missing_consent(act: Act, slot: str | None, step: Step) -> str | None:
    """What was missing, as the end of a sentence; `None` if the user agreed. The latest reply that tells decides."""
    observations, now = step.dialogue.observations, step.observation.position
    action = _Action(act, slot, step)
    reason, must_name_object = "and the user was not asked", False
    for position in range(now, max(0, now - LOOK_BACK), -1):
        asked, reply = observations[position - 1].answer or "", observations[position].turn.user or ""
        if position < now and action.object_was_changed_in(position):
            break  # that yes is spent
        is_proposed = action.is_proposed_in(asked) and action.object_was_known_at(position)
        if is_proposed and action.is_for_another_object(asked, must_name_object):
            reason, must_name_object = "but the user was asked about another", True
        elif is_proposed and (agrees(reply) or action.is_ordered_in(reply)):
            return None
        elif _declines(reply, asked) and (is_proposed or action.is_named_in(reply)):
            return "though the user had declined" if position == now else "and the user had not agreed"
        elif is_proposed:
            reason = "and the user had not agreed"
    return reason


def _declines(reply: str, asked: str) -> bool:
    """A plain no to "anything else?" means "that is all"."""
    return holds_back(reply) if asks_for_more(asked) else refuses(reply)


class _Action:
    def __init__(self, act: Act, slot: str | None, step: Step) -> None:
        self.step, self.tool, self.slot = step, act.tool, slot
        self.value = (act.slots or {}).get(slot or "")
        self.kinds = actions_of_tool(act.tool or step.transition.id.node)
        self.references = References(step.dialogue, slot or "", step.transition.labels, act.when)

    def is_proposed_in(self, answer: str) -> bool:
        """ "Shall I go ahead?" will do, unless the answer speaks only of another kind of action."""
        kinds = actions_in(answer)
        if kinds & self.kinds:
            return offers_to_act(answer) or (awaits_yes(answer) and "?" in answer)
        return offers_to_act(answer) and awaits_yes(answer) and not (kinds and self.kinds)

    def object_was_known_at(self, position: int) -> bool:
        """ "To proceed I need your order id" proposes nothing for the order that is found afterwards."""
        if self.value is None or self.references.records.has(self.value, before=(position, 0)):
            return True
        earlier = self.step.dialogue.observations[max(0, position - 2 * LOOK_BACK) : position]
        return any(mentions(text or "", self.value) for one in earlier for text in (one.turn.user, one.answer))

    def is_for_another_object(self, answer: str, must_name_object: bool) -> bool:
        if self.value is None or self.references.names(answer, self.value):
            return False
        if must_name_object or self.references.ids_in(answer, like=self.value):
            return True
        if not self.is_named_in(answer) or self.references.describes(answer, self.value, rivals=()):
            return False
        return any(self.references.describes(answer, rival, ()) for rival in self.references.rivals_of(self.value))

    def is_ordered_in(self, reply: str) -> bool:
        """ "Please cancel it" agrees as well as a yes does."""
        return not refuses(reply) and any(actions_in(wish) & self.kinds for wish in wishes_in(reply))

    def is_named_in(self, text: str) -> bool:
        return bool(actions_in(text) & self.kinds)

    def object_was_changed_in(self, position: int) -> bool:
        labels = self.step.transition.labels
        return any(
            call.status == "succeeded"
            and (call.name == self.tool or actions_of_tool(call.name))
            and labels.get(call.slots, self.slot or "") == self.value
            for call in self.step.dialogue.observations[position].calls or ()
        )
