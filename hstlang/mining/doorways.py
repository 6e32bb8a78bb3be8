"""Measures the cut that a cell makes in its layout."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

import numpy as np
from attrs import frozen

from hstlang.arrays import Ints
from hstlang.language.grid import Grid
from hstlang.language.terms import Cell

Node = TypeVar("Node", bound=Hashable)

_WIDEST = 3
_RADIUS = 4
_AXES = (((-1, 0), (1, 0)), ((0, -1), (0, 1)))


@frozen
class Cut:
    width: int
    sides: tuple[int, int]  # the nearby cells on the smaller side, and on the larger


def cut_through(grid: Grid, cell: Cell) -> Cut | None:
    """The narrowest line of cells through this one that parts the floor nearby, if there is one."""
    lines = [[cell], *(_line(grid, cell, headings) for headings in _AXES)]
    for line in sorted((line for line in lines if len(line) <= _WIDEST), key=len):
        nearby = frontier = set(line)
        for _ in range(_RADIUS):
            frontier = {other for near in frontier for other in neighbours(grid, near)} - nearby
            nearby = nearby | frontier
        sides = sorted(map(len, components(nearby - set(line), lambda c: neighbours(grid, c))))
        if len(sides) > 1 and sides[-2] > 2 * len(line):
            return Cut(len(line), (sides[-2], sides[-1]))
    return None


def doorways_among(grid: Grid, cells: Ints) -> set[int]:
    """Those of the numbered cells that are a gap in a wall, one cell wide."""
    cells = np.unique(cells)
    (up, down), (left, right) = ([grid.destinations(h)[cells] != cells for h in p] for p in _AXES)
    straight = cells[(up == down) & (left == right) & (up != left)].tolist()
    return {cell for cell in straight if cut_through(grid, divmod(cell, grid.width))}


def neighbours(grid: Grid, cell: Cell) -> list[Cell]:
    return [other for pair in _AXES for heading in pair if (other := grid.neighbour(cell, heading))]


def components(
    nodes: Iterable[Node], adjacent: Callable[[Node], Iterable[Node]]
) -> list[list[Node]]:
    left, found = dict.fromkeys(nodes), []
    while left:
        component = [left.popitem()[0]]
        for node in component:
            joined = [other for other in dict.fromkeys(adjacent(node)) if other in left]
            component += joined
            for other in joined:
                del left[other]
        found.append(component)
    return found


def _line(grid: Grid, cell: Cell, headings: tuple[Cell, Cell]) -> list[Cell]:
    """The floor from wall to wall, as far as it could still be a doorway."""
    line = [cell]
    for heading in headings:
        end: Cell | None = cell
        while end and len(line) <= _WIDEST and (end := grid.neighbour(end, heading)):
            line.append(end)
    return line
