"""Indexing in several processes, with the same result as in one."""

from __future__ import annotations

import os
from collections import deque
from contextlib import ExitStack, suppress
from itertools import chain, islice
from typing import Any, Iterable, Iterator

from ..engine.inverted import concatenated
from ..engine.postings import Batch
from .documents import Document
from .indexing import groups, invert_documents
from .metadata import ALSO_SEARCHED, pieces_of
from .snapshot import Settings

JOB_SIZE = 1_500_000  # characters
LEAST_JOBS = 3  # fewer do not pay for starting processes
_CANNOT_START = (ImportError, OSError, RuntimeError, AssertionError)  # the last is a daemon's

_settings: Settings  # in a worker, whose tokenizer keeps its cache from job to job


def invert_in_processes(
    documents: Iterable[Document], settings: Settings, first: int, processes: int
) -> Batch:
    jobs = groups(documents, JOB_SIZE)
    opening = list(islice(jobs, max(LEAST_JOBS, processes)))
    if len(opening) < LEAST_JOBS:
        return invert_documents(chain.from_iterable(opening), settings, first)
    workers = min(processes, len(opening))
    return concatenated(_batches(chain(opening, jobs), settings, first, workers), first)


def _batches(
    jobs: Iterable[list[Document]], settings: Settings, first: int, workers: int
) -> Iterator[Batch]:
    """Any job that the workers fail to do, whatever the cause, is done here."""

    def result(future: Any, job: list[Document], first: int) -> Batch:
        if future is not None and future.exception() is None:
            return future.result()  # type: ignore[no-any-return]
        return invert_documents(job, settings, first)

    waiting: deque[tuple[Any, list[Document], int]] = deque()
    with ExitStack() as stack:
        pool = None
        with suppress(*_CANNOT_START):
            from concurrent.futures import ProcessPoolExecutor

            pool = stack.enter_context(ProcessPoolExecutor(workers, None, _start, (settings,)))
        stack.callback(lambda: [future.cancel() for future, _, _ in waiting if future])
        for job in jobs:
            try:
                future = pool and pool.submit(_work, _searched(job, settings), first)
            except _CANNOT_START:
                future = pool = None
            waiting.append((future, job, first))
            first += len(job)
            if len(waiting) > workers + 1:
                yield result(*waiting.popleft())
        while waiting:
            yield result(*waiting.popleft())


def _searched(job: list[Document], settings: Settings) -> list[Document]:
    """Only what a worker needs, as other metadata may be large or may not pickle."""
    names = {*settings.fields, ALSO_SEARCHED}
    return [
        d._replace(
            metadata={name: pieces_of(d.metadata[name]) for name in names & d.metadata.keys()}
        )
        for d in job
    ]


def _start(settings: Settings) -> None:
    import gc
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def end_with_parent() -> None:
        parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    global _settings
    _settings = settings
    gc.disable()  # it would copy the parent's memory, and indexing makes no cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    Thread(target=end_with_parent, daemon=True).start()


def _work(job: list[Document], first: int) -> Batch:
    return invert_documents(job, _settings, first)
