"""Writing reports: all of them or none, and never half of one."""

import os
from collections.abc import Mapping
from pathlib import Path

import msgspec

from treeaccept.model.errors import refuse

MATRIX_MD = "scenario_acceptance_matrix.md"
MATRIX_JSON = "scenario_acceptance_matrix.json"
ROUTING_JSON = "routing.json"


def json_bytes(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n"


def write_files(contents: Mapping[Path, bytes]) -> None:
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.tmp") for path in contents}
    try:
        for path, draft in drafts.items():
            if path.is_dir():
                raise refuse(str(path), None, "is a folder; remove it, or write elsewhere")
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(contents[path])
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise refuse(str(path), None, f"cannot be written ({error.strerror}); write elsewhere") from None
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()


def refuse_foreign(path: Path, *signs: str) -> None:
    """A file that has none of the signs of ours is someone's own work."""
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(4096)
        if head.strip() and not any(sign.encode() in head for sign in signs):
            raise refuse(
                str(path), None, "was not written by treeaccept, and is left as it is; move it, or write elsewhere"
            )
