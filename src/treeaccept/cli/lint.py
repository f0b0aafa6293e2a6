"""`treeaccept lint`"""

from pathlib import Path

import click

from treeaccept.authoring.lint import lint_files
from treeaccept.cli import options
from treeaccept.cli.telling import safe_line
from treeaccept.text.printable import counted


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH)
@options.plugins
def lint(paths: tuple[Path, ...], plugins: tuple[str, ...]) -> None:
    """Check the files that you write, before any dialogue has run.

    PATHS are files or folders; by default, the project. Exits 0 if they are clean, 1 on findings, 2 if one is invalid.
    """
    findings = lint_files(*paths, plugins=plugins)
    click.echo(
        "\n".join([*map(safe_line, findings), counted(len(findings), "finding") if findings else "No findings."])
    )
    raise SystemExit(1 if findings else 0)
