"""An index that stays current while it is served: of folders, or in a file that others write."""

from __future__ import annotations

import os
import threading
import time
from functools import lru_cache, partial
from typing import Any, Callable, NamedTuple, Sequence

from ..index import Index
from ..readers.files import Readers
from ..readers.formats import Converters
from ..readers.options import Notice, to_stderr
from ..search.values import check_fields
from . import manifest, roots
from .manifest import Manifest
from .rounds import Round

PAUSE = 1.5  # seconds, at least, between two looks at the files
REST = 30  # times as long as an idle look took, so that watching takes little of a core


class Served(NamedTuple):
    """One state. Its index is never edited, so a request sees the same from start to end."""

    index: Index  # type: ignore[assignment]  # a tuple has a method of that name
    files: Callable[[], Manifest]
    updated: float  # when it last changed, in seconds since 1970
    progress: float | None = None  # the share that is done, while the files are first read
    problem: str = ""  # why it may be behind its files


class Fixed:
    """An index that only its owner changes."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._served = _served(index)

    def current(self) -> Served:
        if self._index._snapshot() is not self._served.index._snapshot():
            self._served = _served(self._index)
        return self._served

    def close(self) -> None:
        pass


class Follower:
    """Takes up each change to a saved index. `adapt` may give that index other settings."""

    def __init__(
        self, saved: Index, adapt: Callable[[Index], Index] = lambda index: index,
        notice: Notice = to_stderr,
    ) -> None:  # fmt: skip
        self._saved, self._adapt, self._notice = saved, adapt, _once(notice)
        self._lock = threading.Lock()
        self._served = self._fresh()

    def current(self) -> Served:
        try:
            with self._lock:
                if self._saved.refresh():
                    self._served = self._fresh()
        except (OSError, ValueError) as error:
            self._notice(f"{error}; still serving the index as it was")
            return self._served._replace(problem=str(error))
        return self._served

    def close(self) -> None:
        self._saved.close()

    def _fresh(self) -> Served:
        served = _served(self._saved)
        return served._replace(index=self._adapt(served.index))


class Watcher:
    """Keeps an index in step with files by the rounds of `sync`, in a thread of its own."""

    def __init__(
        self,
        paths: Sequence[str],
        into: Index | None = None,
        processes: int = 1,
        convert: Converters | None = None,
        notice: Notice = to_stderr,
        list_skipped: bool = False,
        **options: Any,
    ) -> None:
        known = Manifest()
        for path in paths:
            known = roots.with_root(known, path, options)
        self._paths, self._processes, self._notice = paths, processes, _once(notice)
        self._readers = partial(Readers.of, convert, self._notice, list_skipped)
        self._served = Served(Index() if into is None else into, lambda: known, time.time(), 0.0)
        self._stopped = threading.Event()

    def current(self) -> Served:
        return self._served

    def read_first(self) -> None:
        """Raises if a file that was named cannot be read."""
        before, named = self._served, list(map(os.path.realpath, self._paths))
        round = Round(self._readers(), self._show_progress, self._processes)
        snapshot, known, _ = round.add(before.index._snapshot(), before.files(), named, False)
        check_fields(snapshot)
        self._served = Served(before.index._copy(snapshot), lambda: known, time.time())

    def start(self) -> None:
        threading.Thread(target=self._watch, name="purebm25 watcher", daemon=True).start()

    def close(self) -> None:
        self._stopped.set()

    def _show_progress(self, _: str, share: float) -> None:
        self._served = self._served._replace(progress=share)

    def _watch(self) -> None:
        pause = 0.0 if self._served.progress is not None else PAUSE
        while not self._stopped.wait(pause):
            before, start = self._served, time.thread_time()
            try:
                (self._look if before.progress is None else self.read_first)()
            except Exception as error:  # the searches go on, and the next look may succeed
                self._notice(f"{error}; still serving the index as it was")
                self._served = before._replace(progress=None, problem=str(error))
            if self._served.index is before.index:
                pause = REST * (time.thread_time() - start)
            pause = max(PAUSE, pause)

    def _look(self) -> None:
        """A named file that is missing was deleted. A folder may only be unmounted, so it stays."""
        before, known = self._served, self._served.files()
        missing = [root for root in known.roots if not os.path.exists(root.path)]
        deleted = [root for root in missing if "" in root.files]
        problem = "; ".join(
            [f"{r.typed} is missing" for r in missing if r.files and r not in deleted]
        )
        present = [os.path.realpath(root.path) for root in known.roots if root not in missing]
        left = [root._replace(files={}) if root in deleted else root for root in known.roots]
        old, gone = before.index._snapshot(), [root.files[""] for root in deleted]
        new, now, _ = Round(self._readers()).sync(
            old, known._replace(roots=left), forgotten=gone, only=present if missing else None
        )
        if new is not old:
            self._served = Served(before.index._copy(new), lambda: now, time.time(), None, problem)
        elif now != known or problem != before.problem:
            self._served = Served(before.index, lambda: now, before.updated, None, problem)


def _served(index: Index) -> Served:
    """Its present state, which later edits leave as it is."""
    index = index._copy(index._snapshot())
    saved = index._snapshot().saved
    path = saved.path if saved else ""
    files = lru_cache(None)(lambda: manifest.load(index.sources, path) if path else Manifest())
    return Served(index, files, os.path.getmtime(path) if os.path.exists(path) else time.time())


def _once(notice: Notice) -> Notice:
    """Each look would say the same again."""
    said: set[str] = set()

    def say(message: str) -> None:
        if message not in said:
            said.add(message)
            notice(message)

    return say
