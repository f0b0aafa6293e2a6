"""The diff and each report at 10,000 rows, where the rows pass and where they fail."""

import tempfile
from pathlib import Path

from measure import TREEACCEPT, measure, show
from workload import FAMILIES, SCENARIOS, conversations, write_lines, write_trees

COPIES = 13  # of the workload's scenarios, which have 17 rows each
MATRIX = "scenario_acceptance_matrix"


def turns(failing: bool):
    for played in conversations(3 * SCENARIOS * len(FAMILIES), lose_every=10**9):
        for copy in range(COPIES):
            scenario = f"s{int(played[0]['scenario'][1:]) + copy * SCENARIOS:02}"
            for turn in played:
                own = {"scenario": scenario, "conversation": f"{turn['conversation']}-{copy}"}
                fault = {"state": turn["state"] | {"date": f"199{turn['turn']}-01-01"}, "answer_shape": "other"}
                yield turn | own | (fault if failing else {})


with tempfile.TemporaryDirectory() as folder:
    write_trees(root := Path(folder), COPIES * SCENARIOS)
    reports, diffs = [], []
    for rows, status in (("passing", 0), ("failing", 1)):
        run = [*TREEACCEPT, "run", write_lines(root / f"{rows}.jsonl", turns(rows == "failing")), "--out", rows]
        plain = measure(run, root, exits=[status]).seconds
        for kind in ("html", "xml", "csv", "xlsx"):
            seconds = measure([*run, "--report", f"report.{kind}"], root, exits=[status]).seconds
            reports.append((kind, rows, plain, seconds - plain, seconds / plain))
        for form in ("json", "md"):
            diff = [*TREEACCEPT, "diff", f"passing/{MATRIX}.{form}", f"{rows}/{MATRIX}.{form}", "--format", "md"]
            seconds = measure(diff, root, exits=[status]).seconds
            diffs.append((form, f"passing to {rows}", seconds, seconds / plain))
    size = (root / "passing" / f"{MATRIX}.json").read_text("utf-8").count('"family"')
show(f"Reports of {size:,} rows", ("report", "rows", "plain run, seconds", "seconds more", "to a plain run"), reports)
show(f"Diff of two matrices of {size:,} rows", ("form", "rows", "seconds", "to a plain run"), diffs)
