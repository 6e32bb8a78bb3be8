"""`hst lsp`."""

from importlib.util import find_spec

from hstlang.diagnostics import fault


def lsp(*, stdio: bool = False) -> int:
    """Serve an editor over standard input and output, by the Language Server Protocol.

    Args:
        stdio: Changes nothing. Some editors pass it.
    """
    if not find_spec("pygls"):
        hint = 'Install the `lsp` extra: in a clone of hstlang, run `pip install ".[lsp]"`.'
        raise fault("`hst lsp` needs pygls, which is not installed", None, hint)
    from hstlang.lsp.server import serve

    serve()
