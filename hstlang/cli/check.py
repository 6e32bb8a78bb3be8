"""`hst check`."""

from pathlib import Path

from hstlang import api
from hstlang.cli.common import BAD_INPUT, Overrides, Pairs, note_left_out, read_pairs, warn
from hstlang.cli.progress import progress_bar
from hstlang.diagnostics import HstError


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
    status, params, values = 0, read_pairs("--set", overrides), read_pairs("--task", task)
    for path in (spec, *more):
        try:
            solved = api.check(path, params=params, world=world, task=values, progress=progress_bar)
        except HstError as error:
            warn(error.diagnostics)
            status = BAD_INPUT
            continue
        warn(solved.warnings)
        print(f"{path}: no faults")
        for each in solved.worlds:
            note_left_out(each.name, len(each.tasks), each.left_out)
    return status
