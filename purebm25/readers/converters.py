"""Other formats, through a program or function that the caller names."""

from __future__ import annotations

import os
import re
import time
from contextlib import contextmanager, nullcontext, suppress
from typing import Callable, Iterator, Sequence

from .. import platforms
from .blocks import paragraphs
from .failures import Passing, Unreadable
from .formats import name_only
from .options import Record
from .passages import to_passages
from .source import Source, extension

TIME_LIMIT = 120  # seconds for one file
MAX_OUTPUT = 256_000_000  # bytes


def command(line: str | Sequence[str], timeout: float = TIME_LIMIT) -> Callable[[str], str]:
    """A converter that runs a program, with no shell. `{}` is the file, and it prints UTF-8."""
    import shlex

    if isinstance(line, str):
        line = shlex.split(line.replace("\\", "\\\\") if platforms.WINDOWS else line)
    words = list(line)
    if not any("{}" in word for word in words[1:]):
        raise ValueError(f"the command {' '.join(words)!r} needs {{}} where the file's path goes")
    if not timeout > 0:
        raise ValueError(f"a converter's time limit must be above 0, not {timeout!r}")

    def convert(path: str) -> str:
        # An absolute path cannot be taken for one of the program's options.
        return _run([word.replace("{}", os.path.abspath(path)) for word in words], timeout)

    def convert_a_copy(path: str) -> str:
        with open(path, "rb") as file, _under_our_name(file.read(), path) as copy:
            return convert(copy)

    return convert_a_copy if platforms.runs_in_shell(words[0]) else convert


def read_converted(source: Source) -> list[Record]:
    """A form feed starts a new page."""
    convert = source.convert[extension(source.name)]
    on_disk = _under_our_name(source.read(), source.name) if source.depth else None
    with on_disk or nullcontext(source.path) as path:
        os.stat(path)
        try:
            text = convert(path)
            pages = text.replace("\r\n", "\n").split("\f")
        except Exception as error:  # whatever a converter raises is about this one file
            kind = Passing if isinstance(error, (OSError, Passing)) else ValueError
            raise kind(f"{source.name} could not be converted: {error}") from error
    if not text.strip():
        scan = Unreadable(f"{source.name} was converted to no text; a scan needs OCR first")
        source.notice(str(scan))
        return [name_only(source, scan)]
    numbered = enumerate(pages, 1)
    blocks = [b._replace(page=n) for n, page in numbered for b in paragraphs(page.split("\n"))]
    return list(to_passages(source.name, blocks))


@contextmanager
def _under_our_name(content: bytes, name: str) -> Iterator[str]:
    """The path of a copy in a private folder, which keeps only the name's extension."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        path = os.path.join(folder, "document" + re.sub(r"[^\w.]", "", extension(name)))
        with open(path, "wb") as file:
            file.write(content)
        yield path


def _run(words: list[str], timeout: float) -> str:
    import locale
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
                    raise Passing(f"{words[0]} ran past its time limit of {timeout:g} seconds")
        finally:
            if process.returncode is None:
                with suppress(AttributeError, OSError):  # its children too, but not on Windows
                    os.killpg(process.pid, 9)
                process.kill()
                process.wait()
        out.seek(0)
        err.seek(0)
        if process.returncode:
            said = err.read(300).decode(locale.getpreferredencoding(False), "replace").strip()
            raise ValueError(f"{words[0]} ended with status {process.returncode}: {said}")
        return out.read().decode("utf-8-sig")
