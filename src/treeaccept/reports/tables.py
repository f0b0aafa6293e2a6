"""Tables for Markdown and for the terminal. tabulate takes every cell as text, so `007` and `1e3` stay as they are."""

from collections.abc import Sequence

from click import style
from tabulate import DataRow, TableFormat, tabulate

from treeaccept.text.printable import one_line
from treeaccept.verdict.judgement import Judgement

Cells = Sequence[str]
TIMINGS_HEADING = "Time and tokens of a turn"
_TIMINGS = ("node", "turns", "median seconds", "p95 seconds", "median tokens", "p95 tokens")
BETWEEN_CELLS = " | "
_PIPES = DataRow("| ", BETWEEN_CELLS, " |")
_UNPADDED = TableFormat(None, None, None, None, _PIPES, _PIPES, padding=0, with_header_hide=None)


def markdown_table(header: Cells, rows: Sequence[Cells]) -> str:
    """The cells are Markdown already. Nothing is padded, so that one changed cell changes one line.

    tabulate spends microseconds on each cell, so neighbours that many rows share may come joined as one.
    """
    parts = [header, ["---"] * len(header)], rows
    return "\n".join(tabulate(part, tablefmt=_UNPADDED, stralign=None, disable_numparse=True) for part in parts if part)


def terminal_table(header: Cells, rows: Sequence[Cells], align: str = "right") -> list[str]:
    """Its lines, indented. `align` is for the columns after the first, which names the row."""
    table = tabulate(
        [[style(name, dim=True) for name in header], *rows],
        tablefmt="plain",
        colalign=["left", *[align] * len(header[1:])],
        disable_numparse=True,
        preserve_whitespace=True,
    )
    return [f"  {line}" for line in table.split("\n")]


def timing_cells(judgement: Judgement) -> list[list[str]]:
    """The header, and a row for each node, the slowest first. Empty if no turn records seconds or tokens."""
    found = [(judged.result.id, timing) for judged in judgement.scenarios for timing in judged.timings]
    found.sort(key=lambda one: (-(one[1].p95_seconds or 0), -(one[1].p95_tokens or 0)))
    rows = [
        [
            one_line(f"{scenario}/{timing.node}" if len(judgement.scenarios) > 1 else timing.node),
            f"{timing.turns:,}",
            *("" if value is None else f"{value:,.2f}" for value in (timing.median_seconds, timing.p95_seconds)),
            *("" if value is None else f"{value:,.0f}" for value in (timing.median_tokens, timing.p95_tokens)),
        ]
        for scenario, timing in found
    ]
    filled = [place for place in range(len(_TIMINGS)) if any(row[place] for row in rows)]
    return [[row[place] for place in filled] for row in (_TIMINGS, *rows)] if rows else []
