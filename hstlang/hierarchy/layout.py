"""A grid's walls as rows of text, which saved hierarchies carry so that a diff can draw them."""

from collections.abc import Sequence

import numpy as np

from hstlang.language.grid import Grid

# A thin wall to the right of a cell adds 1, and one below it adds 2.
_SIGNS = ".|_J#"


def rows_of(grid: Grid) -> tuple[str, ...]:
    codes = np.where(grid.walls, 4, grid.walls_right + 2 * grid.walls_below)
    return tuple(row.tobytes().decode() for row in np.frombuffer(_SIGNS.encode(), np.uint8)[codes])


def grid_of(rows: Sequence[str]) -> Grid:
    signs = np.array([list(row) for row in rows])
    return Grid(signs == "#", np.isin(signs, ["|", "J"]), np.isin(signs, ["_", "J"]), {})
