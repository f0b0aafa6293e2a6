"""A diff for the terminal, and as a pull request's comment."""

from collections.abc import Iterator

from click import style

from treeaccept.diff.changes import Cause, Counts, Diff, RowChange, TreeChange
from treeaccept.reports.markup import escape, escape_item
from treeaccept.reports.tables import markdown_table, terminal_table
from treeaccept.reports.words import percent, spoken
from treeaccept.text.printable import clip, counted, one_line, some_of

COMMENT_LIMIT = 65_536
MARKER = "<!-- treeaccept diff -->"
SHOWN_SCORES = 20  # in a comment
_SCORES = ("scenario", "was", "is")
_HEADLINES = {"worse": "Worse", "weakened": "Acceptance was weakened", "not_worse": "Nothing got worse"}


def _headline(diff: Diff, allowed: bool) -> str:
    was = "the base has no matrix" if diff.base_verdict is None else f"was {spoken(diff.base_verdict)}"
    permit = ", which is allowed" if allowed and diff.outcome == "weakened" else ""
    chance = " beyond chance" if diff.noise and diff.outcome == "not_worse" else ""
    verdict = spoken(diff.head_verdict)
    now = f"still {verdict}" if diff.base_verdict == diff.head_verdict else f"{verdict} ({was})"
    return f"{_HEADLINES[diff.outcome]}{permit}{chance}: {now}"


def _sections(diff: Diff) -> Iterator[tuple[str, list[str]]]:
    """The most important first, so that a comment loses the least when it is cut."""
    sections = {
        "Weakened acceptance": map(_tree_line, diff.weakened),
        "Regressions": (_cause_line(cause, cause.head_defect_class) for cause in diff.regressions),
        "Changed expectations, to review": map(_tree_line, diff.changed_expectations),
        "May be noise": (_cause_line(cause, cause.head_defect_class) for cause in diff.noise),
        "Not exercised": map(_unexercised_line, diff.not_exercised),
        "Changed defect classes": (
            _cause_line(cause, f"{cause.base_defect_class} → {cause.head_defect_class}")
            for cause in diff.changed_classes
        ),
        "Fixes": (_cause_line(cause, cause.base_defect_class, "was: ") for cause in diff.fixes),
        "Added rows": map(_added_line, diff.added),
    }
    for title, found in sections.items():
        if lines := [clip(one_line(line), 900) for line in found]:
            yield title, lines


def _advisory(gating: bool) -> str:
    return "" if gating else " (does not gate)"


def _tree_line(change: TreeChange) -> str:
    return ": ".join(filter(None, (change.scenario, change.target, change.message))) + _advisory(change.gating)


def _cause_line(cause: Cause, defect_class: str | None, prefix: str = "") -> str:
    if not cause.rows:
        return f"{cause.scenario}: {cause.target}: {'; '.join(cause.details)}{_advisory(cause.gating)}"
    own = [row for row in cause.rows if row.id == cause.rows[0].id]
    families = ", ".join(row.family for row in own)
    place = cause.target if own[0].id == cause.target else f"{own[0].id}, because of {cause.target}"
    others = f"and {counted(len(cause.rows) - len(own), 'row')} after it" if len(cause.rows) > len(own) else None
    statuses = f"{own[0].base_status} → {own[0].head_status}"
    facts = ", ".join(filter(None, (statuses, _rates(own), defect_class, others))) + _advisory(cause.gating)
    details = prefix + clip(some_of(cause.details, 3, "; "), 400)
    repeats = f"about {count:,} repeats on each side would settle it" if (count := cause.repeats_to_settle) else None
    line = f"{cause.scenario}: {place} ({families}): {details} — {facts}"
    return "; ".join(filter(None, (line, repeats, cause.advice)))


def _rates(rows: list[RowChange]) -> str | None:
    """Of all the families together."""
    old, new = _sum([row.base_counts for row in rows]), _sum([row.head_counts for row in rows])
    if not (old.samples and new.samples) or max(old.samples, new.samples) == len(rows):
        return None
    passed = (f"{side.passed:,} of {side.samples:,} ({percent(side.passed / side.samples)})" for side in (old, new))
    failed = (f"{side.failed:,} ({percent(side.failed / side.samples)})" for side in (old, new))
    return f"passed {' → '.join(passed)}, failed {' → '.join(failed)}"


def _sum(counts: list[Counts | None]) -> Counts:
    found = [one for one in counts if one]
    return Counts(sum(one.samples for one in found), sum(one.passed for one in found), sum(one.failed for one in found))


def _unexercised_line(cause: Cause) -> str:
    families = ", ".join(row.family for row in cause.rows)
    return f"{cause.scenario}: {cause.target} ({families}): {some_of(cause.details or ['fewer samples'], 1, '; ')}"


def _added_line(cause: Cause) -> str:
    return f"{cause.scenario}: {cause.target} ({', '.join(f'{row.family}: {row.head_status}' for row in cause.rows)})"


def _changed_scores(diff: Diff) -> list[list[str]]:
    rows = []
    for change in diff.scenarios:
        sides = (change.base_verdict, change.base_score), (change.head_verdict, change.head_score)
        old, new = (f"{spoken(verdict)}, {score}" if verdict else "absent" for verdict, score in sides)
        if old != new:
            rows.append([clip(one_line(change.id), 100), old, new])
    return rows


def diff_text(diff: Diff, allow_weakening: bool = False) -> str:
    colour = "green" if diff.passes(allow_weakening) else "red"
    blocks = [style(_headline(diff, allow_weakening), fg=colour, bold=True)]
    blocks += ["\n  - ".join([style(title, bold=True), *lines]) for title, lines in _sections(diff)]
    if scores := _changed_scores(diff):
        blocks.append("\n".join([style("Scores", bold=True), *terminal_table(_SCORES, scores, "left")]))
    return "\n\n".join(blocks) + "\n"


def diff_markdown(diff: Diff, allow_weakening: bool = False) -> str:
    parts = [f"## {'✅' if diff.passes(allow_weakening) else '❌'} {_headline(diff, allow_weakening)}\n\n{MARKER}\n"]
    sections, scores = list(_sections(diff)), _scores_markdown(_changed_scores(diff))
    room = COMMENT_LIMIT - 500 - 200 * len(sections) - len(scores.encode())  # bytes, less the headings and notes
    for place, (title, lines) in enumerate(sections, 1):
        parts.append(f"\n### {title} ({len(lines):,})\n\n")
        kept_for_others = 2000 * (len(sections) - place)
        for shown, line in enumerate(lines):
            item = f"- {escape_item(line)}\n"
            if room - len(item.encode()) < kept_for_others:
                parts.append(f"- *{len(lines) - shown:,} more left out; `treeaccept diff` prints them all*\n")
                break
            parts.append(item)
            room -= len(item.encode())
    return "".join([*parts, scores])


def _scores_markdown(scores: list[list[str]]) -> str:
    table = markdown_table(_SCORES, [list(map(escape, row)) for row in scores[:SHOWN_SCORES]])
    more = f"\n*{len(scores) - SHOWN_SCORES:,} more left out*\n" if scores[SHOWN_SCORES:] else ""
    return f"\n### Scores ({len(scores):,})\n\n{table}\n{more}" if scores else ""
