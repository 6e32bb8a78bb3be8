"""Checks a world's moves, actions and slip."""

from fractions import Fraction

from hstlang.diagnostics import choose_from
from hstlang.language.expressions import Scope
from hstlang.language.grid import HEADINGS
from hstlang.language.names import declared_twice
from hstlang.language.terms import Cell
from hstlang.language.values import share
from hstlang.settings.fields import Share
from hstlang.syntax import tree

_DEFAULT_MOVES = ("up", "right", "down", "left")
_SLIP_KINDS = ("uniform", "other", "sideways", "any")


def check_actions(
    scope: Scope, moves: tree.Moves | None, further: list[tree.Actions]
) -> tuple[tuple[str, ...], tuple[Cell, ...]]:
    """Every action's name, and the headings of the moves, which come first."""
    headings: dict[str, Cell] = {} if moves else {name: HEADINGS[name] for name in _DEFAULT_MOVES}
    for name in moves.names if moves else ():
        if name.text not in HEADINGS:
            hint = f"{choose_from(name.text, HEADINGS)} Others go under `actions`."
            scope.fail(f"`{name.text}` is no move", name.span, hint)
        elif HEADINGS[name.text] in headings.values():
            scope.fail(f"`{name.text}` repeats a move", name.span)
        headings[name.text] = HEADINGS.get(name.text, (0, 0))
    named: dict[str, tree.Name] = {}
    for name in (name for statement in further for name in statement.names):
        if name.text in headings:
            scope.fail(f"`{name.text}` is a move already", name.span)
        elif named.setdefault(name.text, name) is not name:
            scope.report(declared_twice(name, named[name.text]))
    return (*headings, *named), tuple(headings.values())


def check_slip(
    scope: Scope, slip: tree.Slip | None, actions: tuple[str, ...], headings: tuple[Cell, ...]
) -> tuple[tuple[Fraction, ...], ...]:
    """The chance of each action being carried out, for each that is chosen."""
    everyone = range(len(actions))
    chances = [[Fraction(chosen == carried) for carried in everyone] for chosen in everyone]
    if slip:
        chance = share(scope, slip.chance, "a slip", Share(zero_allowed=True))
        kind = slip.kind.text
        if kind not in _SLIP_KINDS:
            scope.fail(
                f"`{kind}` is no kind of slip", slip.kind.span, choose_from(kind, _SLIP_KINDS)
            )
        elif chance:
            for chosen in everyone if kind == "any" else range(len(headings)):
                others = _replacements(kind, chosen, len(actions), headings)
                if not others:
                    scope.fail(f"`{actions[chosen]}` has no move to slip into", slip.kind.span)
                    break
                chances[chosen][chosen] -= chance
                for other in others:
                    chances[chosen][other] += chance / len(others)
    return tuple(map(tuple, chances))


def _replacements(kind: str, chosen: int, actions: int, headings: tuple[Cell, ...]) -> list[int]:
    if kind == "any":
        return list(range(actions))
    vertical = [heading[0] != 0 for heading in headings]
    return [
        move
        for move in range(len(headings))
        if kind == "uniform"
        or (kind == "other" and move != chosen)
        or vertical[move] != vertical[chosen]
    ]
