"""YAML written line by line, so that each guess can have its comment."""

import textwrap
from typing import Any

import yaml

from treeaccept.privacy import with_placeholders

HEADER = "# Drafted from a log, which shows what the assistant does and not what it should do. See each REVIEW.\n"


def flow(value: Any) -> str:
    """One YAML value on one line."""
    style = '"' if not str(value).isprintable() or "\\n" in repr(value) else None
    text = yaml.safe_dump(
        [value], default_flow_style=True, default_style=style, allow_unicode=True, width=10**9, sort_keys=False
    )
    return text.strip()[1:-1]


def key_line(key: str, value: Any, indent: int = 0, note: str | None = None) -> str:
    """Long lists are wrapped."""
    text = f"{' ' * indent}{key}: {flow(with_placeholders(value))}"
    if len(text) > 110 and isinstance(value, list | dict):
        block = yaml.safe_dump(
            with_placeholders(value), allow_unicode=True, sort_keys=False, default_flow_style=True, width=100
        )
        text = f"{' ' * indent}{key}: " + textwrap.indent(block, " " * (indent + 2)).strip()
    return text + (f"  # REVIEW: {note}" if note else "")
