"""treeaccept beside pydantic-evals and a bare loop, as whole processes on the same turns."""

import json
import sys
import tempfile
from pathlib import Path

from measure import REPOSITORY, TREEACCEPT, measure, show
from workload import write_project

HERE = Path(__file__).parent
PEER_LIMIT = 100_000  # turns; a million would take pydantic-evals minutes and gigabytes


def causes_found(root: Path) -> int:
    matrix = json.loads((root / "reports" / "scenario_acceptance_matrix.json").read_bytes())
    findings = (found for scenario in matrix["scenarios"] for row in scenario["rows"] for found in row["findings"])
    return sum(found["count"] for found in findings if found["outcome"] == "cause")


def compare(turns: int, root: Path) -> tuple:
    file, planted, repeat = write_project(root, turns), turns // 3 // 20, 7 if turns < 1000 else 3
    ours = measure([*TREEACCEPT, "run"], root, exits=[1], repeat=repeat)
    bare = measure([sys.executable, HERE / "peer_bare.py", file], root, exits=[0], repeat=repeat)
    seen, peer = [causes_found(root), int(bare.output)], None
    if turns <= PEER_LIMIT:
        peer = measure([sys.executable, HERE / "peer_pydantic_evals.py", file], root, exits=[0], repeat=repeat)
        seen.append(int(peer.output.split()[-1]))
    if set(seen) != {planted}:
        raise SystemExit(f"{planted} faults were planted in {turns} turns, but the tools saw {seen}")
    lead = peer and peer.seconds / ours.seconds
    times = (ours.seconds, peer and peer.seconds, bare.seconds)
    return turns, *times, lead, ours.seconds / bare.seconds, round(ours.megabytes), planted


with tempfile.TemporaryDirectory() as folder:
    rows = [compare(turns, Path(folder, str(turns))) for turns in (60, 30_000, 1_000_002)]
    example = measure([*TREEACCEPT, "run", "--out", folder], REPOSITORY, exits=[0], repeat=5)
seconds = ("treeaccept s", "pydantic-evals s", "bare loop s")
show("Beside the peers", ("turns", *seconds, "times faster", "times the bare loop", "peak MB", "faults"), rows)
print(f"\nThe shipped example: {example.seconds:.2f} s")
