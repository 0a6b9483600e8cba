"""Indexing in fixed memory: each segment goes to a temporary file as soon as it is made."""

from __future__ import annotations

import os
from functools import partial
from itertools import chain, islice
from typing import Any, Iterable, Iterator

from ..corpus.documents import Document
from ..corpus.indexing import LEAST_JOB, jobs_of, size_of, usable_processes
from ..corpus.segment import Contents
from ..corpus.settings import Settings
from . import container
from .contents import pack_contents, read_contents
from .file import File


def spooled(
    documents: Iterable[Document], settings: Settings, processes: int, folder: str | None
) -> Iterator[Contents]:
    """Segments of these documents, which must have ids. They read from a file with no name."""
    processes = usable_processes(processes, settings)
    jobs = jobs_of(documents, processes)
    opening = list(islice(jobs, 1))
    if not opening:
        return
    if size_of(opening[0]) < LEAST_JOB:  # so there is no more
        yield from (Contents.of(job, settings) for job in chain(opening, jobs))
        return
    jobs = chain(iter(opening), jobs)
    del opening  # or its documents would be held to the end

    from tempfile import TemporaryFile

    from ..corpus.workers import in_processes

    work = partial(_index_and_pack, settings)
    done: Iterator[Iterable[Any]] = (
        map(work, jobs) if processes == 1 else in_processes(work, jobs, processes)
    )
    with TemporaryFile(prefix=".purebm25-", dir=folder) as spool:
        file = File("the index being built", os.dup(spool.fileno()))
        for pieces in map(iter, done):
            place = container.Place(spool.seek(0, os.SEEK_END), *next(pieces))
            spool.writelines(pieces)
            spool.flush()
            yield read_contents(*container.unpack(file.read_at, place, file.name, True), file.name)


def _index_and_pack(settings: Settings, job: list[Document]) -> Iterator[Any]:
    """The bundle's size and checksum, and then its bytes."""
    bundle = pack_contents(Contents.of(job, settings))
    yield bundle.size, bundle.checksum
    yield from bundle.pieces()
