"""The commands. Results go to standard output, and all else to standard error."""

import json as json_module
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from attrs import asdict
from cyclopts import App, Parameter, validators

from hstlang import api
from hstlang.cli.progress import progress_bar
from hstlang.diagnostics import Diagnostic, HstError, fault, plural, warning

BAD_INPUT = 2
_PIPED_WIDTH = 1000

app = App(
    name="hst",
    help="Find task hierarchies in reinforcement learning, from .hst specs.",
    default_parameter=Parameter(negative=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)

Pairs = Annotated[list[str] | None, Parameter(json_list=False)]
Overrides = Annotated[Pairs, Parameter(name="--set")]


@app.command
def run(
    spec: Path,
    /,
    *,
    out: Path | None = None,
    overrides: Overrides = None,
    seed: Annotated[int, Parameter(validator=validators.Number(gte=0))] | None = None,
    only: list[str] | None = None,
    jobs: Annotated[int, Parameter(validator=validators.Number(gte=1))] | None = None,
) -> None:
    """Run a spec's stages, print its option tables and write its outputs.

    Args:
        spec: The spec to run.
        out: The folder to write to. By default, out/ and then the spec's name.
        overrides: A parameter's value, as in minsup=0.6. May be repeated.
        seed: In place of the spec's own seed.
        only: Run this stage alone, with those that it needs. May be repeated.
        jobs: How many workers share the tasks. By default, one a core.
    """
    from rich.console import Console

    from hstlang.render.terminal import print_plan

    params, folder = _pairs("--set", overrides), out or Path("out", spec.stem)
    try:
        loaded = api.load(spec, params, seed)
    except HstError:
        api.check(spec, params=params)  # which also reports the faults of the sound worlds
        raise
    results = api.run(loaded, out=folder, only=only or (), jobs=jobs, progress=progress_bar)
    warnings = results.warnings
    if not results.traces:
        warnings = api.check(spec, params=params, progress=progress_bar).warnings
        hint = "Add a `traces` stage and a `hierarchy` stage, or try `hst solve`."
        warnings += (warning(f"{spec} has nothing to run", None, hint),)
    _warn(warnings)
    for name, traces in results.traces.items():
        sizes = plural(len(traces), "trace"), plural(traces.steps, "step")
        _note(f"{name}: {sizes[0]} of {plural(len(traces.tasks), 'task')}, {sizes[1]}")
    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    for name, plan in results.plans.items():
        print_plan(plan, console)
        _note(f"Wrote {folder / name}.svg, and its other files beside it")


@app.command
def check(
    spec: Path,
    /,
    *more: Path,
    world: str | None = None,
    task: Pairs = None,
    overrides: Overrides = None,
) -> int:
    """Report every fault that can be found without running a stage.

    Args:
        spec: The spec to check.
        more: Further specs.
        world: Try this world alone.
        task: A task parameter's value, as in source=R or goal=3,4. May be repeated.
        overrides: A parameter's value, as in minsup=0.6. May be repeated.
    """
    status, params, values = 0, _pairs("--set", overrides), _pairs("--task", task)
    for path in (spec, *more):
        try:
            solved = api.check(path, params=params, world=world, task=values, progress=progress_bar)
        except HstError as error:
            _warn(error.diagnostics)
            status = BAD_INPUT
            continue
        _warn(solved.warnings)
        print(f"{path}: no faults")
        for each in solved.worlds:
            _left_out(each.name, len(each.tasks), each.left_out)
    return status


@app.command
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
    from hstlang.render.words import assignments

    loaded = api.load(spec, _pairs("--set", overrides))
    solved = api.solve(loaded, world=world, task=_pairs("--task", task), progress=progress_bar)
    _warn(solved.warnings)
    if json:
        print(json_module.dumps({"format": 1, "worlds": list(map(asdict, solved.worlds))}))
    for each in solved.worlds:
        for one in () if json else each.tasks:
            name = f"{each.name} ({assignments(one.task)})" if one.task else each.name
            print(f"{name}: {plural(one.states, 'state')}, value {one.value:.10f}")
        if len(each.tasks) > 1 and not json:
            mean = sum(one.value for one in each.tasks) / len(each.tasks)
            print(f"{each.name}: mean value {mean:.10f} over {len(each.tasks)} tasks")
        _left_out(each.name, len(each.tasks), each.left_out)


def _pairs(option: str, texts: list[str] | None) -> dict[str, str]:
    """Reads `a=1`, and also `a=1,b=2`."""
    pairs = {}
    for text in texts or ():
        for pair in [text] if '"' in text else re.split(r",\s*(?=[^\W\d]\w*=)", text):
            name, _, value = pair.partition("=")
            if not (name.strip() and value.strip()):
                raise fault(
                    f"`{option} {pair}` gives no value", None, f"Write `{option} name=value`."
                )
            pairs[name.strip()] = value.strip()
    return pairs


def _left_out(world: str, taken: int, left_out: int) -> None:
    if left_out:
        _note(
            f"{world}: took {plural(taken, 'task')} and left out {left_out:,}; --task picks others"
        )


def _warn(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        _note(f"{diagnostic}\n")


def _note(text: str) -> None:
    print(text, file=sys.stderr)
