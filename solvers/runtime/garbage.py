"""Python's search for garbage in cycles would take a fifth of a short command's time, and we make little of that."""

import atexit
import gc

_NEW_OBJECTS = 200_000


def collect_garbage_seldom() -> None:
    """For our own processes only."""
    gc.set_threshold(_NEW_OBJECTS)
    atexit.register(gc.freeze)  # nor is there any need to on leaving
