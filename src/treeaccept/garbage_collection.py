"""Keeping Python's cycle collector from walking live objects again and again."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS_PER_COLLECTION = 300_000


@contextmanager
def without_gc() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def free_cycles() -> None:
    """For a pause in work `without_gc`. It walks new objects once there are many, and now and then all."""
    new_objects, collections, _ = gc.get_count()
    if new_objects > NEW_OBJECTS_PER_COLLECTION // 3:
        gc.collect(0 if collections < 8 else 2)  # what was still in use at one pause is no longer new at the next


def collect_seldom() -> None:
    """For a process of our own. A small run then never collects, not even at its end, when the memory goes anyway."""
    gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
