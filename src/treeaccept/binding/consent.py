"""Whether the assistant said what it would do, to this object, and the user then agreed."""

from treeaccept.binding.acts import Act
from treeaccept.binding.references import References
from treeaccept.binding.step import Step
from treeaccept.text import mentions, replies
from treeaccept.text.actions import ALSO_CALLED, actions_in, actions_of_tool, words_of_name
from treeaccept.text.sentences import sentences

LOOK_BACK = 6  # replies; an assistant often gathers a last detail, or a second job, after the yes
_COME_WITH_ANY_WORK = {"refund", "pay"}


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
        elif is_proposed and action.is_left_out_of(reply):
            return "though the user had agreed only to another"
        elif is_proposed and (_agrees(reply, asked) or action.is_ordered_in(reply, asked)):
            return None
        elif _declines(reply, asked) and (is_proposed or action.is_named_in(reply)):
            return "though the user had declined" if position == now else "and the user had not agreed"
        elif is_proposed:
            reason = "and the user had not agreed"
    return reason


def _agrees(reply: str, asked: str) -> bool:
    if replies.only_asks_for_details(asked):
        return replies.says_go_ahead(reply)
    return replies.agrees(reply) or replies.echoes(reply, asked)


def _declines(reply: str, asked: str) -> bool:
    """A plain no to "anything else?" means "that is all"."""
    return replies.holds_back(reply) if replies.asks_for_more(asked) else replies.refuses(reply)


class _Action:
    def __init__(self, act: Act, slot: str | None, step: Step) -> None:
        self.step, self.tool, self.slot = step, act.tool, slot
        self.value = (act.slots or {}).get(slot or "")
        self.kinds = actions_of_tool(act.tool or step.transition.id.node)
        self.other_names = {name for kind in self.kinds if kind != "change" for name in ALSO_CALLED.get(kind, ())}
        self.own_words = set(words_of_name(act.tool or step.transition.id.node))
        self.references = References(step.dialogue, slot or "", step.transition.labels, act.when)

    def is_proposed_in(self, answer: str) -> bool:
        """ "Shall I go ahead?" will do, unless the answer offers only some other work."""
        offers, awaits_yes = replies.offers_to_act(answer), replies.awaits_yes(answer)
        if self.is_named_in(answer) or self.own_words & replies.deeds_offered_in(answer):
            return offers or (awaits_yes and "?" in answer)
        if not awaits_yes or replies.offers_to_look(answer):
            return False
        offered = actions_in(", ".join(f"to {offer}" for offer in replies.offers_in(answer)))
        if offered & self.other_names:
            return True
        if self.kinds and not self._names_object(answer):
            return offers and not offered and actions_in(answer) <= _COME_WITH_ANY_WORK
        return offers and not (self.kinds and offered - _COME_WITH_ANY_WORK)

    def object_was_known_at(self, position: int) -> bool:
        """ "To proceed I need your order id" proposes nothing for the order that is found afterwards."""
        if self.value is None or self.references.records.has(self.value, before=(position, 0)):
            return True
        earlier = self.step.dialogue.observations[max(0, position - 2 * LOOK_BACK) : position]
        return any(mentions(text or "", self.value) for one in earlier for text in (one.turn.user, one.answer))

    def is_for_another_object(self, answer: str, must_name_object: bool) -> bool:
        if self.value is None:
            return False
        if self._names_object(answer):
            return self._is_named_in_passing(answer, must_name_object)
        if must_name_object or self.references.ids_in(answer, like=self.value):
            return True
        return self.is_named_in(answer) and self.references.calls_only_a_rival(answer, self.value)

    def _is_named_in_passing(self, answer: str, is_earlier: bool) -> bool:
        """In "Cancel #A100. Return #B200", the cancelling is for #A100 alone."""
        passages = [sentence for line in answer.splitlines() for sentence in sentences(line)]
        on_the_work = [passage for passage in passages if self.is_named_in(passage)]
        if any(self._names_object(passage) or passage.rstrip("* ").endswith(":") for passage in on_the_work):
            return False
        if is_earlier:
            lines = (line for line in answer.splitlines() if self._names_object(line))
            is_on_a_line_of_work = any(self.is_named_in(line) for line in lines)
            others = (passage for passage in passages if not self._names_object(passage))
            return not is_on_a_line_of_work and any(map(self._names_another, others))
        has_other_work = any(actions_in(one) - _COME_WITH_ANY_WORK for one in passages if self._names_object(one))
        return has_other_work and any(map(self._names_another, on_the_work))

    def is_left_out_of(self, reply: str) -> bool:
        """ "Yes, but only #A100" and "Yes, but not #B200" leave out #B200."""
        if self._names_object(replies.without_denied(reply)) or not replies.agrees(reply):
            return False
        is_excepted = any(map(self._names_object, replies.exceptions_in(reply)))
        return is_excepted or any(replies.narrows(one) and self._names_another(one) for one in sentences(reply))

    def is_ordered_in(self, reply: str, asked: str) -> bool:
        """ "Please cancel it" agrees as well as a yes does, and so does the assistant's own verb."""
        if replies.refuses(reply) or (self._names_another(reply) and not self._names_object(reply)):
            return False
        verbs, kinds = replies.deeds_offered_in(asked), self.kinds | self.other_names
        return any(actions_in(wish, kinds) or replies.orders(wish, verbs) for wish in replies.wishes_in(reply))

    def _names_object(self, text: str) -> bool:
        return self.value is not None and self.references.names(text, self.value)

    def _names_another(self, text: str) -> bool:
        return self.value is not None and bool(self.references.ids_in(text, like=self.value))

    def is_named_in(self, text: str) -> bool:
        return bool(actions_in(text, self.kinds))

    def object_was_changed_in(self, position: int) -> bool:
        labels = self.step.transition.labels
        return any(
            call.status == "succeeded"
            and (call.name == self.tool or actions_of_tool(call.name))
            and labels.get(call.slots, self.slot or "") == self.value
            for call in self.step.dialogue.observations[position].calls or ()
        )
