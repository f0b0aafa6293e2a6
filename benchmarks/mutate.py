"""`mutate`, `draft` and `lint` on the shipped example, and on generated logs of growing length."""

import sys
import tempfile
from pathlib import Path

from measure import REPOSITORY, TREEACCEPT, measure, show
from workload import write_project

SIZES = [int(turns) for turns in sys.argv[1:]] or [30_000, 1_000_000]


def row(name: str, root: Path, repeat: int) -> tuple[object, ...]:
    mutated, linted = (measure([*TREEACCEPT, command], root, repeat=repeat) for command in ("mutate", "lint"))
    with tempfile.TemporaryDirectory() as empty:
        drafted = measure([*TREEACCEPT, "draft", root / "reports" / "turns"], Path(empty), repeat=1)
    mutants = mutated.output.partition(" planted")[0].split()[-2]
    return name, mutants, mutated.seconds, mutated.megabytes, drafted.seconds, linted.seconds


rows = [row("the shipped example", REPOSITORY, repeat=5)]
for turns in SIZES:
    with tempfile.TemporaryDirectory() as folder:
        write_project(Path(folder), turns)
        rows.append(row(f"{turns:,} turns of 50 trees", Path(folder), repeat=1))
show("Authoring", ("results", "mutants", "mutate, s", "mutate, MB", "draft, s", "lint, s"), rows)
