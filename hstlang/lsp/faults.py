"""Finds a file's faults, and places each in that file."""

from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

from lsprotocol import types

from hstlang.diagnostics import Diagnostic, HstError, Span
from hstlang.language.spec import Spec
from hstlang.lsp.buffers import real
from hstlang.lsp.outline import Outline
from hstlang.pipeline.workers import Advance, Workers

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def compiled_faults(spec: Spec, stale: Event) -> tuple[Diagnostic, ...]:
    """All that `hst check` finds. Gives up between two tasks once the text has changed."""
    from hstlang.pipeline.solving import solve_worlds

    def advance(amount: float) -> None:
        if stale.is_set():
            raise CancelledError

    @contextmanager
    def progress(title: str, total: int) -> Iterator[Advance]:
        advance(0)
        yield advance

    try:
        return solve_worlds(spec, None, {}, Workers(1, progress), for_stages=True).warnings
    except HstError as error:
        return error.diagnostics


def files_behind(outline: Outline) -> dict[Path, Span]:
    """Each file that this one needs, with the first place in this one that leads to it."""
    behind: dict[Path, Span] = {}
    for link in outline.links():
        paths = [link.path]
        if link.is_import and real(link.path) not in behind:
            with suppress(HstError):
                imported = Outline(link.path, outline.buffers).with_imports()
                paths += [further.path for file in imported for further in file.links()]
        for path in paths:
            behind.setdefault(real(path), link.span)
    return behind


def placed(
    faults: Iterable[Diagnostic], outline: Outline, behind: dict[Path, Span]
) -> list[types.Diagnostic]:
    buffers, top, found = outline.buffers, Span(outline.source, 1, 1), []
    for fault in dict.fromkeys(faults):
        span, related = fault.span or top, None
        message = "\n".join(filter(None, (fault.title, fault.hint)))
        if (path := real(span.source.name)) != real(outline.path):
            related = [types.DiagnosticRelatedInformation(buffers.location(span), fault.title)]
            message = f"{path.name}:{span.line}:{span.column}: {message}"
            span = behind.get(path, top)
        found.append(
            types.Diagnostic(
                buffers.range(span),
                message,
                severity=_SEVERITIES[fault.severity],
                source="hst",
                related_information=related,
            )
        )
    return found
