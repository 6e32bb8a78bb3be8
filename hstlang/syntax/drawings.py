"""Moves a drawing to another indent without changing what it draws."""

from itertools import takewhile


def placed_rows(text: str) -> list[tuple[int, int, str]]:
    """Each row as the language reads it, after its line's number and the indent that it loses."""
    first, *rest = text.split("\n")
    # A row that shares the line of the opening quotes has no indent of its own.
    indents = [row.removesuffix(row.lstrip()) for row in rest if row.strip()]
    cut = len(list(takewhile(lambda blanks: len(set(blanks)) == 1, zip(*indents, strict=False))))
    rows = [(0, 0, first), *((number, cut, row[cut:]) for number, row in enumerate(rest, 1))]
    drawn = [number for number, _, row in rows if row.strip()]
    return rows[drawn[0] : drawn[-1] + 1] if drawn else []


def drawn_rows(text: str) -> list[str]:
    """Blanks at a row's end stay, since they can be floor."""
    return [row for _, _, row in placed_rows(text)]


def reindent(quoted: str, indent: str, step: str) -> str:
    """The rows go one step further in than the closing quotes."""
    if "\n" not in quoted:
        return quoted
    rows = drawn_rows(quoted[3:-3])
    if len(rows) == 1 and rows[0][0].isspace():
        # On a line of its own, the floor that this row starts with would be read as indent.
        return f'"""{rows[0]}\n{indent}"""'
    return "\n".join(['"""', *(row and indent + step + row for row in rows), f'{indent}"""'])
