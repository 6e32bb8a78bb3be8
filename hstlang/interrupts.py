"""Lets long work on a worker thread stop, since Ctrl-C reaches only the main one."""

import threading
from concurrent.futures import CancelledError

_local = threading.local()


def stop_at(signal: threading.Event) -> None:
    """From now on, this thread's checkpoints obey the signal."""
    _local.signal = signal


def checkpoint() -> None:
    if (signal := getattr(_local, "signal", None)) and signal.is_set():
        raise CancelledError
