"""The sorts of value that a setting can take."""

from fractions import Fraction
from typing import Any

from attrs import field, frozen


@frozen
class Share:
    """A number up to 1."""

    zero_allowed: bool = False


@frozen
class Count:
    least: int = 1
    most: int = 10**15


@frozen
class Amount:
    """Any number."""


@frozen
class Switch:
    """`true` or `false`."""


@frozen
class Choice:
    words: tuple[str, ...]


@frozen
class Tasks:
    """`all`, a number of tasks, or a stage whose tasks to share."""


@frozen
class Condition:
    """A truth value that may read the world's task parameters."""


Sort = Share | Count | Amount | Switch | Choice | Tasks | Condition


def setting(sort: Sort, default: Fraction | int | str | None, meaning: str) -> Any:
    return field(default=default, metadata={"sort": sort, "meaning": meaning})
