"""`hst lsp` as a process."""

import subprocess
import sys

import pytest


def python(code):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, input="", capture_output=True, text=True, timeout=60)


def test_without_pygls_it_says_what_to_install():
    done = python(
        "import sys; sys.modules['pygls'] = None\n"
        "from hstlang.cli import execute; sys.exit(execute(['lsp']))"
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert 'pip install ".[lsp]"' in done.stderr


def test_it_ends_when_the_editor_goes_away():
    done = python("from hstlang.cli import execute; execute(['lsp'])")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("code", "heavy"),
    [
        ("from hstlang.cli import execute; execute(['--help'])", {"pygls", "numpy"}),
        ("import hstlang.lsp.server", {"numba", "scipy", "matplotlib"}),
    ],
)
def test_heavy_imports_are_late(code, heavy):
    done = python(f"{code}\nimport sys; print(*sys.modules, file=sys.stderr)")
    assert done.returncode == 0
    assert not heavy & set(done.stderr.split())
