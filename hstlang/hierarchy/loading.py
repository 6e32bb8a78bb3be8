"""Reads a saved plan."""

import json
from fractions import Fraction
from typing import Any

import cattrs

from hstlang.diagnostics import HstError, Source, Span, fault
from hstlang.hierarchy.records import ROOT, Exit, Plan, Value
from hstlang.hierarchy.saving import FORMAT

_CONVERTER = cattrs.Converter(detailed_validation=False)
_CONVERTER.register_structure_hook(Fraction, lambda number, _: Fraction(str(number)))


@_CONVERTER.register_structure_hook
def _value(value: Any, _: Any) -> Value:
    if isinstance(value, int | str):
        return value
    row, col = value
    return int(row), int(col)


def from_json(source: Source) -> Plan:
    try:
        data = json.loads(source.text)
    except json.JSONDecodeError as error:
        span = Span(source, error.lineno, error.colno)
        cut = not source.text.rstrip().endswith("\n}")
        raise fault(f"this JSON is {'cut short' if cut else 'damaged'}", span, _AGAIN) from None
    except RecursionError:
        raise not_ours(source) from None
    if not isinstance(data, dict) or "hierarchies" not in data:
        raise not_ours(source)
    return from_data(data, source)


def from_data(data: dict[str, Any], source: Source) -> Plan:
    if data.get("format") != FORMAT:
        title = f"{source.name} has format {data.get('format')}, and this hstlang reads {FORMAT}"
        raise fault(title, None, "Upgrade hstlang.")
    try:
        plan = _CONVERTER.structure(data, Plan)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise damaged(
            source, f"{error} is missing" if isinstance(error, KeyError) else error
        ) from None
    if len({len(row) for row in plan.layout}) > 1:
        raise damaged(source, "the rows of its layout differ in length")
    for hierarchy in plan.hierarchies:
        seen: set[str] = set()
        if not hierarchy.subtasks or hierarchy.subtasks[0].id != ROOT:
            raise damaged(source, "a hierarchy has no root")
        for step in hierarchy.steps:
            if step.id in seen or not seen >= set(step.after):
                raise damaged(source, f"`{step.id}` comes after a subtask that is not before it")
            if not step.exits or not all(map(_is_somewhere, step.exits)):
                raise damaged(source, f"`{step.id}` lacks a cell or state to end at")
            seen.add(step.id)
    return plan


def _is_somewhere(exit_: Exit) -> bool:
    return bool(exit_.cell) or "state" in exit_.at


_AGAIN = "Run its spec again to write it afresh."


def not_ours(source: Source) -> HstError:
    hint = "Give a `.dot` or `.json` file that `hst run` wrote, its folder, or a spec."
    return fault(f"{source.name} is not a hierarchy that hstlang wrote", None, hint)


def damaged(source: Source, cause: object) -> HstError:
    return fault(f"{source.name} is damaged: {cause}", None, _AGAIN)
