"""The commands for writing trees, profiles, journeys and packs. Each imports its own work, to start quickly."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click

from treeaccept.authoring.schema import KINDS, schema_of
from treeaccept.cli import options
from treeaccept.cli.telling import safe_line, tell_written
from treeaccept.files import json_bytes
from treeaccept.journeys.journey import Risk
from treeaccept.plugins import load_checks
from treeaccept.settings import load_config
from treeaccept.text.printable import counted

_NEXT = "Next: edit it, then `treeaccept lint`."
_id = click.argument("name", metavar="ID")
_input = click.option("--input", "draft", type=options.PATH, metavar="FILE", help="A JSON draft. Flags win over it.")


@click.command()
@click.argument("folder", type=options.PATH, default=".")
@click.option("--journeys", is_flag=True, help="Write a tester profile and a user journey instead.")
def init(folder: Path, journeys: bool) -> None:
    """Write a small starter project. Never overwrites."""
    from treeaccept.authoring.creating import init_journeys, init_project

    if journeys:
        what_next = "Next: edit them, put your tester's runs in reports/runs, and `treeaccept run`."
        tell_written(init_journeys(folder), what_next)
    else:
        tell_written(init_project(folder), "Next: `treeaccept run` judges the sample results.")


def _texts(flag: str, key: str, what: str) -> Callable[[options.Command], options.Command]:
    return click.option(flag, key, multiple=True, metavar="TEXT", help=f"{what} Repeatable.")


@click.group()
def new() -> None:
    """Write one new tree, profile or journey. Never overwrites."""


@new.command()
@_id
@options.plugins
def tree(name: str, plugins: tuple[str, ...]) -> None:
    """A commented tree and its wordings."""
    from treeaccept.authoring.creating import new_tree

    tell_written(new_tree(name, plugins), _NEXT)


@new.command()
@_id
@_input
@click.option("--name", "title", metavar="TEXT", help="What to call the tester.")
@click.option("--role", metavar="TEXT", help="The tester's role in the app.")
@click.option("--perspective", metavar="TEXT", help="What the tester knows and cares about.")
@_texts("--permission", "permissions", "What the tester may do.")
@_texts("--goal", "goals", "What the tester wants.")
@_texts("--constraint", "constraints", "What the tester must keep to.")
def profile(name: str, draft: Path | None, title: str | None, **keys: Any) -> None:
    """A tester profile, from flags or a draft."""
    from treeaccept.authoring.creating import new_profile

    tell_written(new_profile(name, draft, keys | {"name": title}), _NEXT)


@new.command()
@_id
@_input
@click.option("--title", metavar="TEXT", help="The journey in a few words.")
@click.option("--objective", metavar="TEXT", help="What the tester sets out to do.")
@click.option("--profile", "testerProfile", metavar="ID", help="The tester.  [default: the project's first]")
@click.option("--app-name", metavar="TEXT", help="What to call the app.")
@click.option("--base-url", metavar="URL", help="Where the app is.  [default: http://localhost:3000]")
@click.option(
    "--risk", "riskLevel", type=click.Choice(get_args(Risk)), help="What it may change.  [default: read-only]"
)
@_texts("--precondition", "preconditions", "What holds at the start.")
@_texts("--task", "tasks", "An instruction to the tester.")
@_texts("--pass", "passCriteria", "What must be seen.")
@_texts("--fail", "failCriteria", "What must not be seen.")
@_texts("--blocker", "blockerCriteria", "What stops the journey.")
def journey(name: str, draft: Path | None, app_name: str | None, base_url: str | None, **keys: Any) -> None:
    """A user journey, from flags or a draft."""
    from treeaccept.authoring.creating import new_journey

    app = {key: value for key, value in (("name", app_name), ("baseUrl", base_url)) if value}
    tell_written(new_journey(name, draft, keys | {"app": app}), _NEXT)


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH)
@options.project
def lint(paths: tuple[Path, ...], trees: Path | None, families: Path | None, plugins: tuple[str, ...]) -> None:
    """Check the files that you write, before any dialogue has run.

    PATHS are files or folders; by default, the project. Exits 0 if they are clean, 1 on findings, 2 if one is invalid.
    """
    from treeaccept.authoring.lint import lint_files

    findings = lint_files(*paths, trees=trees, families=families, plugins=plugins)
    for finding in findings:
        click.echo(safe_line(finding))
    click.echo(counted(len(findings), "finding") if findings else "No findings.")
    raise SystemExit(1 if findings else 0)


@click.command()
@click.argument("kind", type=click.Choice(list(KINDS), case_sensitive=False), required=False)
@options.plugins
def schema(kind: str | None, plugins: tuple[str, ...]) -> None:
    """Print the JSON Schema of a kind of file, or of all by name."""
    checks = load_checks(plugins)
    found = schema_of(kind, checks) if kind else {name: schema_of(name, checks) for name in KINDS}
    click.echo(json_bytes(found), nl=False)


@click.command()
@click.argument("folder", type=options.PATH, default=".claude/skills")
def skill(folder: Path) -> None:
    """Install the skill for coding agents, or bring it up to date.

    FOLDER is where your agent looks for skills; by default, .claude/skills. A copy that differs is kept beside it.
    """
    from treeaccept.authoring.creating import install_skill

    tell_written(install_skill(folder), "The skill is up to date.")


@click.command()
@click.argument("pack", type=options.PATH)
@click.argument("more_fixtures", nargs=-1, metavar="")
@click.option("--revision", required=True, metavar="SHA", help="The commit under test, in full.")
@click.option("--fixture", multiple=True, metavar="REF...", help="The fixtures that are allowed.")
@click.option("--run", type=options.PATH, metavar="DIR", help="Also bind the evidence in DIR/observation.json.")
@click.option("--export", type=options.PATH, metavar="DIR", help="Write the outcomes and findings, fit to publish.")
def bind(
    pack: Path,
    more_fixtures: tuple[str, ...],
    revision: str,
    fixture: tuple[str, ...],
    run: Path | None,
    export: Path | None,
) -> None:
    """Bind a UX pack to a revision, its fixtures and a run's evidence.

    Exits 0 if bound, and 2 if rejected, with each reason's code on standard error.
    """
    from treeaccept.journeys.bind import bind_pack

    written = bind_pack(pack, revision, fixture + more_fixtures, run, export, Path(load_config(Path()).out))
    tell_written(written, "Bound. `treeaccept run` shows a bound run that is among its results." if run else "Bound.")
