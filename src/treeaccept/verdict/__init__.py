"""Findings to the matrix and the tasks.

| step | files |
|---|---|
| who answers for each finding | `blame`, `cases`, `known` |
| what is kept of a conversation | `tally/`, `examples`, `finding_log` |
| a tally to rows, tasks and a verdict | `scenarios`, which calls `tree_rows`, `requirements`, `tasks` and `policy` |
| the outcome | `matrix` as it is stored; `judgement` and `rows` with their examples |
| what reports quote | `masked`, `exchanges`, `failures` |
"""
