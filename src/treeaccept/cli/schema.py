"""`treeaccept schema`"""

import click

from treeaccept.authoring.schema import KINDS, schema_of
from treeaccept.cli import options
from treeaccept.files import json_bytes
from treeaccept.plugins import load_checks


@click.command()
@click.argument("kind", type=click.Choice(list(KINDS), case_sensitive=False), required=False)
@options.plugins
def schema(kind: str | None, plugins: tuple[str, ...]) -> None:
    """Print the JSON Schema of a kind of file, or of all by name."""
    checks = load_checks(plugins)
    click.echo(
        json_bytes(schema_of(kind, checks) if kind else {name: schema_of(name, checks) for name in KINDS}), nl=False
    )
