"""`hst run`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from hstlang import api
from hstlang.cli.common import Overrides, note, read_pairs, warn
from hstlang.cli.progress import progress_bar
from hstlang.diagnostics import HstError, plural, warning

_PIPED_WIDTH = 1000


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

    params, folder = read_pairs("--set", overrides), out or Path("out", spec.stem)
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
    warn(warnings)
    for name, traces in results.traces.items():
        sizes = plural(len(traces), "trace"), plural(traces.steps, "step")
        note(f"{name}: {sizes[0]} of {plural(len(traces.tasks), 'task')}, {sizes[1]}")
    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    for name, plan in results.plans.items():
        print_plan(plan, console)
        note(f"Wrote {folder / name}.svg, and its other files beside it")
