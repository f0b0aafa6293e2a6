"""The table of checks. A turn's causes are the failed checks of the first stage that has any."""

from treeaccept.judge import answer_checks as answer
from treeaccept.judge import edge_checks as edge
from treeaccept.judge import node_checks as node
from treeaccept.judge.step import Check, RowKind
from treeaccept.verdict.matrix import COVERAGE_GAP

NODE: tuple[RowKind, ...] = ("node",)
EDGE: tuple[RowKind, ...] = ("edge",)

# fmt: off
CHECKS = (
    Check(1, "anchor", EDGE, "domain_anchor_gap", edge.anchor, lambda way: way.invariants.selected_object),
    Check(2, "error", NODE, "runtime_capability_gap", node.error, lambda way: True),
    Check(3, "selected_object", EDGE, "edge_carryover_gap", edge.selected_object,
          lambda way: way.invariants.selected_object),
    Check(3, "focus_object", EDGE, "object_memory_gap", edge.focus_object, lambda way: way.invariants.focus_object),
    Check(4, "action", EDGE, "followup_action_resolution_gap", edge.action, lambda way: way.objects),
    Check(5, "intent", NODE, "semantic_understanding_gap", node.intent,
          lambda way: way.node.intent or way.node.capability or way.node.must_not_call),
    Check(6, "given", NODE, "semantic_understanding_gap", node.given, lambda way: True),
    Check(6, "scope", EDGE, "edge_carryover_gap", edge.scope, lambda way: way.invariants.scope),
    Check(6, "scope_if_set", EDGE, "edge_carryover_gap", edge.scope_if_set, lambda way: way.invariants.scope_if_set),
    Check(6, "cleared", EDGE, "edge_carryover_gap", edge.cleared, lambda way: way.invariants.cleared),
    Check(6, "route_family", EDGE, "edge_carryover_gap", edge.route_family, lambda way: way.invariants.route_family),
    Check(6, "answer_mentions", EDGE, "edge_carryover_gap", edge.answer_mentions,
          lambda way: way.invariants.answer_mentions),
    Check(6, "bundle", EDGE, "bundle_reuse_gap", edge.bundle, lambda way: way.invariants.bundle),
    Check(7, "capability", NODE, "runtime_capability_gap", node.capability, lambda way: way.node.capability),
    Check(8, "evidence", NODE, "runtime_capability_gap", node.evidence, lambda way: True),
    Check(9, "answer_shape", NODE, "answer_shape_mismatch", answer.answer_shape, lambda way: way.node.answer_shape),
    Check(10, "fields", NODE, "field_mapping_gap", answer.fields, lambda way: way.node.fields),
    Check(10, "order", NODE, "ordering_semantics_mismatch", answer.order, lambda way: way.node.order),
    Check(11, "direct_answer", NODE, "business_utility_gap", answer.direct_answer, lambda way: way.node.direct_answer),
    Check(11, "usefulness", NODE, "business_utility_gap", answer.usefulness, lambda way: True),
    Check(12, "wording", EDGE + NODE, COVERAGE_GAP, edge.pronoun_wording, lambda way: way.objects),
)
# fmt: on
BY_NAME = {check.name: check for check in CHECKS}
RANK = {name: rank for rank, name in enumerate((*BY_NAME, "coverage"))}

LAST_STAGE_OF_UNDERSTANDING = 5  # up to here the turn answered another question
LAST_STAGE_THAT_HURTS_CHILDREN = 9
LAST_STAGE_ON_SLOTS = 6
