"""treeaccept beside pydantic-evals and a bare loop, as whole processes on the same turns."""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from measure import REPOSITORY, TREEACCEPT, measure, show
from workload import write_project

HERE = Path(__file__).parent
PEER_LIMIT = 30_000  # turns; a million would take pydantic-evals minutes and gigabytes
NEED_CALLS = {"invented_argument", "as_agreed", "claimed_action", "repeated_call"}  # audit.py gives these their work


def require_full_work(root: Path, planted: int, has_rows: bool) -> None:
    """Stops unless the matrix has just the planted faults, and each check judged every turn that it could."""
    scenarios = json.loads((root / "reports" / "scenario_acceptance_matrix.json").read_bytes())["scenarios"]
    findings = [found for scenario in scenarios for row in scenario["rows"] for found in row["findings"]]
    causes = sum(found["count"] for found in findings if found["outcome"] == "cause")
    if causes != planted:
        raise SystemExit(f"{planted} faults were planted, but treeaccept saw {causes}")
    counts = [count for scenario in scenarios for count in scenario["checks"]]
    idle = {count["check"] for count in counts if count["judged"] < count["turns"]}
    idle |= {"grounded", "wrong_record", "object", "non_answer"} - {count["check"] for count in counts}
    if idle := idle - NEED_CALLS - (set() if has_rows else {"grounded"}):  # a reference is no source of values
        raise SystemExit(f"the workload lets these checks stand aside: {', '.join(sorted(idle))}")


def compare(turns: int, has_rows: bool, root: Path, peer_python: str) -> list[tuple]:
    """A row of wall times, and one of processor times."""
    file, planted = write_project(root, turns, has_rows=has_rows), turns // 3 // 20
    repeat = 7 if turns < 1000 else 1
    ours = measure([*TREEACCEPT, "run"], root, exits=[1], repeat=repeat)
    require_full_work(root, planted, has_rows)
    bare, peer = measure([sys.executable, HERE / "peer_bare.py", file], root, exits=[0]), None
    if turns <= PEER_LIMIT:
        peer = measure([peer_python, HERE / "peer_pydantic_evals.py", file], root, exits=[0], repeat=repeat)
    if (seen := {int(run.output.split()[-1]) for run in (bare, peer) if run}) != {planted}:
        raise SystemExit(f"{planted} faults were planted, but the peers saw {seen}")
    rows = []
    for clock, name in (("seconds", "wall"), ("processor_seconds", "processor")):
        own, peers, floor = (run and getattr(run, clock) for run in (ours, peer, bare))
        work = (turns, "rows" if has_rows else "references", name)
        rows.append((*work, own, peers, floor, peers and peers / own, own / floor, round(ours.megabytes)))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most", type=int, default=1_000_002, help="turns in the largest run")
    parser.add_argument("--peer-python", default=sys.executable, help="a Python that has pydantic-evals and msgspec")
    options = parser.parse_args()
    works, rows = ((60, True), (PEER_LIMIT, True), (PEER_LIMIT, False), (options.most, False)), []
    with tempfile.TemporaryDirectory() as folder:
        for number, (turns, has_rows) in enumerate(works):
            rows += compare(turns, has_rows, Path(folder, str(number)), options.peer_python)
        example = measure([*TREEACCEPT, "run", "--out", folder], REPOSITORY, exits=[0], repeat=5)
    seconds = ("treeaccept s", "pydantic-evals s", "bare loop s")
    headers = ("turns", "evidence", "time", *seconds, "times faster", "times the bare loop", "peak MB")
    show("Beside the peers", headers, rows)
    print(f"\nThe shipped example: {example.seconds:.2f} s. Load average: {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
