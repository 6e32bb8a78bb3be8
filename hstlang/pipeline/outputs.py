"""Turns results into files, and writes them without harming what is there."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from hstlang.diagnostics import fault
from hstlang.hierarchy.saving import GENERATOR, to_json
from hstlang.pipeline.hierarchies import Mapped
from hstlang.render import tables
from hstlang.render.diagram import to_svg
from hstlang.render.dot import to_dot
from hstlang.render.heat_map import to_map
from hstlang.render.words import SIGNATURE

_HEAD = 400
# The head of every output holds one of these.
_SIGNS = (
    SIGNATURE,
    f'"generator": "{GENERATOR}"',
    ",".join(tables.OPTION_COLUMNS),
    ",".join(tables.RULE_COLUMNS),
)


def files_of(mapped: Mapped) -> dict[str, str]:
    plan = mapped.plan
    texts = {
        "dot": to_dot(plan),
        "svg": to_svg(plan),
        "json": to_json(plan),
        "options.csv": tables.options_csv(plan),
        "options.md": tables.options_markdown(plan),
    }
    if plan.hierarchies[0].rules is not None:
        texts["rules.csv"] = tables.rules_csv(plan)
    if mapped.grid:
        texts["map.svg"] = to_map(plan, mapped.grid, mapped.heats)
    return {f"{plan.name}.{suffix}": text for suffix, text in texts.items()}


def write_files(files: Mapping[str, str], folder: Path) -> None:
    """Nothing is replaced until all is written, and never a file that hstlang did not write."""
    if not files:
        return
    try:
        for path in (folder / name for name in files):
            if path.is_symlink() or (path.exists() and not _is_ours(path)):
                title = f"{path} is in the way, and hstlang did not write it"
                raise fault(title, None, "Move it, or choose another folder with `--out`.")
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".hst-", dir=folder) as staging:
            for name, text in files.items():
                Path(staging, name).write_bytes(text.encode())
            for name in files:
                Path(staging, name).replace(folder / name)
    except OSError as error:
        hint = "Choose another folder with `--out`."
        raise fault(f"cannot write to {folder}: {error.strerror}", None, hint) from None


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(_HEAD)
    return any(sign.encode() in head for sign in _SIGNS)
