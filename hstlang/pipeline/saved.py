"""Finds the plans that earlier runs wrote."""

from pathlib import Path

from hstlang.diagnostics import Source, fault, unreadable
from hstlang.hierarchy import Plan
from hstlang.hierarchy.loading import from_json
from hstlang.pipeline.files import is_ours


def read_plan(path: Path, name: str | None = None) -> Plan:
    """A file's text says which form it has, since git's temporary copies may have any name."""
    source = Source(name or str(path), Source.read(path).text)
    if source.text.lstrip().startswith(("{", "[")):
        return from_json(source)
    from hstlang.render.dot_reader import from_dot

    return from_dot(source)


def plan_files(folder: Path) -> dict[str, Path]:
    """For each plan in a folder, its JSON file or else its DOT file."""
    paths = [path for suffix in ("dot", "json") for path in sorted(folder.glob(f"*.{suffix}"))]
    return {path.stem: path for path in paths if is_ours(path)}


def read_plans(path: Path) -> list[Plan]:
    if not path.exists():
        raise unreadable(path, None)
    if not path.is_dir():
        return [read_plan(path)]
    if not (files := plan_files(path)):
        hint = "Give the folder that `hst run` wrote to, such as out/NAME."
        raise fault(f"{path} holds no hierarchy that hstlang wrote", None, hint)
    return [read_plan(file) for file in files.values()]
