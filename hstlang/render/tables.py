"""Option tables and rule tables, as CSV and Markdown."""

import csv
import io
import re
from collections.abc import Sequence
from fractions import Fraction

from hstlang.diagnostics import plural
from hstlang.hierarchy import ROOT, Hierarchy, Plan, Subtask
from hstlang.hierarchy.naming import describe, describe_fully
from hstlang.language.terms import assignments
from hstlang.render.words import SIGNATURE

OPTION_COLUMNS = (
    "id",
    "starts",
    "ends",
    "variables",
    "after",
    "children",
    "support",
    "confidence",
    "verdict",
    "mean_length",
    "required_in",
    "way_round",
    "task",
)
RULE_COLUMNS = ("premise", "consequent", "support", "confidence", "task")
_NAMED_STATES = 4

Row = dict[str, str]


def option_rows(hierarchy: Hierarchy, digits: int = 6) -> list[Row]:
    return [
        {
            "id": subtask.id,
            "starts": _starts(subtask),
            "ends": _ends(subtask),
            "variables": ", ".join(subtask.variables),
            "after": (" and " if subtask.needs == "all" else " or ").join(subtask.after),
            "children": ", ".join(subtask.children),
            "support": _decimal(subtask.support, digits),
            "confidence": _decimal(subtask.confidence, digits),
            "verdict": subtask.verdict,
            "mean_length": f"{float(subtask.mean_length):.1f}",
            "required_in": "{} of {}".format(*subtask.required_in) if subtask.required_in else "",
            "way_round": subtask.detour.summary if subtask.detour else "",
            "task": hierarchy.title,
        }
        for subtask in hierarchy.subtasks
    ]


def options_csv(plan: Plan) -> str:
    return _csv(OPTION_COLUMNS, [row for h in plan.hierarchies for row in option_rows(h)])


def rules_csv(plan: Plan) -> str:
    rows = [
        {
            "premise": ", ".join(rule.premise),
            "consequent": rule.consequent,
            "support": _decimal(rule.support, 6),
            "confidence": _decimal(rule.confidence, 6),
            "task": hierarchy.title,
        }
        for hierarchy in plan.hierarchies
        for rule in hierarchy.rules or ()
    ]
    return _csv(RULE_COLUMNS, rows)


def options_markdown(plan: Plan) -> str:
    lines = [f"<!-- {SIGNATURE} -->"]
    for hierarchy in plan.hierarchies:
        rows = option_rows(hierarchy, digits=3)
        shown = [
            c for c in OPTION_COLUMNS[:-1] if c in OPTION_COLUMNS[:10] or any(r[c] for r in rows)
        ]
        lines += ["", f"## {_markdown(heading(plan, hierarchy))}", ""]
        table = [
            [column.replace("_", " ") for column in shown],
            ["---"] * len(shown),
            *([_markdown(row[column]) for column in shown] for row in rows),
        ]
        lines += [f"| {' | '.join(cells)} |" for cells in table]
    return "\n".join(lines) + "\n"


def heading(plan: Plan, hierarchy: Hierarchy) -> str:
    task = f" ({hierarchy.title})" if hierarchy.title else ""
    return f"{plan.name}{task}: {plan.method} on {plural(hierarchy.traces, 'trace')}"


def _starts(subtask: Subtask) -> str:
    if subtask.id == ROOT:
        return "any start"
    count = len(subtask.states)
    if not count:
        return "where it ends"
    if not subtask.exits[0].cell:
        names = ", ".join(str(state[0]) for state in subtask.states[:_NAMED_STATES])
        return "in " + names + f" and {count - _NAMED_STATES:,} more" * (count > _NAMED_STATES)
    states = plural(count, "state")
    return f"{assignments(subtask.start)} ({states})" if subtask.start else states


def _ends(subtask: Subtask) -> str:
    if subtask.id == ROOT:
        return "success"
    return describe_fully(subtask.exits, with_cells=subtask.label != describe(subtask.exits))


def _decimal(share: Fraction, digits: int) -> str:
    """With more digits where fewer would round a share up to 1."""
    while (text := f"{float(share):.{digits}g}") == "1" and share < 1:
        digits += 1
    return text


def _csv(columns: Sequence[str], rows: list[Row]) -> str:
    """No cell begins with a user's text unless it is a name, so none is a spreadsheet formula."""
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w)", r"\\\g<0>", text)
