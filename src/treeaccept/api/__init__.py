"""The Python API, which the command line uses too."""

from treeaccept.api.project import Project, load_project
from treeaccept.api.result import Result
from treeaccept.model.errors import InputError
from treeaccept.model.matrix import Matrix, Task

__all__ = ["InputError", "Matrix", "Project", "Result", "Task", "load_project"]
