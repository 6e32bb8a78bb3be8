"""Decides which subtasks of two hierarchies are the same one."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

from hstlang.hierarchy.records import Exit, Hierarchy, Subtask

Item = TypeVar("Item")


def paired(
    olds: Sequence[Item], news: Sequence[Item], *keys: Callable[[Item], Hashable]
) -> list[tuple[Item | None, Item | None]]:
    """Pairs items by each key in turn, in their order. A key of None pairs with nothing."""
    left, partners = dict(enumerate(olds)), {}
    for key in keys:
        waiting: dict[Hashable, list[int]] = {}
        for number, old in left.items():
            waiting.setdefault(key(old), []).append(number)
        for number, new in enumerate(news):
            if number not in partners and key(new) is not None and waiting.get(key(new)):
                partners[number] = left.pop(waiting[key(new)].pop(0))
    kept = [(partners.get(number), new) for number, new in enumerate(news)]
    return [*kept, *((old, None) for old in left.values())]


def match(old: Hierarchy, new: Hierarchy) -> dict[str, str]:
    """The new id of each old subtask that is still there, though it may have moved or changed."""
    keys = (
        lambda step: (step.id, endings(step), _names(step)),
        lambda step: (endings(step), _names(step)),
        lambda step: (spots(step), _names(step)),
        lambda step: _names(step) and (step.id, _names(step)),
        _names,
        lambda step: (spots(step), actions(step)),
        spots,
    )
    matched = {a.id: b.id for a, b in paired(old.steps, new.steps, *keys) if a and b}
    before, after = _slots(old, matched), _slots(new, {key: key for key in matched.values()})
    candidates = [
        (distance, a.id, b.id)
        for a in old.steps
        for b in new.steps
        if a.id in before and b.id in after and actions(a) == actions(b)
        if (distance := _distance(a, b, before[a.id] == after[b.id])) is not None
    ]
    for _, old_id, new_id in sorted(candidates):
        if old_id not in matched and new_id not in matched.values():
            matched[old_id] = new_id
    return matched


def ancestors(hierarchy: Hierarchy) -> dict[str, frozenset[str]]:
    """All that comes before each subtask."""
    found: dict[str, frozenset[str]] = {}
    for step in hierarchy.steps:
        found[step.id] = frozenset(step.after).union(*(found[other] for other in step.after))
    return found


def spot(exit_: Exit) -> Hashable:
    return exit_.cell or exit_.at["state"]


def spots(step: Subtask) -> frozenset[Hashable]:
    return frozenset(map(spot, step.exits))


def actions(step: Subtask) -> frozenset[str | None]:
    return frozenset(exit_.action for exit_ in step.exits)


def terms(exit_: Exit) -> Hashable:
    """What an exit asks besides its spot. Phases are only names: the order tells their meaning."""
    bare = exit_.without_phase()
    return bare.action, frozenset(bare.conditions.items()), frozenset(bare.makes.items())


def endings(step: Subtask) -> frozenset[Hashable]:
    return frozenset((spot(exit_), terms(exit_)) for exit_ in step.exits)


def _names(step: Subtask) -> Hashable:
    """Its actions and places, if all its cells have a name."""
    names = frozenset((exit_.action, exit_.place) for exit_ in step.exits)
    return names if all(place for _, place in names) else None


def _slots(hierarchy: Hierarchy, matched: Mapping[str, str]) -> dict[str, Hashable]:
    """Where each subtask that has no match stands among those that have."""
    earlier = ancestors(hierarchy)
    return {
        step.id: (
            frozenset(matched[key] for key in earlier[step.id] if key in matched),
            frozenset(matched[key] for key in matched if step.id in earlier[key]),
        )
        for step in hierarchy.steps
        if step.id not in matched
    }


def _distance(old: Subtask, new: Subtask, same_slot: bool) -> tuple[int, int] | None:
    """How unlike two subtasks are that may be one: they overlap, or one stands in for the other."""
    if shared := len(spots(old) & spots(new)):
        return (-shared, 0) if same_slot else None
    one, other = old.exits[0], new.exits[0]
    if not (same_slot and one.cell and other.cell) or (_names(old) and _names(new)):
        return None
    if len(spots(old)) != len(spots(new)):
        return None
    return 0, abs(one.cell[0] - other.cell[0]) + abs(one.cell[1] - other.cell[1])
