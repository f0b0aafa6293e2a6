"""A turn's calls, shared out among its nodes, and which of their failures are no fault of the assistant."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from treeaccept.binding.acts import Act, Done, acts_of, state_of, state_of_any, without_retried
from treeaccept.binding.given import anchors_at
from treeaccept.binding.identify import Identified
from treeaccept.binding.rules import TreeNode
from treeaccept.binding.step import Work
from treeaccept.dialogue.calls import is_empty, results_of
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.slot_aliases import without_blanks
from treeaccept.evidence.index import END_OF_TURN, Evidence
from treeaccept.logs.turn import Slots
from treeaccept.reading.replies import finds_nothing, reports_failure
from treeaccept.text import among, fold, mentions, same
from treeaccept.text.json_values import labelled_values

TYPED_WITHIN = 10  # turns


def work_of(identified: Identified, dialogue: Dialogue, done: Done) -> dict[TreeNode, Work]:
    """Also notes in `done` what succeeded."""
    work = {node: _work_at(node, identified, dialogue, done) for node in identified.nodes}
    for node, found in work.items():
        if node.scenario.has_guards:
            done.add(node.scenario.id, node.name, found.acts)
    return work


def _work_at(node: TreeNode, identified: Identified, dialogue: Dialogue, done: Done) -> Work:
    observation, scenario = identified.observation, node.scenario
    turn, calls = observation.turn, observation.calls
    acts = acts_of(observation, node.tools, node.labels, node.defaults)
    if acts and scenario.has_guards and node.without_parent.signs_in:  # to find nobody is no sign-in
        acts = [structs.replace(act, succeeded=False) if _found_nobody(act) else act for act in acts]
    judged = without_retried(acts, scenario.objects)

    state, evidence = turn.state and without_blanks(node.labels.renamed(turn.state)), turn.evidence
    from_calls = calls is not None and state is None
    if calls is not None:
        if from_calls:
            state = state_of(judged) if acts else state_of_any(calls, node.labels, node.defaults)
        evidence = results_of(calls, node.tools) if evidence is None else evidence

    expected_errors = node.without_parent.node.asks.used_as["excuses"]
    anchors = anchors_at(node, dialogue, observation)
    failed = [act for act in judged if not act.succeeded]
    errors = [act for act in failed if not (act.call and act.call.was_held_back)]
    faults = [act for act in errors if not _is_excused(act, expected_errors, observation, dialogue, anchors)]
    return Work(
        state=state,
        state_from_calls=from_calls,
        evidence=evidence,
        acts=acts or _turn_as_act(observation, node, state, evidence),
        faults=faults,
        is_excused=bool(failed) and not faults and len(failed) == len(judged),
        is_main=node is identified.node,
        is_on_the_way=node is not identified.node and any(other.name in node.below for other in identified.nodes),
        shares_turn=len(identified.nodes) > 1,
        done=done,
    )


def _found_nobody(act: Act) -> bool:
    return act.result is not None and is_empty(act.result)


def _turn_as_act(observation: Observation, node: TreeNode, state: Slots | None, evidence: Any) -> list[Act]:
    """For a log that shows no call of the node's: none if it shows that the node's work did not run."""
    ran = observation.capabilities
    if ran is not None and not (among(ran, node.tools) if node.tools else ran):
        return []
    return [Act((observation.position, END_OF_TURN), state, evidence, succeeded=not observation.error)]


def _is_excused(
    act: Act, expected: Sequence[str], observation: Observation, dialogue: Dialogue, anchors: Slots
) -> bool:
    """The tree expects this error, or a look-up found nothing for what the user typed; and the answer reports it."""
    error, answer = _text_of(act.result), observation.said
    failure = reports_failure(answer)
    may_report = failure.value or not failure.is_sure
    if known := [text for text in expected if text.strip() and fold(text) in fold(error)]:
        return may_report or any(mentions(answer, max(text.split(), key=len)) for text in known)
    found_nothing = finds_nothing(error) or is_empty(act.result)
    if act.does == "write" or not (found_nothing and may_report):
        return False
    values = [value for _, value in labelled_values(act.slots) if type(value) in (str, int)]
    earlier = dialogue.observations[max(0, observation.position - TYPED_WITHIN) : observation.position + 1]
    typed = [value for value in values if any(_types(before.turn.user or "", value) for before in earlier)]
    return any(not _is_known_to_exist(value, act, dialogue, anchors) for value in typed)


def _text_of(result: Any) -> str:
    return " ".join(str(value) for _, value in labelled_values(result) if type(value) in (str, int))


def _types(user: str, value: str | int) -> bool:
    return mentions(user, value) or (len(str(value)) > 3 and str(value).casefold().lstrip("#") in user.casefold())


def _is_known_to_exist(value: Any, act: Act, dialogue: Dialogue, anchors: Slots) -> bool:
    """Then the tool should have found it."""
    is_anchor = any(same(anchor, value) for anchor in anchors.values())
    return is_anchor or dialogue.once(Evidence).has(value, before=act.when)
