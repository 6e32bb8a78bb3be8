"""Keeps the built parser on disk, since building it takes longer than all else in `hst fmt`.

Loading it unpickles, so it lies with the package's bytecode: whoever can write there can already
run code. Lark's own cache is in the shared temp folder, and is not written atomically.
"""

import io
from collections.abc import Callable
from contextlib import suppress
from importlib.util import source_hash
from pathlib import Path

import lark

from hstlang.syntax.atomic import replace_file

_STAMP_SIZE = 8


def cached_parser(path: Path, recipe: bytes, build: Callable[[], lark.Lark]) -> lark.Lark:
    """`recipe` is all that `build` depends on. A file that cannot be used costs only time."""
    with suppress(OSError):
        content = path.read_bytes()
        stamp, saved = content[:_STAMP_SIZE], content[_STAMP_SIZE:]
        if stamp == _stamp(recipe, saved):
            return lark.Lark.load(io.BytesIO(saved))
    parser, buffer = build(), io.BytesIO()
    parser.save(buffer, exclude_options=["edit_terminals"])
    saved = buffer.getvalue()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, _stamp(recipe, saved) + saved, like=Path(__file__))
    return parser


def _stamp(recipe: bytes, saved: bytes) -> bytes:
    """Covers the saved bytes too, so that a damaged file is never unpickled."""
    return source_hash(lark.__version__.encode() + recipe + saved)
