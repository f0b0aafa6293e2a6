"""One file for each output."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from treeaccept.errors import refuse

MATRIX_MD = "scenario_acceptance_matrix.md"
MATRIX_JSON = "scenario_acceptance_matrix.json"
ROUTING_JSON = "routing.json"
_REPORTS = {".xml": "junit", ".html": "html.run", ".csv": "csv", ".xlsx": "excel", ".jsonl": "jsonl"}


def report_writer(path: Path) -> ModuleType:
    """The module for this extension, with `render(judgement)` and `is_ours(data)`."""
    if path.suffix.lower() not in _REPORTS:
        raise refuse(str(path), None, f"is no known kind of report; end its name in one of {', '.join(_REPORTS)}")
    return import_module(f"treeaccept.reports.{_REPORTS[path.suffix.lower()]}")
