"""Waits for a spec's files to be saved."""

import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from hstlang.diagnostics import HstError
from hstlang.language.loader import read_spec

_PAUSE = 0.1

Stamps = dict[Path, tuple[int, int, int] | None]


def saves(spec: Path, overrides: Mapping[str, str]) -> Iterator[None]:
    """Yields at once, and then after each save of the spec or of any file that it names.

    Comparing with stamps from before each yield also catches a save made in the meantime.
    """
    while True:
        stamps = _stamps([spec])
        stamps = _stamps(_files(spec, overrides)) | stamps
        yield
        while (latest := _stamps(stamps)) == stamps:
            time.sleep(_PAUSE)
        while latest != stamps:  # an editor may take several steps to save
            time.sleep(_PAUSE)
            stamps, latest = latest, _stamps(stamps)


def _files(spec: Path, overrides: Mapping[str, str]) -> tuple[Path, ...]:
    try:
        return read_spec(spec, overrides, None).files
    except HstError:
        return ()


def _stamps(paths: Iterable[Path]) -> Stamps:
    stamps: Stamps = {}
    for path in paths:
        try:
            status = path.stat()
            stamps[path] = (status.st_mtime_ns, status.st_size, status.st_ino)
        except (OSError, ValueError):
            stamps[path] = None
    return stamps
