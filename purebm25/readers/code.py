"""Source code, cut by function and class. Each passage is titled by its qualified name."""

from __future__ import annotations

import ast
import re
import tokenize
import warnings
from contextlib import suppress
from io import BytesIO
from typing import Iterator, NamedTuple, Sequence

from .blocks import Block, paragraphs
from .options import Record
from .passages import to_passages
from .source import Source, extension

MAX_PARSED = 3_000_000  # characters; a syntax tree takes a hundred times the memory of its text
MAX_DEPTH = 8  # of classes within classes

_CONTAINER = re.compile(
    r"\b(?:class|struct|interface|trait|enum|impl|module|mod|namespace|object|extension|record)"
    r"(?:<[^>]*>)?\s+(?:[\w:<>]+ for )?([A-Za-z_][\w.]*)"
)
_RETURNS_A_STRUCT = re.compile(r"\b(?:struct|enum) (?!class\b)\w+[ *]+\w+ ?\(")
_FUNCTION = re.compile(
    r"\b(?:def|sub|function|type)\s+(?:self\.)?([A-Za-z_$][\w$.:?!-]*)"
    r"|^func \((?:\w+ )?\*?(\w+)[^)]*\) (\w+)"
    r"|([A-Za-z_$][\w$]*)\s*(?::[^=(]{1,80})?(?:=|<-)\s*(?:async\s*)?(?:function\b|\(.*=>|\(\{?$|\w+\s*=>)"
    r"|(?<![\w$.@])([A-Za-z_$~][\w$:]*)\s*(?:<[^()]{0,80}>)?\("
)
_STATEMENTS = frozenset(
    """if else elif for foreach while do switch try catch return import using with case when var
    const""".split()
)
# A line that goes on with a definition, though it is not indented.
_CONTINUES = re.compile(r"\s*(?:[)\]{]|where\b|(?:public|private|protected):)")
_CONDITIONAL = re.compile(r"#\s*(?:if|ifdef|ifndef|elif|else|endif)\b")  # which is never indented
_CLOSES = re.compile(r"\s*(?:\}|end\b)")
# The comments and annotations that belong to what follows.
_ABOVE = re.compile(r"\s*(?:@|#(?!include|define|end|if)|//|/\*|\*|--|\[|template\b)")


class _Definition(NamedTuple):
    name: str
    start: int  # its first line, from 0
    end: int
    members: Sequence[_Definition] = ()


def read(source: Source) -> Iterator[Record]:
    is_python = extension(source.name) in (".py", ".pyi", ".pyw")
    lines = [line.rstrip() for line in source.lines(_declared(source) if is_python else None)]
    found = _of_python(lines) if is_python else None
    if found is None:
        found = list(_by_indentation(lines, 0, len(lines), 0))
    return to_passages(source.name, _blocks(lines, _Definition("", 0, len(lines), found)))


def _declared(source: Source) -> str | None:
    with suppress(SyntaxError):
        name = tokenize.detect_encoding(BytesIO(source.start(1000)).readline)[0]
        return None if name.startswith("utf-8") else name
    return None


def _blocks(lines: list[str], definition: _Definition) -> Iterator[Block]:
    """What lies between a class's methods is the class's own."""
    at = definition.start
    for member in (*definition.members, None):
        end = member.start if member else definition.end
        own = list(paragraphs(lines[at:end], at + 1))
        if definition.name and own:
            own = [own[0]._replace(text="\n".join(lines[own[0].number - 1 : end]).rstrip())]
        if own := [
            block for block in own if re.search(r"\w", block.text) and block.text.strip() != "end"
        ]:
            yield Block(1, 0, definition.name, is_label=True)
            yield from own
        if member:
            name = f"{definition.name}.{member.name}" if definition.name else member.name
            yield from _blocks(lines, member._replace(name=name))
            at = member.end


def _of_python(lines: list[str]) -> list[_Definition] | None:
    """None if this Python cannot parse it."""

    def within(node: ast.AST, floor: int) -> Iterator[_Definition]:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                start, end = (
                    min([n.lineno for n in (child, *child.decorator_list)]) - 1,
                    child.end_lineno or 0,
                )
                while start > floor and lines[start - 1].lstrip().startswith("#"):
                    start -= 1
                is_class = isinstance(child, ast.ClassDef)
                yield _Definition(
                    child.name, start, end, list(within(child, child.lineno)) if is_class else ()
                )
            elif isinstance(child, (ast.stmt, ast.excepthandler)):  # as under `if` and `try`
                yield from within(child, child.lineno)
            if isinstance(child, ast.stmt):
                floor = child.end_lineno or floor

    if sum(map(len, lines)) > MAX_PARSED:
        return None
    with warnings.catch_warnings(), suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        warnings.simplefilter("ignore")
        return list(within(ast.parse("\n".join(lines) + "\n"), 0))
    return None


def _by_indentation(lines: list[str], start: int, end: int, depth: int) -> Iterator[_Definition]:
    """A definition is a line that names something, with the deeper lines below it."""
    at = floor = start
    while at < end:
        last = _end_of(lines, at, end)
        name, is_container = _name_in(lines[at].strip()[:300]) if last > at + 1 else ("", False)
        if name:
            first = at
            while first > floor and _ABOVE.match(lines[first - 1]):
                first -= 1
            nests = is_container and depth < MAX_DEPTH
            members = list(_by_indentation(lines, at + 1, last, depth + 1)) if nests else ()
            yield _Definition(name, first, last, members)
            floor = last
        is_opening = lines[at].strip() in ("{", "public:", "private:", "protected:")
        at = at + 1 if is_opening else last


def _end_of(lines: list[str], at: int, end: int) -> int:
    """The line after those that belong to this one."""
    indent, last = _indent(lines[at]), at + 1
    if not lines[at] or _ABOVE.match(lines[at]):
        return last
    for number in range(at + 1, end):
        line = "" if _CONDITIONAL.match(lines[number]) else lines[number]
        if line and _indent(line) <= indent and not _CONTINUES.match(line):
            return number + 1 if _CLOSES.match(line) and _indent(line) == indent else last
        last = number + 1 if line else last
    return last


def _name_in(line: str) -> tuple[str, bool]:
    """The name that an opening line defines, if any; and whether that has members."""
    container = _CONTAINER.search(line.partition("(")[0])
    if container and not _RETURNS_A_STRUCT.search(line):
        return container[1], True
    function = _FUNCTION.search(line)
    name = ".".join(filter(None, function.groups())) if function else ""
    is_statement = re.split(r"\W", line.lstrip("} "))[0] in _STATEMENTS and not (
        function and function[4]
    )
    return "" if is_statement or name in ("function", "func") else name.rstrip(":"), False


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
