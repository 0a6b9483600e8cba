"""The time to read PDFs into passages, beside the time that pypdf takes to give their text."""

from __future__ import annotations

import argparse
import logging
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Callable

from purebm25.readers import read_documents

from . import corpora


def ours(path: Path) -> None:
    list(read_documents(path, notice=len))


def pypdf(path: Path) -> None:
    from pypdf import PdfReader

    for page in PdfReader(path).pages:
        page.extract_text()


def milliseconds(read: Callable[[Path], None], path: Path) -> list[float]:
    return [corpora.timed(read, path)[0] * 1000]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    logging.disable()  # pypdf's warnings
    rows: list[list[Any]] = []
    for path in sorted(parser.parse_args().folder.glob("*.pdf")):
        with suppress(ValueError):  # it is locked
            jobs = {read.__name__: partial(milliseconds, read, path) for read in (ours, pypdf)}
            rows.append([path.name, *[ms for (ms,) in corpora.medians(3, jobs).values()]])
    rows.append(["All", *[sum(row[column] for row in rows) for column in (1, 2)]])
    heading = ["", "purebm25, ms", "pypdf, ms", "Times as fast"]
    corpora.table("PDF", heading, [[*row, row[2] / row[1]] for row in rows])


if __name__ == "__main__":
    main()
