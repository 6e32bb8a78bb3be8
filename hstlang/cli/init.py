"""`hst init`."""

from importlib.resources import files
from pathlib import Path

from hstlang.diagnostics import fault

_NAME = "maze.hst"


def init(path: Path = Path(_NAME), /) -> None:
    """Write a small commented spec to start from.

    Args:
        path: The new spec, or a folder for it.
    """
    if path.is_dir() or not path.suffix:
        path /= _NAME
    if path.exists():
        raise fault(f"{path} is there already", None, "Give another name: `hst init other.hst`.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(files("hstlang.cli").joinpath("starter.hst").read_bytes())
    except OSError as error:
        raise fault(f"cannot write {path}: {error.strerror}") from None
    print(f"Wrote {path}. Next: hst run {path}")
