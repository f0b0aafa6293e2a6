"""The commands that start from a log. Each imports its own work, to start quickly."""

import sys
from pathlib import Path
from typing import Unpack

import click

from treeaccept.cli import options
from treeaccept.cli.options import ProjectOptions
from treeaccept.cli.telling import progress_bar, tell_written
from treeaccept.files import json_line


@click.command()
@click.argument("logs", nargs=-1, required=True, metavar="LOG...")
@options.log_format
@options.plugins
@click.option(
    "--report", multiple=True, type=options.PATH, metavar="FILE", help="Also write .html, or .jsonl with every finding."
)
@options.jobs
@options.cluster
@click.option("-v", "--verbose", is_flag=True, help="Show three examples of each kind, and every tool error.")
def audit(
    logs: tuple[str, ...],
    format: str | None,
    plugins: tuple[str, ...],
    report: tuple[Path, ...],
    jobs: int | None,
    cluster: str | None,
    verbose: bool,
) -> None:
    """Find faults in an agent's log, with no tree and no model.

    It finds ids and values that the agent made up, work that it reports and never did, arguments that it dropped,
    calls that it keeps repeating, and answers that are none. Where a check is unsure it has a doubt, which is listed
    and fails nothing. A LOG is a file, a folder or an fsspec URL.
    """
    from treeaccept.auditing.api import audit as audit_logs
    from treeaccept.auditing.result import report_writer
    from treeaccept.auditing.terminal import summary
    from treeaccept.reports import needs_every_finding

    for path in report:
        report_writer(path)  # a wrong extension is told before the work
    findings = needs_every_finding(report)
    with progress_bar("Auditing") as progress:
        result = audit_logs(
            *logs, format=format, plugins=plugins, jobs=jobs, cluster=cluster, progress=progress, findings=findings
        )
    result.write(*report)
    click.echo(summary(result, verbose))
    raise SystemExit(0 if result.clean else 1)


@click.command()
@click.argument("results", nargs=-1)
@options.project
@options.log_format
def turns(results: tuple[str, ...], format: str | None, **where: Unpack[ProjectOptions]) -> None:
    """Print turn results as they were understood, as native JSON lines.

    Where there are trees, each turn has the node and family that it was bound to.
    """
    from treeaccept.project import load_project

    project = load_project(**where, needs_trees=False)
    for turn in project.turns(*results, format=format):
        sys.stdout.write(json_line(turn))


@click.command()
@click.argument("results", nargs=-1, type=options.PATH)
@click.option("--id", "name", metavar="ID", help="For turns with no `scenario` tag.  [default: draft]")
@click.option("--cases", is_flag=True, help="Write only cases: from the log's gold, else from what was done in it.")
@options.project
@options.log_format
def draft(
    results: tuple[Path, ...], name: str | None, cases: bool, format: str | None, **where: Unpack[ProjectOptions]
) -> None:
    """Write a first tree from logs, with its wordings unless users speak freely. Never overwrites.

    RESULTS are files or folders; by default, reports/turns. Each guess is marked REVIEW.
    Its guesses about tools are added to treeaccept.yaml. LOG:LINE writes the case of that one conversation.
    """
    from treeaccept.authoring.drafting import draft_cases, draft_trees
    from treeaccept.project import load_project

    project = load_project(**where, needs_trees=False)
    log, _, line = str(results[0]).rpartition(":") if len(results) == 1 else ("", "", "")
    if log and line.isdecimal() and not Path(results[0]).exists():
        written = draft_cases(project, [log], int(line), name, format)
    elif cases:
        written = draft_cases(project, results, None, name, format)
    else:
        written = draft_trees(project, results, name or "draft", format)
    tell_written(written, "Next: check each line marked REVIEW, then `treeaccept lint`.")
