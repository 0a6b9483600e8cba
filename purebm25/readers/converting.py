"""Other formats, PDF above all, through a program or function that the caller names."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from typing import Callable, Sequence

from .options import Record
from .passages import paragraphs, to_passages
from .source import Source

TIME_LIMIT = 120  # seconds for one file
MAX_OUTPUT = 256_000_000  # bytes


def command(line: str | Sequence[str], timeout: float = TIME_LIMIT) -> Callable[[str], str]:
    """A converter that runs a program, with no shell. `{}` is the file, and it prints UTF-8."""
    import shlex

    if isinstance(line, str):
        line = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
    words = list(line)
    if not any("{}" in word for word in words[1:]):
        raise ValueError(f"the command {' '.join(words)!r} needs {{}} where the file's path goes")
    # An absolute path cannot be taken for one of the program's options.
    return lambda path: _run([w.replace("{}", os.path.abspath(path)) for w in words], timeout)


def read_converted(source: Source, convert: Callable[[str], str]) -> list[Record]:
    """A form feed starts a new page."""
    os.stat(source.path)
    try:
        text = convert(source.path)
        pages = text.replace("\r\n", "\n").split("\f")
    except Exception as error:  # whatever a converter raises is about this one file
        raise ValueError(f"{source.name} could not be converted: {error}") from error
    if not text.strip():
        source.notice(f"{source.name} was converted to no text; a scan needs OCR first")
    return [
        record
        for number, page in enumerate(pages, 1)
        for record in to_passages(source.name, paragraphs(page.split("\n")), page=number)
    ]


def _run(words: list[str], timeout: float) -> str:
    import subprocess
    import tempfile

    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        process = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=out, stderr=err, start_new_session=True
        )
        deadline = time.monotonic() + timeout
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
                if sum(os.fstat(file.fileno()).st_size for file in (out, err)) > MAX_OUTPUT:
                    raise ValueError(f"{words[0]} printed over {MAX_OUTPUT:,} bytes")
                if process.returncode is not None:
                    break
                if time.monotonic() > deadline:
                    raise ValueError(f"{words[0]} ran past its time limit of {timeout:g} seconds")
        finally:
            if process.returncode is None:
                with suppress(AttributeError, OSError):  # its children too, but not on Windows
                    os.killpg(process.pid, 9)
                process.kill()
                process.wait()
        out.seek(0)
        err.seek(0)
        if process.returncode:
            said = err.read(300).decode(errors="replace").strip()
            raise ValueError(f"{words[0]} ended with status {process.returncode}: {said}")
        return out.read().decode("utf-8-sig")
