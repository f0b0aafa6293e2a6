"""`treeaccept audit`"""

from pathlib import Path

import click

from treeaccept.auditing.api import audit as audit_logs
from treeaccept.auditing.result import report_writer
from treeaccept.auditing.terminal import summary
from treeaccept.cli import options
from treeaccept.cli.progress import progress_bar
from treeaccept.reports import needs_every_finding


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
