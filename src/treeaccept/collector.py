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
    """For a pause in work `without_gc`. It walks only new objects, and only once there are many."""
    if gc.get_count()[0] > NEW_OBJECTS_PER_COLLECTION // 3:
        gc.collect(0)


def collect_seldom() -> None:
    """For a process of our own. A small run then never collects, not even at its end, when the memory goes anyway."""
    gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
