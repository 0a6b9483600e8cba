"""What a file is by its content. Web sites hand out HTML as .xls, and people rename files."""

from __future__ import annotations

import re
from contextlib import suppress

from .failures import Unreadable, locked, parsing
from .source import Source, extension

_FOLDERS = {"word/": "docx", "xl/": "xlsx", "ppt/": "pptx", "contents/": "hwpx"}
_WEB_PAGE = re.compile(
    rb"(?is)\s*(<\?xml.*?>\s*)?(<!--.*?-->\s*)?"
    rb"<(!doctype html|html|head|meta|body|table|style|div)\b"
)


def format_by_content(source: Source) -> str | None:
    """None if its content does not tell."""
    start = source.start(2048)
    if start.startswith(b"PK\x03\x04"):
        return _of_zip(source)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return _of_compound_file(source)
    if b"%PDF-" in start[:1024]:
        return "pdf"
    if start.startswith(b"{\\rtf"):
        raise Unreadable(f"{source.name} is RTF; save it as .docx, or use --convert")
    text = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")  # in any of the UTFs
    if _WEB_PAGE.match(text):
        return "html"
    if text[:13].lower() == b"mime-version:":  # Word's "single file web page"
        return "eml"
    is_table = b"\t" in text.partition(b"\n")[0] and not re.search(rb"[\x01-\x08]", text)
    return "tsv" if is_table and extension(source.name) == ".xls" else None


def _of_zip(source: Source) -> str | None:
    from zipfile import BadZipFile, ZipFile

    with source.open() as file, suppress(BadZipFile, ValueError, NotImplementedError, OSError):
        names = [name.replace("\\", "/").lower() for name in ZipFile(file).namelist()]
        return next((_FOLDERS[f] for f in _FOLDERS if any(n.startswith(f) for n in names)), None)
    return None


def _of_compound_file(source: Source) -> str:
    from .office.compound import CompoundFile

    with parsing(source.name):
        streams = CompoundFile(source.read()).streams
    if "fileheader" in streams:
        return "hwp"
    if "__properties_version1.0" in streams:
        return "msg"
    if "encryptedpackage" in streams:  # Office wraps an encrypted file in its old form
        raise locked(source.name)
    ending = extension(source.name)[:4]
    newer = ending + "x" if ending in (".doc", ".xls", ".ppt") else "a newer format"
    raise Unreadable(
        f"{source.name} is in the old binary format; save it as {newer}, or use --convert"
    )
