"""Writing reports: all of them or none, and never half of one."""

import os
import re
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType

import msgspec

from treeaccept.model.errors import refuse

MATRIX_MD = "scenario_acceptance_matrix.md"
MATRIX_JSON = "scenario_acceptance_matrix.json"
ROUTING_JSON = "routing.json"
REPORTS = {".xml": "junit", ".html": "html", ".csv": "csv", ".xlsx": "excel"}
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]|#(?=#\\[)")


def json_bytes(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n"


def json_line(value: object) -> str:
    """Characters that could steer a terminal or split the line are written as escapes."""
    line = msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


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


def refuse_foreign(path: Path, is_ours: Callable[[bytes], bool]) -> None:
    data = path.read_bytes() if path.is_file() else b""
    if data.strip() and not is_ours(data):
        raise refuse(
            str(path), None, "was not written by treeaccept, and is left as it is; move it, or write elsewhere"
        )


def report_writer(path: Path) -> ModuleType:
    """The module for this extension, with `render(judgement)` and `is_ours(data)`."""
    if path.suffix.lower() not in REPORTS:
        raise refuse(str(path), None, f"is no known kind of report; end its name in one of {', '.join(REPORTS)}")
    return import_module(f"treeaccept.report.{REPORTS[path.suffix.lower()]}")
