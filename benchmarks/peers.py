"""treeaccept beside pydantic-evals and a bare loop, as whole processes on the same turns."""

import json
import sys
import tempfile
from pathlib import Path

from measure import REPOSITORY, TREEACCEPT, measure, show
from workload import conversations, write_lines, write_project

HERE = Path(__file__).parent
MILLION = 1_000_002
REPEATS = {60: 7, 30_000: 3, MILLION: 1}
PEER_LIMIT = 100_000  # turns; a million would take pydantic-evals minutes and gigabytes


def causes_found(root: Path) -> int:
    matrix = json.loads((root / "reports" / "scenario_acceptance_matrix.json").read_bytes())
    findings = (found for scenario in matrix["scenarios"] for row in scenario["rows"] for found in row["findings"])
    return sum(found["count"] for found in findings if found["outcome"] == "cause")


def compare(turns: int, root: Path) -> tuple:
    file, planted, repeat = write_project(root, turns), turns // 3 // 20, REPEATS[turns]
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


def compare_without_given(root: Path) -> tuple:
    """Most logs do not record what the user gave. The bare loop needs it, so it reads the file that has it."""
    bare = measure([sys.executable, HERE / "peer_bare.py", root / "reports/turns/turns.jsonl"], root, exits=[0])
    turns = (turn for played in conversations(MILLION) for turn in played)
    file = write_lines(root / "bare.jsonl", ({key: turn[key] for key in turn if key != "given"} for turn in turns))
    ours = measure([*TREEACCEPT, "run", file], root, exits=[1], repeat=1)
    if causes_found(root) != int(bare.output):
        raise SystemExit(f"with no `given`, {causes_found(root)} faults were seen, and not {int(bare.output)}")
    seconds = ours.processor_seconds, bare.processor_seconds
    return MILLION, *seconds, seconds[0] / seconds[1], round(ours.megabytes)


with tempfile.TemporaryDirectory() as folder:
    rows = [compare(turns, Path(folder, str(turns))) for turns in REPEATS]
    without_given = compare_without_given(Path(folder, str(MILLION)))
    example = measure([*TREEACCEPT, "run", "--out", folder], REPOSITORY, exits=[0], repeat=5)
seconds = ("treeaccept s", "pydantic-evals s", "bare loop s")
show("Beside the peers", ("turns", *seconds, "times faster", "times the bare loop", "peak MB", "faults"), rows)
headers = ("turns", "treeaccept s", "bare loop s", "times the bare loop", "peak MB")
show("With no `given`, in processor time", headers, [without_given])
print(f"\nThe shipped example: {example.seconds:.2f} s")
