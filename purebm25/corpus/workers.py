"""Jobs done in several processes, with the same results as in one.

Each job has a process and a pipe of its own, so a worker that dies is seen as the end of its pipe.
Any job that a worker fails to do, whatever the cause, is done again here.
"""

from __future__ import annotations

import os
from collections import deque
from contextlib import suppress
from typing import Any, Callable, Generic, Iterable, Iterator, TypeVar

Job = TypeVar("Job")
Piece = TypeVar("Piece")

_CANNOT_START = (ImportError, OSError, RuntimeError, AssertionError)  # the last is a daemon's


def in_processes(
    work: Callable[[Job], Iterable[Piece]], jobs: Iterable[Job], processes: int
) -> Iterator[list[Piece]]:
    """The pieces that `work` gives for each job, in order. They are sent one at a time."""
    running: deque[_Worker[Job, Piece]] = deque()

    def finish_oldest() -> list[Piece]:
        pieces = running[0].result()
        running.popleft()
        return pieces

    try:
        for job in jobs:
            done = [finish_oldest()] if len(running) == processes else []
            running.append(_Worker(work, job))
            running[-1].start()
            yield from done
        while running:
            yield finish_oldest()
    finally:
        for worker in running:
            worker.stop()


class _Worker(Generic[Job, Piece]):
    def __init__(self, work: Callable[[Job], Iterable[Piece]], job: Job) -> None:
        self._work, self._job = work, job
        self._process: Any = None
        self._pipe: Any = None

    def start(self) -> None:
        with suppress(*_CANNOT_START):
            from multiprocessing import Pipe, Process

            self._pipe, theirs = Pipe(duplex=False)
            with theirs:
                process = Process(target=_serve, args=(self._work, self._job, theirs), daemon=True)
                process.start()
                self._process = process

    def result(self) -> list[Piece]:
        try:
            with suppress(EOFError, OSError):
                if self._process:
                    return list(iter(self._pipe.recv, None))
        finally:
            self.stop()
        return list(self._work(self._job))

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._process = None
        if self._pipe:
            self._pipe.close()


def _serve(work: Callable[[Job], Iterable[Piece]], job: Job, pipe: Any) -> None:
    import gc
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def end_with_parent() -> None:
        parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    gc.disable()  # it would copy the parent's memory, and indexing makes no cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    Thread(target=end_with_parent, daemon=True).start()
    with suppress(Exception):  # the parent will meet it too, and report it
        for piece in work(job):
            pipe.send(piece)
        pipe.send(None)
