"""Acceptance for assistants that get follow-up questions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treeaccept.api.diff import diff_matrices as diff_matrices
    from treeaccept.api.project import Project as Project
    from treeaccept.api.project import load_project as load_project
    from treeaccept.api.result import Result as Result
    from treeaccept.model.diff import Diff as Diff
    from treeaccept.model.errors import InputError as InputError
    from treeaccept.model.matrix import Matrix as Matrix
    from treeaccept.model.matrix import Task as Task

# Each is imported on first use, so that a command or the pytest plugin pays only for what it needs.
_HOMES = {
    "diff_matrices": "api.diff",
    "Project": "api.project",
    "load_project": "api.project",
    "Result": "api.result",
    "Diff": "model.diff",
    "InputError": "model.errors",
    "Matrix": "model.matrix",
    "Task": "model.matrix",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"treeaccept.{_HOMES[name]}"), name)
    raise AttributeError(name)
