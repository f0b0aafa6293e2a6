"""The classes of defect, and whose work each is."""

from typing import Literal

DefectClass = Literal[
    "domain_anchor_gap",
    "runtime_capability_gap",
    "edge_carryover_gap",
    "object_memory_gap",
    "followup_action_resolution_gap",
    "semantic_understanding_gap",
    "bundle_reuse_gap",
    "answer_shape_mismatch",
    "field_mapping_gap",
    "ordering_semantics_mismatch",
    "business_utility_gap",
    "loop_coverage_gap",
]
COVERAGE_GAP: DefectClass = "loop_coverage_gap"


def owner_of(defect_class: DefectClass | None) -> Literal["coder", "analyst"]:
    """The analyst's are those where the tree or the tests need work."""
    return "analyst" if defect_class in ("domain_anchor_gap", COVERAGE_GAP) else "coder"
