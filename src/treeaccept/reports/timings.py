"""The table of seconds and tokens, as the terminal, the HTML report and the step summary show it."""

from treeaccept.text.printable import one_line
from treeaccept.verdict.judgement import Judgement

HEADING = "Time and tokens of a turn"
_COLUMNS = ("node", "turns", "median seconds", "p95 seconds", "median tokens", "p95 tokens")
_NOTICEABLE = 0.05  # seconds


def timing_table(judgement: Judgement) -> list[list[str]]:
    """The header, and a row for each node, the slowest first. Empty if no turn records either."""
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
    filled = [place for place in range(len(_COLUMNS)) if any(row[place] for row in rows)]
    return [[row[place] for place in filled] for row in (_COLUMNS, *rows)] if rows else []


def timing_text(judgement: Judgement, most: int | None) -> str | None:
    """With a limit of nodes, none for an assistant that answers at once and spends no tokens."""
    timings = [timing for judged in judgement.scenarios for timing in judged.timings]
    is_worth_telling = any(one.p95_tokens or (one.median_seconds or 0) >= _NOTICEABLE for one in timings)
    if not timings or (most and not is_worth_telling):
        return None
    from tabulate import tabulate

    header, *rows = timing_table(judgement)
    alignment = ["left", *["right"] * len(header[1:])]
    lines = tabulate(rows[:most], header, "plain", disable_numparse=True, colalign=alignment).splitlines()
    if most and rows[most:]:
        lines.append(f"and {len(rows) - most:,} more; --verbose shows all")
    return "\n".join(f"  {line}" for line in lines)
