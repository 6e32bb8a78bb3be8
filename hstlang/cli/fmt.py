"""`hst fmt`."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from hstlang.cli.common import BAD_INPUT, DIFFERENT, note, warn
from hstlang.diagnostics import HstError, Source, fault, unreadable

_STANDARD_INPUT = "<stdin>"


def fmt(path: str, /, *more: str, check: bool = False) -> int:
    """Rewrite specs in the one canonical layout.

    Args:
        path: A spec, a folder of specs, or - to read standard input and write standard output.
        more: Further specs or folders.
        check: Write nothing; name the specs that would change, and give status 1 if there are any.
    """
    status = 0
    for name in dict.fromkeys(name for given in (path, *more) for name in _specs(given)):
        try:
            changed = _format_stream(check) if name == "-" else _format_file(Path(name), check)
        except HstError as error:
            warn(error.diagnostics)
            status = BAD_INPUT
            continue
        if changed and check:
            print(f"{_STANDARD_INPUT if name == '-' else name}: would be reformatted")
            status = max(status, DIFFERENT)
        elif changed and name != "-":
            print(f"{name}: reformatted")
    return status


def _specs(given: str) -> list[str]:
    if given == "-" or not os.path.isdir(given):
        return [given]
    found = [str(path) for path in sorted(_specs_under(given))]
    if not found:
        note(f"{given} holds no .hst file")
    return found


def _specs_under(top: str) -> Iterator[Path]:
    """Passes over what is hidden, such as `.venv` and editors' lock files."""
    # A folder that cannot be listed is passed on, so that reading it reports why.
    closed: list[OSError] = []
    for folder, folders, files in os.walk(top, onerror=closed.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        shown = (Path(folder, name) for name in files if not name.startswith("."))
        yield from (path for path in shown if path.suffix == ".hst")
    yield from (Path(error.filename) for error in closed)


def _format_stream(check: bool) -> bool:
    old = sys.stdin.buffer.read()
    new = _formatted(_STANDARD_INPUT, old)
    if not check:
        sys.stdout.flush()
        sys.stdout.buffer.write(new)
        sys.stdout.buffer.flush()
    return new != old


def _format_file(path: Path, check: bool) -> bool:
    try:
        old = path.read_bytes()
    except (OSError, ValueError) as error:
        raise unreadable(path, None, error) from None
    new = _formatted(str(path), old)
    if new != old and not check:
        _rewrite(path, new)
    return new != old


def _formatted(name: str, content: bytes) -> bytes:
    from hstlang.syntax.formatter import format_source

    try:
        return format_source(Source(name, content.decode())).encode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        title = f"line {line} of {name} is not UTF-8 text"
        raise fault(title, None, "Save the file as UTF-8.") from None


def _rewrite(path: Path, content: bytes) -> None:
    from hstlang.syntax.atomic import replace_file

    # Replacing asks only the folder's leave, and would put a plain file in a pipe's place.
    if not (path.is_file() and os.access(path, os.W_OK)):
        raise fault(f"cannot write {path}: it is read-only, or no plain file")
    try:
        replace_file(path.resolve(), content, like=path)
    except OSError as error:
        raise fault(f"cannot write {path}: {error.strerror}") from None
