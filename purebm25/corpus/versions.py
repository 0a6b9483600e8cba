"""The current snapshot of an index, which threads read and replace without a lock."""

from __future__ import annotations

from typing import Any, Callable

from .snapshot import Snapshot


class Versions:
    """A chain of links, each a snapshot and a dict that comes to hold the next link.

    An edit takes effect in one `dict.setdefault`, which is atomic. So it happens wholly or not at
    all wherever it is interrupted, and neither that nor a fork can leave a lock held.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._link: tuple[Snapshot, dict[int, Any]] = snapshot, {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Versions, (self.current(),)

    def current(self) -> Snapshot:
        snapshot, after = self._link
        while after:
            snapshot, after = after[0]
        return snapshot

    def change(self, edit: Callable[[Snapshot], Snapshot]) -> Snapshot:
        """If another edit gets in first, `edit` is called again on what that one made."""
        snapshot, after = self._link
        while True:
            if not after:
                link: Any = edit(snapshot), {}
                if after.setdefault(0, link) is link:
                    self._link = link
                    return link[0]  # type: ignore[no-any-return]
            snapshot, after = after[0]
