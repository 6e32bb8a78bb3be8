"""Draws a grid's walls, on a canvas whose unit is one cell."""

import numpy as np

from hstlang.arrays import Mask
from hstlang.language.grid import Grid
from hstlang.render.canvas import Canvas
from hstlang.render.words import FAINT, INK

_WALL = "#4a5361"


def cell_size(grid: Grid, wanted: float) -> float:
    """Pixels a cell, for a map about `wanted` across that grows a little with a large grid."""
    longest = max(grid.height, grid.width)
    return min(40, max(wanted, min(20 * longest, 900)) / longest)


def draw_grid(canvas: Canvas, grid: Grid, cell: float) -> None:
    if cell >= 8:
        lines = [f"M0 {row}h{grid.width}" for row in range(grid.height)]
        lines += [f"M{col} 0v{grid.height}" for col in range(grid.width)]
        canvas.add(
            "path", d="".join(lines), stroke=INK, stroke_opacity=0.15, stroke_width=0.6 / cell
        )
    fill_cells(canvas, grid.walls, _WALL)
    look = {"stroke": _WALL, "stroke_width": 2.5 / cell, "stroke_linecap": "square"}
    canvas.add("path", d=outline(grid), fill="none", **look)


def outline(grid: Grid) -> str:
    """A path along the border and the thin walls."""
    thin = [f"M{col + 1} {row}v1" for row, col in np.argwhere(grid.walls_right).tolist()]
    thin += [f"M{col} {row + 1}h1" for row, col in np.argwhere(grid.walls_below).tolist()]
    return f"M0 0h{grid.width}v{grid.height}H0z{''.join(thin)}"


def fill_cells(canvas: Canvas, mask: Mask, colour: str) -> None:
    """One rectangle serves each run of cells in a row."""
    edges = np.diff(mask.astype(np.int8), axis=1, prepend=0, append=0)
    runs = zip(np.argwhere(edges > 0).tolist(), np.argwhere(edges < 0).tolist(), strict=True)
    if path := "".join(f"M{col} {row}H{end}v1H{col}z" for (row, col), (_, end) in runs):
        canvas.add("path", d=path, fill=colour, shape_rendering="crispEdges")


def draw_rulers(canvas: Canvas, grid: Grid, cell: float) -> None:
    """Numbers the rows and columns. This canvas's unit is a pixel."""
    every = next(n for n in (1, 2, 5, 10, 20, 50, 100, 10**3, 10**9) if n * cell >= 18)
    for col in range(0, grid.width, every):
        canvas.text((col + 0.5) * cell, -9, str(col), 9, fill=FAINT, text_anchor="middle")
    for row in range(0, grid.height, every):
        canvas.text(-5, (row + 0.5) * cell, str(row), 9, fill=FAINT, text_anchor="end")
