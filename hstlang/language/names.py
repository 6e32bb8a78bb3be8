"""Declarations that may come in any order: each is checked when it is first needed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from hstlang.diagnostics import Diagnostic
from hstlang.syntax import tree

Meaning = TypeVar("Meaning")

_NO_CYCLES = "Its definition uses its own name, directly or through other names."


class Lazy(Generic[Meaning]):
    """A declared name, whose meaning is None if it is faulty."""

    def __init__(
        self,
        name: tree.Name,
        kind: str,
        check: Callable[[], Meaning | None],
        report: Callable[[Diagnostic], None],
    ) -> None:
        self.name = name
        self.kind = kind
        self._check: Callable[[], Meaning | None] | None = check
        self._report = report
        self._checking = False
        self._meaning: Meaning | None = None

    def meaning(self) -> Meaning | None:
        if self._checking:
            self._report(
                Diagnostic(f"`{self.name.text}` depends on itself", self.name.span, _NO_CYCLES)
            )
        elif self._check:
            self._checking = True
            try:
                self._meaning = self._check()
            except RecursionError:
                title = f"`{self.name.text}` depends on too long a chain of other names"
                self._report(Diagnostic(title, self.name.span))
            self._checking, self._check = False, None
        return self._meaning


def declared_twice(name: tree.Name, first: tree.Name) -> Diagnostic:
    return Diagnostic(
        f"`{name.text}` is declared twice", name.span, f"The other is at {first.span}."
    )
