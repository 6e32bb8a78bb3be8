"""An outline as text, in the canonical layout."""

from collections.abc import Iterator

from hstlang.syntax.drawings import reindent
from hstlang.syntax.outline import CLOSERS, Group, Line, Shape
from hstlang.syntax.words import Word

_WIDTH = 100
_STEP = "  "


def print_file(file: Group) -> str:
    return "".join(_lines(file, ""))


def _lines(group: Group, indent: str) -> Iterator[str]:
    last = next((line for line in reversed(group.lines) if line.parts), None)
    for number, line in enumerate(group.lines):
        if number and line.after_blank:
            yield "\n"
        if line.parts:
            comma = "," if _takes_comma(group.shape, line, line is last) else ""
            yield _end(_code(line, indent) + comma, line.comment)
        else:
            yield f"{indent}{line.comment}\n"


def _takes_comma(shape: Shape, line: Line, is_last: bool) -> bool:
    if shape is Shape.SET:
        return True  # it may stand inside brackets, where a newline ends nothing
    return shape in (Shape.LIST, Shape.ROUND) and line.comma and not is_last


def _end(code: str, comment: str) -> str:
    return f"{code}  {comment}\n" if comment else f"{code}\n"


def _code(line: Line, indent: str) -> str:
    text = indent
    for number, part in enumerate(line.parts):
        text += _space_before(part) if number else ""
        if isinstance(part, Word):
            text += reindent(part.text, indent, _STEP) if part.kind == "DRAWING" else part.text
        elif _opens(part, column=len(text) - text.rfind("\n") - 1):
            text += _end(part.opener.text, part.comment)
            text += "".join(_lines(part, indent + _STEP)) + indent + CLOSERS[part.opener.text]
        else:
            text += _flat(part)
    return text


def _opens(group: Group, column: int) -> bool:
    if _must_open(group):
        return True
    # A long union of cells would be no easier to read with one of its cells opened out.
    may_open = group.spread if group.shape is Shape.ROUND else True
    return may_open and bool(group.lines) and column + len(_flat(group)) > _WIDTH


def _must_open(group: Group) -> bool:
    if group.comment or any(line.comment for line in group.lines):
        return True
    if group.shape is not Shape.ROUND:
        return group.spread and bool(group.lines)
    parts = (part for line in group.lines for part in line.parts)
    return group.spread and any(isinstance(part, Group) and _must_open(part) for part in parts)


def _flat(part: Word | Group) -> str:
    if isinstance(part, Word):
        return part.text
    inside = "".join(
        "".join(_space_before(each) + _flat(each) for each in line.parts) + "," * line.comma
        for line in part.lines
    )
    inside = inside.removeprefix(" ").removesuffix(",")
    padding = " " if inside and part.shape in (Shape.STATEMENTS, Shape.BLOCK) else ""
    return part.opener.text + padding + inside + padding + CLOSERS[part.opener.text]


def _space_before(part: Word | Group) -> str:
    return "" if (part if isinstance(part, Word) else part.opener).tight else " "
