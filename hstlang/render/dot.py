"""A plan as DOT: a statement a line, in a stable order."""

from html import escape

from hstlang.hierarchy import ROOT, Hierarchy, Plan, Subtask
from hstlang.render.words import FAINT, FILLS, FONT, INK, SIGNATURE, condition, percent

_MOST_COLUMNS = 8
_KEY = {
    "required": "solid blue: proved required",
    "avoidable": "dashed: avoidable",
    "unchecked": "grey: unchecked, for want of a world",
}


def to_dot(plan: Plan) -> str:
    several = len(plan.hierarchies) > 1
    packing = f', pack=24, packmode="array_it{columns(len(plan.hierarchies))}"' * several
    lines = [
        f"// {SIGNATURE}",
        f"digraph {_quoted(plan.name)} {{",
        f'  graph [fontname="{FONT}", fontsize=9, fontcolor="{FAINT}"]',
        f"  graph [ranksep=0.28, pad=0.15{packing}]",
        f'  graph [label="{_key(plan)}"]',
        f'  node [shape=box, style="rounded,filled", fontname="{FONT}", fontsize=12, '
        f'color="{INK}", fontcolor="{INK}", height=0.3, margin="0.12,0.05"]',
        f'  edge [dir=back, color="{FAINT}", arrowsize=0.6]',
    ]
    for hierarchy in plan.hierarchies:
        lines += [f"  {line}" for line in _statements(plan, hierarchy)]
    return "\n".join([*lines, "}", ""])


def columns(hierarchies: int) -> int:
    """How many hierarchies stand side by side."""
    rows = -(-hierarchies // _MOST_COLUMNS)
    return -(-hierarchies // rows)


def node_name(hierarchy: Hierarchy, subtask_id: str) -> str:
    """Graphviz keeps a name's backslashes, and cannot end one on a single backslash."""
    name = f"{hierarchy.title}: {subtask_id}" if hierarchy.title else subtask_id
    return name.replace("\\", "\\\\")


def _statements(plan: Plan, hierarchy: Hierarchy) -> list[str]:
    def name(subtask_id: str) -> str:
        return _quoted(node_name(hierarchy, subtask_id))

    title = "<br/>".join(
        f"<b>{_text(part)}</b>" for part in (hierarchy.title or plan.name).split("; ")
    )
    lines = [f'{name(ROOT)} [label=<{title}>, fillcolor="{INK}", fontcolor=white]']
    lines += [f"{name(step.id)} [{_attributes(step)}]" for step in hierarchy.steps]
    lines += [f"{name(ROOT)} -> {name(step.id)}" for step in hierarchy.last_steps]
    for step in hierarchy.steps:
        style = " [arrowtail=empty]" * (step.needs == "any")
        lines += [f"{name(step.id)} -> {name(earlier)}{style}" for earlier in step.after]
    return lines


def _attributes(step: Subtask) -> str:
    look = f'fillcolor="{FILLS[step.verdict]}"'
    if step.verdict == "avoidable":
        look += ', style="rounded,filled,dashed"'
    if step.minor:
        small = f'fontsize=7, height=0.15, margin="0.06,0.03", penwidth=0.5, fontcolor="{FAINT}"'
        return f"label=<{_text(step.label)}>, {look}, {small}"
    notes = [
        condition(step),
        f"support {percent(step.support)}" * (step.support < 1),
        f"after {step.needs}" * (len(step.after) > 1),
    ]
    label = _text(step.label)
    if any(notes):
        note = _text(" · ".join(filter(None, notes)))
        label += f'<br/><font point-size="8" color="{FAINT}">{note}</font>'
    return f"label=<{label}>, {look}"


def _key(plan: Plan) -> str:
    steps = [step for hierarchy in plan.hierarchies for step in hierarchy.steps]
    if not steps:
        return "no subtask found"
    entries = [text for verdict, text in _KEY.items() if any(s.verdict == verdict for s in steps)]
    entries += ["small: a ring round its neighbour"] * any(step.minor for step in steps)
    return r"\n".join([" ", "arrows lead to what comes next", *entries])


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '\\"') + '"'


def _text(text: str) -> str:
    """Graphviz reads `\\N` and the like as escapes, even in an HTML label."""
    return escape(text, quote=False).replace("\\", "\\\\")
