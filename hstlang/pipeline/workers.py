"""Spreads a stage's tasks over threads. The kernels release the GIL."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

from hstlang.interrupts import checkpoint, stop_at

Job = TypeVar("Job")
Result = TypeVar("Result")

Advance = Callable[[float], None]
Progress = Callable[[str, int], AbstractContextManager[Advance]]  # from a title and a total


@contextmanager
def no_progress(title: str, total: int) -> Iterator[Advance]:
    yield lambda amount: None


class Workers:
    def __init__(self, count: int | None, progress: Progress) -> None:
        self._count = count or os.cpu_count() or 1
        self._progress = progress

    def map(
        self, title: str, work: Callable[[Job, Advance], Result], jobs: Sequence[Job]
    ) -> list[Result]:
        """The results in order, or the first error in order, however many workers there are.

        Each job advances by 1 in all. Once the stage has failed, the rest end at a checkpoint.
        """
        stopped = threading.Event()
        pool = ThreadPoolExecutor(self._count, initializer=stop_at, initargs=(stopped,))
        with self._progress(title, len(jobs)) as show, pool:

            def advance(amount: float) -> None:
                checkpoint()
                show(amount)

            try:
                return list(pool.map(lambda job: work(job, advance), jobs))
            finally:
                stopped.set()
