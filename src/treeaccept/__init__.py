"""Acceptance for assistants that get follow-up questions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treeaccept.api import InputError, Matrix, Project, Result, Task, load_project

__all__ = ["InputError", "Matrix", "Project", "Result", "Task", "load_project"]


def __getattr__(name: str) -> Any:
    # On first use, so that importing a part of the package does not import the rest.
    if name in __all__:
        return getattr(import_module("treeaccept.api"), name)
    raise AttributeError(name)
