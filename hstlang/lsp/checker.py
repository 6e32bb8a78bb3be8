"""Decides when each open file is checked, and keeps that work off the event loop."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from hstlang.language.loader import read_spec
from hstlang.lsp.buffers import Buffers, real
from hstlang.lsp.faults import compiled_faults, files_behind, placed
from hstlang.lsp.outline import Outline

_PAUSE = 0.1  # seconds without a key before a check begins


class Checker:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._needs: dict[str, set[Path]] = {}  # the files that each one's last check read
        # Apart, so that a long compile never holds up the faults of loading.
        self._loading, self._compiling = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def changed(self, uri: str, *, compiles: bool) -> None:
        """Checks this file and the open ones that need it, in place of any check under way."""
        workspace = self._server.workspace
        path = real(workspace.get_text_document(uri).path)
        for document in workspace.text_documents.values():
            if real(document.path) == path or path in self._needs.get(document.uri, ()):
                self._cancel(document.uri)
                self._checks[document.uri] = asyncio.create_task(self._run(document.uri, compiles))

    def closed(self, uri: str) -> None:
        self._cancel(uri)
        self._needs.pop(uri, None)
        self._publish(uri, None, [])
        self.changed(uri, compiles=True)

    def _cancel(self, uri: str) -> None:
        if check := self._checks.pop(uri, None):
            check.cancel()

    async def _run(self, uri: str, compiles: bool) -> None:
        stale = Event()
        try:
            await asyncio.sleep(_PAUSE)
            await self._check(uri, compiles, stale)
        except Exception as error:
            logging.exception("checking %s failed", uri)
            message = f"hstlang failed while checking {uri}: {error!r}"
            self._server.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, message)
            )
        finally:
            stale.set()

    async def _check(self, uri: str, compiles: bool, stale: Event) -> None:
        workspace, in_thread = self._server.workspace, asyncio.get_running_loop().run_in_executor
        document = workspace.get_text_document(uri)
        path, version, buffers = Path(document.path), document.version, Buffers(workspace)
        outline = Outline(path, buffers)
        behind = files_behind(outline)
        self._needs[uri] = set(behind)
        spec = await in_thread(self._loading, read_spec, path, {}, None, buffers.read)
        self._publish(uri, version, placed(spec.diagnostics, outline, behind))
        if compiles:
            faults = await in_thread(self._compiling, compiled_faults, spec, stale)
            self._publish(uri, version, placed(faults, outline, behind))

    def _publish(self, uri: str, version: int | None, found: list[types.Diagnostic]) -> None:
        params = types.PublishDiagnosticsParams(uri=uri, diagnostics=found, version=version)
        self._server.text_document_publish_diagnostics(params)
