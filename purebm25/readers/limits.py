"""What keeps a small file from unpacking into a huge one."""

from __future__ import annotations

from .failures import Unreadable

MAX_UNPACKED = 1_000_000_000  # bytes, of all the parts that are read
FREE_UNPACKED = 20_000_000  # past this, they may be at most MAX_RATIO times their packed size
MAX_RATIO = 100
MAX_DEPTH = 250  # of XML elements


class Budget:
    """Of one file. What a member of an archive unpacks to counts for the archive too."""

    def __init__(self, name: str, outer: Budget | None = None) -> None:
        self.name, self.outer, self.packed, self.unpacked = name, outer, 0, 0

    def room(self, packed: int = 0) -> int:
        """How many more bytes may come out, once this many more have gone in."""
        self.packed += packed
        room = min(MAX_UNPACKED, max(FREE_UNPACKED, MAX_RATIO * self.packed)) - self.unpacked
        return min(room, self.outer.room()) if self.outer else room

    def spend(self, unpacked: int) -> None:
        if unpacked > self.room():
            raise Unreadable(
                f"{self.name} is past the limit on unpacked size, which is {MAX_RATIO} times the "
                f"packed size and at most {MAX_UNPACKED:,} bytes; split it"
            )
        self.unpacked += unpacked
        if self.outer:
            self.outer.spend(unpacked)
