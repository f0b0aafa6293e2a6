"""The shipped example, and turns a second on a large file."""

import tempfile
from pathlib import Path

from measure import REPOSITORY, TREEACCEPT, measure, show
from workload import write_project

TURNS = 300_000

with tempfile.TemporaryDirectory() as folder:
    root = Path(folder)
    example = measure([*TREEACCEPT, "run", "--out", root / "example"], REPOSITORY, exits=[0])
    write_project(root, TURNS)
    large = measure([*TREEACCEPT, "run"], root, exits=[1])
rows = [("the example", example.seconds, None), (f"{TURNS:,} turns", large.seconds, round(TURNS / large.seconds))]
show("Throughput", ("work", "seconds", "turns a second"), rows)
