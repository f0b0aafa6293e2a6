"""Under GitHub Actions: an annotation for each task, and the step's summary."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from treeaccept.reports.markdown import scenario_blocks, verdict_blocks
from treeaccept.reports.markup import escape
from treeaccept.reports.tables import TIMINGS_HEADING, markdown_table, timing_cells
from treeaccept.reports.words import placed_doubt
from treeaccept.text.printable import counted, one_line, some_of
from treeaccept.verdict.judgement import Judgement

SUMMARY_LIMIT = 2**20
SHOWN_OF_A_KIND = 10  # GitHub drops a step's further errors, and its further warnings


def annotations(judgement: Judgement, workspace: str) -> Iterator[str]:
    """The most urgent errors and warnings, a notice of how many more there are, and one of the doubts."""
    levels: Counter[str] = Counter()
    blocking = {s.id for s in judgement.matrix.scenarios if s.gating and s.verdict != "accepted"}
    for task in judgement.tasks:
        level = "error" if task.scenario in blocking and task.priority != "P2" else "warning"
        levels[level] += 1
        if levels[level] > SHOWN_OF_A_KIND:
            continue
        file = Path(os.path.relpath(task.file, workspace)).as_posix()
        title = " ".join(filter(None, (task.priority, task.scenario, task.defect_class)))
        yield f"::{level} file={_property(file)},line={task.line},title={_property(title)}::{_data(task.summary)}"
    more = [
        counted(count - SHOWN_OF_A_KIND, f"more {level}") for level, count in levels.items() if count > SHOWN_OF_A_KIND
    ]
    if more:
        yield f"::notice title=treeaccept::Not annotated: {' and '.join(more)}. `treeaccept tasks` prints every task."
    if judgement.doubts:
        listed = some_of([f"{doubt.scenario}: {placed_doubt(doubt)}" for doubt in judgement.doubts], 5, "; ")
        yield f"::notice title={_property(counted(judgement.matrix.doubts, 'doubt'))}::{_data(listed)}"


def _data(text: str) -> str:
    return one_line(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def append_summary(judgement: Judgement, file: Path) -> None:
    """The matrix, failing scenarios first, as far as the summary has room."""
    room = SUMMARY_LIMIT - 200 - (file.stat().st_size if file.exists() else 0)
    scenarios = sorted(judgement.matrix.scenarios, key=lambda scenario: scenario.verdict == "accepted")
    blocks = [*verdict_blocks(judgement), *(block for s in scenarios for block in scenario_blocks(judgement, s))]
    if timings := [list(map(escape, row)) for row in timing_cells(judgement)]:
        blocks.append(f"## {TIMINGS_HEADING}\n\n{markdown_table(timings[0], timings[1:])}")
    kept = []
    for block in blocks:
        if (size := len(block.encode()) + 2) <= room:
            kept.append(block)
            room -= size
    if len(kept) < len(blocks):
        kept.append(f"*{counted(len(blocks) - len(kept), 'part')} of the matrix left out for size.*")
    with file.open("a", encoding="utf-8", newline="\n") as summary:
        summary.write("\n\n".join(kept) + "\n")
