"""The options that several commands share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypedDict, TypeVar

import click

from treeaccept.errors import refuse, unreadable
from treeaccept.logs.formats import FORMATS
from treeaccept.logs.records import not_utf8

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)

trees = click.option("--trees", type=PATH, metavar="DIR", help="The scenario trees.  [default: trees]")
families = click.option("--families", type=PATH, metavar="DIR", help="The wordings.  [default: paraphrase_families]")
log_format = click.option(
    "--format",
    metavar="NAME",
    help=f"The format of the results, if their shape does not tell: {', '.join(FORMATS)}.",
)
plugins = click.option(
    "--plugin", "plugins", multiple=True, metavar="MODULE", help="A Python module that has your own checks or readers."
)
jobs = click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes.  [default: all cores, on large input]"
)
cluster = click.option("--cluster", metavar="ADDRESS", help="Judge on the workers of this Dask scheduler.")
reports = click.option("--out", type=PATH, metavar="DIR", help="The folder of the reports.  [default: reports]")


class ProjectOptions(TypedDict):
    """What `project` adds to a command, named as `load_project` takes it."""

    trees: Path | None
    families: Path | None
    plugins: tuple[str, ...]


def project(command: Command) -> Command:
    return trees(families(plugins(command)))


def text_in(file: Path, option: str) -> str:
    """What the file that this option names holds."""
    try:
        text = file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise unreadable(file.as_posix(), error) from None
    except UnicodeDecodeError as error:
        raise not_utf8(error, file.as_posix(), 1) from None
    if not text.strip():
        raise refuse(file.as_posix(), None, f"is empty; fill it in, or leave out {option}")
    return text


def output_format(*choices: str) -> Callable[[Command], Command]:
    return click.option(
        "--format",
        type=click.Choice(choices, case_sensitive=False),
        default=choices[0],
        show_default=True,
        help="How to print it.",
    )


scenario = click.option("--scenario", multiple=True, metavar="ID", help="Only this scenario.")
failing = click.option("--failing", is_flag=True, help="The conversations that did not pass in the last run.")
task = click.option(
    "--task", multiple=True, metavar="ID", help="The conversations that check this task of the last run."
)
openai = partial(
    click.option, "--openai", metavar="URL", help="An OpenAI-compatible base URL. The key is OPENAI_API_KEY."
)
model = partial(click.option, "--model", metavar="NAME", help="The model behind --openai.")
concurrency = click.option(
    "--concurrency", type=click.IntRange(1, 1000), default=4, show_default=True, metavar="N", help="Calls at a time."
)
timeout = click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="For each call.",
)
