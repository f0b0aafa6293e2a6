"""The options that several commands share."""

from pathlib import Path

import click

from treeaccept.read import FORMATS

PATH = click.Path(path_type=Path)

trees = click.option("--trees", type=PATH, metavar="DIR", help="The scenario trees.  [default: trees]")
families = click.option("--families", type=PATH, metavar="DIR", help="The wordings.  [default: paraphrase_families]")
log_format = click.option(
    "--format", type=click.Choice(FORMATS, case_sensitive=False), help="The format of the results.  [default: by shape]"
)
