"""Reads a drawn layout."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

import numpy as np
from attrs import frozen

from hstlang.diagnostics import HstError, Span, fault, plural
from hstlang.language.grid import Grid
from hstlang.language.terms import Cell


@frozen
class Drawing:
    grid: Grid
    first_drawn: dict[str, Span]  # where each mark first stands


@frozen
class _Line:
    text: str
    start: Span

    def at(self, offset: int, length: int = 1) -> Span:
        return Span(self.start.source, self.start.line, self.start.column + offset, length)


def read_drawing(text: str, start: Span, thin: bool) -> Drawing:
    """`start` is where the text's first character stands."""
    lines = _lines(text, start)
    if not lines:
        raise fault("this drawing is empty", start)
    words = [line.text.split() for line in lines]
    if not thin and len(lines) > 1 and {len(row) for row in words} == {max(3, len(words[0]))}:
        return _drawing(words, lines)
    for line in lines:
        if "\t" in line.text.rstrip():
            hint = "Use spaces, and indent every row alike."
            raise fault(
                "a tab in a drawing has no clear width", line.at(line.text.index("\t")), hint
            )
    return _thin(lines) if thin else _drawing(_even(lines), lines)


def _lines(text: str, start: Span) -> list[_Line]:
    """The lines without their common indent, or blank lines round them."""
    rows = text.split("\n")
    drawn = [number for number, row in enumerate(rows) if row.strip()]
    if not drawn:
        return []
    # A row that shares the line of the opening quotes has no indent of its own.
    first_is_inline = start.column > 1
    indents = [_indent(rows[number]) for number in drawn if number or not first_is_inline]
    cut = len(list(takewhile(lambda blanks: len(set(blanks)) == 1, zip(*indents, strict=False))))
    return [
        _Line(rows[0], start)
        if number == 0 and first_is_inline
        else _Line(rows[number][cut:], Span(start.source, start.line + number, cut + 1))
        for number in range(drawn[0], drawn[-1] + 1)
    ]


def _indent(row: str) -> str:
    return row[: len(row) - len(row.lstrip())]


def _even(lines: list[_Line]) -> list[str]:
    """The rows at one width. Blanks past the last drawn column are no cells."""
    widths = [len(line.text.rstrip()) for line in lines]
    if all(len(line.text) >= max(widths) for line in lines):
        return [line.text[: max(widths)] for line in lines]
    raise _ragged(lines, widths)


def _ragged(lines: list[_Line], widths: list[int]) -> HstError:
    usual = Counter(widths).most_common(1)[0][0]
    line, width = next(pair for pair in zip(lines, widths, strict=True) if pair[1] != usual)
    title = f"this row is {plural(width, 'character')} wide, where most are {usual}"
    return fault(
        title, line.at(0, width), "Make the rows equal, with `.` for floor or `#` for wall."
    )


def _drawing(rows: Sequence[Sequence[str]], lines: list[_Line]) -> Drawing:
    marks: dict[str, list[Cell]] = defaultdict(list)
    cells = np.array([list(row) for row in rows])
    plain = (cells == "#") | (cells == ".") | np.strings.isspace(cells)
    for row, col in np.argwhere(~plain).tolist():
        marks[rows[row][col]].append((row, col))
    first_drawn = {}
    for mark, (first, *_) in marks.items():
        line = lines[first[0]]
        first_drawn[mark] = line.at(line.text.index(mark), len(mark))
    nothing = np.zeros(cells.shape, dtype=bool)
    places = {mark: frozenset(place) for mark, place in marks.items()}
    return Drawing(Grid(cells == "#", nothing, nothing, places), first_drawn)


def _thin(lines: list[_Line]) -> Drawing:
    row_lines = [line for line in lines if not line.text.startswith("+")]
    rows = _even(row_lines) if row_lines else [""]
    if len(rows[0]) < 2:
        raise fault("this drawing has no cells", lines[0].start, "A row reads like `|R: | : :G|`.")
    for line, text in zip(row_lines, rows, strict=True):
        for offset in range(0, len(text), 2):
            if text[offset] not in "|:. ":
                title = f"`{text[offset]}` stands between two cells"
                hint = "Cells are at odd offsets. Between them put `|` for a wall, or `:`."
                raise fault(title, line.at(offset), hint)
    drawing = _drawing([text[1::2] for text in rows], row_lines)
    grid = drawing.grid
    right = np.array([[c == "|" for c in (text + "|")[2::2][: grid.width]] for text in rows])
    below = np.zeros_like(right)
    row = -1
    for line in lines:
        if not line.text.startswith("+"):
            row += 1
        elif row >= 0:
            below[row] |= [c == "-" for c in line.text[1::2].ljust(grid.width)[: grid.width]]
    return Drawing(Grid(grid.walls, right, below, grid.marks), drawing.first_drawn)
