"""Observations to nodes, edges and families, and what each turn should hold.

`identify` finds each turn's node, with `wordings` and `detours`. `memory` then makes it a `step`: it asks `given` what
the user gave, `work` what the node's calls did, and `expectation` what the turn should hold. `step_evidence`,
`answer_fields` and `placeholders` read a finished step for the checks.
"""
