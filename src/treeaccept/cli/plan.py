"""`treeaccept plan`"""

from pathlib import Path

import click

from treeaccept.cli import options
from treeaccept.files import json_bytes
from treeaccept.live.plan import Plan
from treeaccept.live.selection import narrowed, whole_plan
from treeaccept.project import load_project
from treeaccept.text.printable import counted, one_line, some_of


@click.command()
@options.trees
@options.families
@options.plugins
@options.scenario
@options.failing
@options.task
@options.output_format("text", "json")
def plan(
    trees: Path | None,
    families: Path | None,
    plugins: tuple[str, ...],
    scenario: tuple[str, ...],
    failing: bool,
    task: tuple[str, ...],
    format: str,
) -> None:
    """List the fewest conversations that cover every row and wording."""
    project = load_project(trees=trees, families=families, plugins=plugins)
    found = narrowed(project, whole_plan(project, scenario), failing, task)
    if format == "json":
        click.echo(json_bytes(found), nl=False)
        return
    lines = [f"{counted(len(found.conversations), 'conversation')}, {counted(turns_in(found), 'turn')}"]
    for planned in found.conversations:
        lines.append(f"\nConversation {one_line(planned.id)}")
        lines += [
            f"  {place}. " + one_line(f"{t.node} ({t.family}): {t.user}") for place, t in enumerate(planned.turns, 1)
        ]
    click.echo("\n".join(lines))
    warn_of_unplanned(found)


def turns_in(plan: Plan) -> int:
    return sum(len(planned.turns) for planned in plan.conversations)


def warn_of_unplanned(plan: Plan) -> None:
    if plan.unplanned:
        click.echo(
            one_line(f"warning: no wording reaches {some_of(plan.unplanned, 4)}; see `treeaccept lint`"), err=True
        )
