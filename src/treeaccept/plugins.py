"""Users' own code. Only the command line, an installed package or the API can name it; no tree or settings file can."""

import inspect
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from types import ModuleType
from typing import TypeVar

from treeaccept.checks.base import Check
from treeaccept.checks.registry import Checks
from treeaccept.errors import refuse
from treeaccept.logs.log import Reader

Plugin = TypeVar("Plugin")
_entry_points = cache(entry_points)  # it reads a file of every installed package


def load_checks(modules: Iterable[str] = (), given: Iterable[Check | type[Check]] = ()) -> Checks:
    """Ours, those that are installed, those that the modules define, and the given ones."""
    sources = [*_installed("treeaccept.checks"), *map(_imported, modules), *given]
    return Checks(_instances(sources, Check))  # type: ignore[type-abstract]


def load_readers(modules: Iterable[str] = (), given: Iterable[Reader | type[Reader]] = ()) -> list[Reader]:
    """The user's own, from the same places as checks."""
    sources = [*_installed("treeaccept.readers"), *map(_imported, modules), *given]
    readers = _instances(sources, Reader)  # type: ignore[type-abstract]
    for reader in readers:
        if not isinstance(getattr(reader, "name", None), str):
            raise refuse(type(reader).__name__, None, "has no `name`; give the reader one, for --format")
    return readers


@cache
def _installed(group: str) -> list[object]:
    loaded = []
    for entry in sorted(_entry_points().select(group=group), key=lambda entry: entry.name):
        try:
            loaded.append(entry.load())
        except Exception as error:
            raise refuse(entry.value, None, f"cannot be loaded ({error!r}); mend or uninstall its package") from None
    return loaded


def _imported(name: str) -> ModuleType:
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # last, so that a file of the project cannot stand in for a library
    try:
        module = import_module(name.removesuffix(".py").replace("/", "."))
    except Exception as error:
        raise refuse(name, None, f"cannot be imported ({error!r}); name a module on Python's path") from None
    if not any(_found_in(module, Check)) and not any(_found_in(module, Reader)):
        mend = "subclass treeaccept.Check with a `run` method, or treeaccept.Reader with a `read` method"
        raise refuse(name, None, f"defines no check or reader; {mend}")
    return module


def _instances(sources: Iterable[object], base: type[Plugin]) -> list[Plugin]:
    """One of each class, however often it is named."""
    instances: dict[type, Plugin] = {}
    for found in (found for source in sources for found in _found_in(source, base)):
        try:
            instance = found() if isinstance(found, type) else found
        except TypeError as error:
            raise refuse(repr(found), None, f"cannot be made ({error}); mend the class") from None
        if not isinstance(instance, base):
            raise refuse(repr(found), None, f"is no {base.__name__}; subclass treeaccept.{base.__name__}")
        instances[type(instance)] = instance
    return list(instances.values())


def _found_in(source: object, base: type) -> Iterator[object]:
    """A module gives the finished subclasses of `base` that it has, but for ours."""
    if not isinstance(source, ModuleType):
        yield from source if isinstance(source, list | tuple) else [source]
        return
    for value in vars(source).values():
        is_subclass = isinstance(value, type) and issubclass(value, base) and not inspect.isabstract(value)
        if is_subclass and not value.__module__.startswith("treeaccept."):
            yield value
