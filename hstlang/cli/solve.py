"""`hst solve`."""

import json as json_module
from pathlib import Path

from attrs import asdict

from hstlang import api
from hstlang.cli.common import Overrides, Pairs, note_left_out, read_pairs, warn
from hstlang.cli.progress import progress_bar
from hstlang.diagnostics import plural


def solve(
    spec: Path,
    /,
    *,
    world: str | None = None,
    task: Pairs = None,
    overrides: Overrides = None,
    json: bool = False,
) -> None:
    """Solve a spec's worlds exactly.

    Args:
        spec: The spec whose worlds to solve.
        world: Solve this world alone.
        task: A task parameter's value, as in source=R or goal=3,4. May be repeated.
        overrides: A parameter's value, as in minsup=0.6. May be repeated.
        json: Print JSON.
    """
    from hstlang.language.terms import assignments

    loaded = api.load(spec, read_pairs("--set", overrides))
    solved = api.solve(loaded, world=world, task=read_pairs("--task", task), progress=progress_bar)
    warn(solved.warnings)
    if json:
        print(json_module.dumps({"format": 1, "worlds": list(map(asdict, solved.worlds))}))
    for each in solved.worlds:
        for one in () if json else each.tasks:
            name = f"{each.name} ({assignments(one.task)})" if one.task else each.name
            print(f"{name}: {plural(one.states, 'state')}, value {one.value:.10f}")
        if len(each.tasks) > 1 and not json:
            mean = sum(one.value for one in each.tasks) / len(each.tasks)
            print(f"{each.name}: mean value {mean:.10f} over {len(each.tasks)} tasks")
        note_left_out(each.name, len(each.tasks), each.left_out)
