"""`hst fmt`, as a user runs it."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

UNTIDY, TIDY = b"seed   1", b"seed 1\n"


def content(name):
    return Path(name).read_bytes()


def test_a_folder_is_searched_for_specs_that_are_not_hidden(hst, write):
    specs = [write(UNTIDY, name) for name in ("d/a.hst", "d/sub/b.hst")]
    others = [write(UNTIDY, name) for name in ("d/a.txt", "d/.venv/c.hst", "d/.#a.hst")]
    assert hst("fmt", "d") == (0, "d/a.hst: reformatted\nd/sub/b.hst: reformatted\n", "")
    assert set(map(content, specs)) == {TIDY}
    assert set(map(content, others)) == {UNTIDY}


def test_a_folder_without_specs_gets_a_note(hst):
    assert hst("fmt", ".") == (0, "", ". holds no .hst file\n")


def test_a_canonical_file_is_not_rewritten(hst, write):
    os.utime(write(TIDY), (1, 1))
    assert hst("fmt", "spec.hst") == (0, "", "")
    assert os.stat("spec.hst").st_mtime == 1


@pytest.mark.parametrize("text", [UNTIDY, b"seed 1\r\n", b"\xef\xbb\xbf" + TIDY])
def test_check_names_what_would_change_and_writes_nothing(hst, write, text):
    names = write(text, "a.hst"), write(TIDY, "b.hst")
    assert hst("fmt", "--check", *names) == (1, "a.hst: would be reformatted\n", "")
    assert content("a.hst") == text
    hst("fmt", *names)
    assert hst("fmt", "--check", *names) == (0, "", "")


def test_bad_files_are_untouched_and_the_others_are_done(hst, write):
    names = write(b"seed  = 1", "a.hst"), write(b"\n# \xe9", "b.hst"), "z", write(UNTIDY, "c.hst")
    assert hst("fmt", "--check", *names).status == 2
    status, _, err = hst("fmt", *names)
    assert status == 2
    assert "a.hst:1:7: error" in err
    assert "line 2 of b.hst is not UTF-8" in err
    assert "there is no file z" in err
    assert [content(f"{name}.hst") for name in "abc"] == [b"seed  = 1", b"\n# \xe9", TIDY]


def test_a_link_is_followed_and_permissions_are_kept(hst, write):
    os.chmod(write(UNTIDY, "real/a.hst"), 0o640)
    os.symlink("real/a.hst", "link.hst")
    assert hst("fmt", "link.hst").status == 0
    assert Path("link.hst").is_symlink()
    assert content("real/a.hst") == TIDY
    assert os.stat("real/a.hst").st_mode & 0o777 == 0o640


def test_a_failed_write_leaves_the_folder_as_it_was(hst, write, monkeypatch):
    def disk_full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    write(UNTIDY)
    hst("fmt", "--check", "spec.hst")
    monkeypatch.setattr(os, "fsync", disk_full)
    status, _, err = hst("fmt", "spec.hst")
    assert (status, os.listdir(), content("spec.hst")) == (2, ["spec.hst"], UNTIDY)
    assert "cannot write spec.hst: No space left" in err


@pytest.mark.parametrize(
    ("text", "options", "status", "out"),
    [
        ("seed  1 # é", [], 0, "seed 1  # é\n"),
        ("seed 1\n", [], 0, "seed 1\n"),
        ("seed 1\n", ["--check"], 0, ""),
        ("seed  1", ["--check"], 1, "<stdin>: would be reformatted\n"),
        ("seed", [], 2, ""),
    ],
)
def test_standard_input(hst, monkeypatch, text, options, status, out):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert hst("fmt", *options, "-")[:2] == (status, out)


def test_numpy_is_not_imported(write):
    script = (
        "import sys; from hstlang.cli import execute\n"
        "assert execute(['fmt', 'spec.hst']) == 0 and 'numpy' not in sys.modules"
    )
    write(UNTIDY)
    subprocess.run([sys.executable, "-c", script], check=True)
