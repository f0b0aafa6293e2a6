"""One file for each output."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from treeaccept.errors import refuse
from treeaccept.files import refuse_foreign
from treeaccept.paths import AnyPath

MATRIX_MD = "scenario_acceptance_matrix.md"
MATRIX_JSON = "scenario_acceptance_matrix.json"
ROUTING_JSON = "routing.json"
_OF_A_RUN = {".xml": "junit", ".html": "html.run", ".csv": "csv", ".xlsx": "excel", ".jsonl": "jsonl"}


def report_writer(path: Path, modules: Mapping[str, str] = _OF_A_RUN, package: str = __name__) -> ModuleType:
    """The module for this extension, with `render(subject)` and `is_ours(data)`."""
    if path.suffix.lower() not in modules:
        raise refuse(str(path), None, f"is no known kind of report; end its name in one of {', '.join(modules)}")
    return import_module(f"{package}.{modules[path.suffix.lower()]}")


def rendered(subject: object, paths: Iterable[AnyPath], writer_for: Callable[[Path], ModuleType]) -> dict[Path, Any]:
    """What each file is to hold. One that is there already, and is not such a report, is refused."""
    contents = {}
    for path in map(Path, paths):
        writer = writer_for(path)
        refuse_foreign(path, writer.is_ours)
        contents[path] = writer.render(subject)
    return contents


def needs_every_finding(paths: Iterable[Path]) -> bool:
    return any(path.suffix.lower() == ".jsonl" for path in paths)
