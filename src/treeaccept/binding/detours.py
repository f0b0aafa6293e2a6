"""Whether the assistant has stopped to ask before a node's work is done. The player and the judge both go by this."""

from collections.abc import Mapping, Sequence

from treeaccept.dialogue.observation import Observation
from treeaccept.reading.questions import facts_asked, questions_in
from treeaccept.reading.replies import asks_leave, closed_questions, has, reply_to, says_yes
from treeaccept.text import Doc, among, mentions
from treeaccept.tree.schema import Node

_AROUND_A_VALUE = 3  # words, as in "I said in March"


def is_waiting(step: Observation, node: Node, facts: Mapping[str, str]) -> bool:
    """`step` is the node's turn, joined with its detours so far."""
    if step.error or has_done(step, node.tools):
        return False
    if facts_asked(step.said, facts):
        return True
    if any(call.status == "failed" and among((call.name,), node.tools) for call in step.calls or ()):
        return False  # what it offers after a refusal is other work
    if not questions_in(step.said):
        return False
    if node.asks.guards_a_write or any(step.tool(name).does == "write" for name in node.tools):
        may_be_done = step.capabilities is None and any(says_yes(reply.user) for reply in step.parts[1:])
        return not (may_be_done and _may_be_an_answer(step))
    return bool(step.capabilities) or not _may_be_an_answer(step)


def has_done(step: Observation, tools: Sequence[str]) -> bool:
    """Whether one of these tools did its work. Where the log cannot show that, whether any work was done."""
    if own := [call for call in step.calls or () if among((call.name,), tools)]:
        return any(not call.did_no_work and call.tool.is_done for call in own)
    if tools and step.capabilities is not None:
        return bool(among(step.capabilities, tools))
    return bool(step.capabilities or step.turn.evidence or step.turn.rows or step.turn.fields)


def _may_be_an_answer(step: Observation) -> bool:
    """An answer may show no call, and end in an offer: "It cost $5. Would you like a receipt?"."""
    questions = questions_in(step.said)
    told = [sentence for sentence in step.said.sentences if sentence not in questions]
    if not told or any(has(question, "which") for question in questions):
        return False
    figures = (word for sentence in told for word in sentence.words if not word.replace("'", "").isalpha())
    return bool(closed_questions(step.said)) or any(not mentions(step.user, figure) for figure in figures)


def only_gives(reply: Doc, value: object) -> bool:
    """Whether the reply is this value, and little else."""
    return mentions(reply, value) and len(reply.words) <= len(str(value).split()) + _AROUND_A_VALUE


def ends_in_a_no(step: Observation) -> bool:
    """Whether the user's last reply is a plain no to a request for leave."""
    if not step.parts:
        return False
    reply = reply_to(step.parts[-1].user)
    return reply.is_sure and not reply.value and asks_leave(step.parts[-2].said).value
