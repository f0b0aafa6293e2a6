"""Messages that several commands share."""

from collections.abc import Iterable
from pathlib import Path

import click

from treeaccept.privacy import mask
from treeaccept.text.printable import clip, one_line


def safe_line(line: object) -> str:
    """For a message that may quote a file."""
    return clip(one_line(mask(str(line))), 1000)


def tell_written(files: Iterable[Path], what_next: str) -> None:
    click.echo("\n".join([*(f"Wrote {one_line(file.as_posix())}" for file in files), what_next]))
