"""Keeping Python's cycle collector from walking live objects again and again. Judging makes no cycles."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_gc() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def skip_last_collection() -> None:
    """For a process of our own, whose memory is about to go anyway."""
    atexit.register(gc.freeze)
