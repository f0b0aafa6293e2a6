"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from treeaccept.read import FORMATS

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)

trees = click.option("--trees", type=PATH, metavar="DIR", help="The scenario trees.  [default: trees]")
families = click.option("--families", type=PATH, metavar="DIR", help="The wordings.  [default: paraphrase_families]")
log_format = click.option(
    "--format", type=click.Choice(FORMATS, case_sensitive=False), help="The format of the results.  [default: by shape]"
)
reports = click.option("--out", type=PATH, metavar="DIR", help="The folder of the reports.  [default: reports]")


def output_format(*choices: str) -> Callable[[Command], Command]:
    return click.option(
        "--format", type=click.Choice(choices, case_sensitive=False), default=choices[0], show_default=True
    )
