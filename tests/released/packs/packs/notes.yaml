# An invented notes app. A pack is a plan of what to observe, not a record of a run.
schema: ux-scenario-pack/0
pack_id: notes
status: draft
authority: advisory
gate_eligible: false
local_only: true
subject: {repository: example/notes, source_revision: 0123456789abcdef0123456789abcdef01234567}
journeys:
  - id: rename-note
    goal: Rename a note without losing its text.
    fixture_ref: one-note
    preconditions: [The notebook holds one note.]
    steps:
      - id: rename
        action: Give the note the title Groceries.
        assertions: [The list shows the new title., The note's text is unchanged.]
        evidence_required: [action_log, persisted_state]
    rubric_dimensions: [effectiveness, usability, simplicity, clarity, feel]
    budget: {max_actions: 10, max_seconds: 120, max_judge_calls: 1, max_retries: 0}
