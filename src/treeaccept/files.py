"""Writing files: all of them or none, never half of one, and never over a user's own."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import msgspec

from treeaccept.errors import InputError, Problem, refuse

_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]|#(?=#\\[)")


def json_bytes(value: object) -> bytes:
    return _json(value, indent=2).encode()


def json_line(value: object) -> str:
    return _json(value, indent=0)


def _json(value: object, indent: int) -> str:
    """Characters that could steer a terminal or split a line are written as escapes."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=indent).decode()
    if not text.isascii() or "##[" in text or "\x7f" in text:
        text = _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return text + "\n"


def file_name(name: str) -> str:
    """An id as the name of a file that stays in its folder. Different ids give different names."""
    return re.sub(r"[^\w.-]|^\.", lambda found: f"%{ord(found[0]):02x}", name)


def write_files(contents: Mapping[Path, bytes | Iterable[bytes]]) -> None:
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.tmp") for path in contents}
    try:
        for path, draft in drafts.items():
            if path.is_dir():
                raise refuse(str(path), None, "is a folder; remove it, or write elsewhere")
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as stream:
                if path.exists():
                    draft.chmod(path.stat().st_mode)  # before the content, which may be private
                content = contents[path]
                stream.writelines([content] if isinstance(content, bytes) else content)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        for draft in drafts.values():
            if os.path.exists(draft):
                draft.unlink()


def append_to(path: Path, data: bytes) -> None:
    try:
        with path.open("ab") as stream:
            stream.write(data)
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> InputError:
    return refuse(str(path), None, f"cannot be written ({error.strerror}); write elsewhere")


def create_files(contents: Mapping[Path, bytes]) -> list[Path]:
    """Writes new files only. If one exists, none is written."""
    if existing := [path for path in contents if os.path.lexists(path)]:
        message = "already exists, so nothing was written; move it away, or use another id or folder"
        raise InputError(*(Problem(path.as_posix(), None, message) for path in existing))
    write_files(contents)
    return list(contents)


def refuse_foreign(path: Path, is_ours: Callable[[bytes], bool]) -> None:
    data = path.read_bytes() if path.is_file() else b""
    if data.strip() and not is_ours(data):
        raise refuse(
            str(path), None, "was not written by treeaccept, and is left as it is; move it, or write elsewhere"
        )
