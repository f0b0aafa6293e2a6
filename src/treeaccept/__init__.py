"""Acceptance for assistants that get follow-up questions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treeaccept.auditing.api import audit as audit
    from treeaccept.auditing.result import Audit as Audit
    from treeaccept.binding.step import Step as Step
    from treeaccept.binding.step import TurnView as TurnView
    from treeaccept.checks.base import Check as Check
    from treeaccept.checks.base import Stage as Stage
    from treeaccept.checks.base import TreelessCheck as TreelessCheck
    from treeaccept.checks.findings import doubt as doubt
    from treeaccept.checks.findings import failed as failed
    from treeaccept.checks.findings import unjudged as unjudged
    from treeaccept.checks.findings import unrecorded as unrecorded
    from treeaccept.diff.changes import Diff as Diff
    from treeaccept.diff.sources import diff_matrices as diff_matrices
    from treeaccept.errors import InputError as InputError
    from treeaccept.logs.log import Log as Log
    from treeaccept.logs.log import Reader as Reader
    from treeaccept.logs.records import Record as Record
    from treeaccept.mutation.result import Mutation as Mutation
    from treeaccept.project import Project as Project
    from treeaccept.project import load_project as load_project
    from treeaccept.result import Result as Result
    from treeaccept.text import mentions as mentions
    from treeaccept.text import same as same
    from treeaccept.tree.keys import Column as Column
    from treeaccept.tree.keys import Key as Key
    from treeaccept.verdict.matrix import Matrix as Matrix
    from treeaccept.verdict.matrix import Task as Task

# Each is imported on first use, so that a command or the pytest plugin pays only for what it needs.
_HOMES = {
    "audit": "auditing.api",
    "Audit": "auditing.result",
    "diff_matrices": "diff.sources",
    "Project": "project",
    "load_project": "project",
    "Result": "result",
    "Mutation": "mutation.result",
    "Diff": "diff.changes",
    "InputError": "errors",
    "Matrix": "verdict.matrix",
    "Task": "verdict.matrix",
    # For writing a check:
    "Check": "checks.base",
    "TreelessCheck": "checks.base",
    "Stage": "checks.base",
    "Key": "tree.keys",
    "Column": "tree.keys",
    "Step": "binding.step",
    "TurnView": "binding.step",
    "failed": "checks.findings",
    "doubt": "checks.findings",
    "unjudged": "checks.findings",
    "unrecorded": "checks.findings",
    "same": "text",
    "mentions": "text",
    # For writing a reader:
    "Reader": "logs.log",
    "Log": "logs.log",
    "Record": "logs.records",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"treeaccept.{_HOMES[name]}"), name)
    raise AttributeError(name)
