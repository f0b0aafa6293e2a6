"""`treeaccept new`"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click

from treeaccept.authoring.creating import new_journey, new_profile, new_tree
from treeaccept.cli import options
from treeaccept.cli.telling import tell_written
from treeaccept.journeys.journey import Risk

_NEXT = "Next: edit it, then `treeaccept lint`."
_id = click.argument("name", metavar="ID")
_input = click.option("--input", "draft", type=options.PATH, metavar="FILE", help="A JSON draft. Flags win over it.")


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
    app = {key: value for key, value in (("name", app_name), ("baseUrl", base_url)) if value}
    tell_written(new_journey(name, draft, keys | {"app": app}), _NEXT)
