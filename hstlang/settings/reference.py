"""The settings reference. `python -m hstlang.settings.reference` prints it."""

from fractions import Fraction

from attrs import fields

from hstlang.diagnostics import either
from hstlang.settings import METHODS, Method
from hstlang.settings.fields import Amount, Choice, Condition, Count, Share, Sort, Switch, Tasks

_HEAD = """\
# Methods and their settings

A stage is `KIND NAME = method(inputs) { setting: value }`. This page is generated from
`hstlang/settings/methods.py` by `make docs`.
"""


def reference() -> str:
    return "\n".join([_HEAD, *(f"## `{method.name}`\n\n{describe(method)}" for method in METHODS)])


def describe(method: type[Method]) -> str:
    inputs = ", ".join('"PATH"' if kind == "path" else kind.upper() for kind in method.inputs)
    call = f"{method.kind} NAME = {method.name}({inputs}{', ...' * method.repeats_input})"
    rows = [
        f"| `{field.name}` | {takes(field.metadata['sort'])} | {default_text(field.default)} "
        f"| {field.metadata['meaning']} |"
        for field in fields(method)
    ]
    table = ["", "| Setting | Takes | Default | Meaning |", "|---|---|---|---|", *rows]
    return "\n".join([f"`{call}`", "", method.__doc__ or "", *(table if rows else ()), ""])


def takes(sort: Sort) -> str:
    match sort:
        case Share():
            return "0 to 1" if sort.zero_allowed else "above 0, up to 1"
        case Count():
            return f"{sort.least} to {sort.most:,}" if sort != Count() else "1 or more"
        case Amount():
            return "a number"
        case Switch():
            return "`true` or `false`"
        case Choice():
            return either([f"`{word}`" for word in sort.words])
        case Tasks():
            return "`all`, a number or a stage"
        case Condition():
            return "a condition"


def default_text(default: object) -> str:
    if isinstance(default, Fraction):
        return f"{float(default):g}"
    if isinstance(default, bool):
        return f"`{default}`".lower()
    return "" if default is None else f"{default:,}"


if __name__ == "__main__":
    print(reference(), end="")
