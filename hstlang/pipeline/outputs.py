"""The text of each file that a hierarchy stage writes, by the file's name."""

from hstlang.hierarchy import Plan
from hstlang.hierarchy.saving import to_json
from hstlang.pipeline.hierarchies import Mapped
from hstlang.render import tables
from hstlang.render.diagram import to_svg
from hstlang.render.dot import to_dot
from hstlang.render.heat_map import to_map

OPTIONAL_SUFFIXES = ("rules.csv", "map.svg")


def texts_of(plan: Plan) -> dict[str, str]:
    """The files whose bytes depend on the spec and the seed alone."""
    texts = {
        "dot": to_dot(plan),
        "json": to_json(plan),
        "options.csv": tables.options_csv(plan),
        "options.md": tables.options_markdown(plan),
    }
    if plan.hierarchies[0].rules is not None:
        texts["rules.csv"] = tables.rules_csv(plan)
    return {f"{plan.name}.{suffix}": text for suffix, text in texts.items()}


def files_of(mapped: Mapped) -> dict[str, str]:
    plan = mapped.plan
    files = {**texts_of(plan), f"{plan.name}.svg": to_svg(plan)}
    if mapped.grid:
        files[f"{plan.name}.map.svg"] = to_map(plan, mapped.grid, mapped.heats)
    return files
