"""Writes a file so that a reader sees all of the old or all of the new."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, content: bytes, like: Path) -> None:
    """The new file has the permissions of `like`, and its owner where that is allowed."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".hst-")
    try:
        with open(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        if hasattr(os, "chown"):
            old = like.stat()
            with suppress(OSError):
                os.chown(draft, -1, old.st_gid)  # allowed more often than the next
                os.chown(draft, old.st_uid, -1)
        shutil.copymode(like, draft)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
