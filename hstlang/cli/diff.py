"""`hst diff`."""

import json as json_module
import os
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from hstlang import api
from hstlang.cli.common import DIFFERENT, note
from hstlang.cli.progress import progress_bar
from hstlang.diagnostics import HstError, fault

_GIT_ARGUMENTS = (7, 9)  # the second with a rename


def diff(
    old: Path,
    new: Path | None = None,
    /,
    *from_git: Annotated[str, Parameter(show=False, allow_leading_hyphen=True)],
    json: bool = False,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    tolerance: str = "0.1",
) -> int:
    """Say what changed between two hierarchies. The status is 1 if anything did.

    Args:
        old: A .dot or .json output, an output folder, or a spec to run.
        new: The same.
        json: Print JSON.
        output: Draw both in one SVG picture.
        tolerance: A shift in support up to this is no change.
    """
    if "GIT_DIFF_PATH_TOTAL" in os.environ:  # which git sets for its diff drivers
        if new is None:
            print(f"hst diff {old}\nunmerged")
            return 0
        if len(from_git) + 2 in _GIT_ARGUMENTS:
            return _for_git(str(old), new, Path(from_git[2]), tolerance)
    if new is None or from_git:
        extra = f", and takes no `{from_git[0]}`" if from_git else ""
        raise fault(f"`hst diff` compares two things{extra}", None, "Write `hst diff OLD NEW`.")
    difference = api.diff(old, new, tolerance=tolerance, picture=output, progress=progress_bar)
    print(json_module.dumps(difference.as_json()) if json else difference)
    return DIFFERENT if difference else 0


def _for_git(name: str, old: Path, new: Path, tolerance: str) -> int:
    """Git stops at any status but 0, and stands the null device in for a missing side."""
    from hstlang.pipeline.saved import read_plan

    print(f"hst diff {name}", flush=True)
    try:
        nothing = ("/dev/null", os.devnull)
        sides = [[] if p.as_posix() in nothing else [read_plan(p, name)] for p in (old, new)]
        print(api.diff(sides[0], sides[1], tolerance=tolerance))
    except HstError as error:
        note(str(error))
    return 0
