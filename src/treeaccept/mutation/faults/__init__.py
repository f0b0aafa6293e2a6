"""The planters of faults. Each takes a site, and gives the mutants that the recording there allows."""

from treeaccept.mutation.faults import actions, answers, rows, slots, work

ON_EDGES = (slots.slot_faults, work.route_faults)
ON_NODES = (
    work.choice_faults,
    work.tool_faults,
    actions.sign_in_faults,
    actions.consent_faults,
    actions.repeat_faults,
    actions.write_faults,
    work.evidence_faults,
    answers.answer_faults,
    rows.row_faults,
)
