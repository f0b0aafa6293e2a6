"""`treeaccept schema`"""

import click

from treeaccept.authoring.schema import KINDS, schema_of
from treeaccept.files import json_bytes


@click.command()
@click.argument("kind", type=click.Choice(list(KINDS), case_sensitive=False), required=False)
def schema(kind: str | None) -> None:
    """Print the JSON Schema of a kind of file, or of all by name."""
    click.echo(json_bytes(schema_of(kind) if kind else {name: schema_of(name) for name in KINDS}), nl=False)
