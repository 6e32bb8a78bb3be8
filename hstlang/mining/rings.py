"""Finds the waypoints that are only the ring of cells round another."""

from collections.abc import Sequence

from hstlang.hierarchy import Subtask
from hstlang.language.grid import Grid
from hstlang.language.terms import Cell
from hstlang.mining.doorways import neighbours


def rings(
    grid: Grid, chain: Sequence[Subtask], starts: set[Cell], endings: set[Cell], doorways: set[int]
) -> set[str]:
    """The ids of the sets whose every cell touches the waypoint before or after.

    That one must count for something itself, or be a ring in turn. An exit, a single cell and a
    set of doorways are never rings.
    """
    cells = [{exit_.cell for exit_ in step.exits if exit_.cell} for step in chain]
    may_be = [
        len(own) > 1
        and not all(exit_.sets for exit_ in step.exits)
        and not all(row * grid.width + col in doorways for row, col in own)
        for step, own in zip(chain, cells, strict=True)
    ]
    found = set()
    forwards = range(len(chain))
    for order, edge in ((forwards, starts), (reversed(forwards), endings)):
        centre = edge if len(edge) == 1 else set()
        for number in order:
            touches = all(centre & {cell, *neighbours(grid, cell)} for cell in cells[number])
            if may_be[number] and touches:
                found.add(chain[number].id)
            centre = cells[number] if touches or not may_be[number] else set()
    return found
