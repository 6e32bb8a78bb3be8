"""An editor for the tests: pygls's client, talking to `hst lsp` in a process of its own."""

import asyncio
import re
import sys
from collections import defaultdict
from contextlib import contextmanager

from lsprotocol import types
from pygls.lsp.client import LanguageClient

PATIENCE = 120  # seconds; a first compile also builds numba's kernels
CURSOR = "‸"

LAB = '''\
world lab {
  layout """
    S..#..2
    ...D...
    1..#..G
  """
  actions press
  place door = "D"
  task goal in "G" | "2"
  var lit = false
  var tint in {red, green} = red
  start "S"
  blocked door when not lit
  effects { on press at "1": lit = true }
  phases {
    locked -> open when lit
    open -> success at goal
  }
  rewards { otherwise: -1 }
}
'''
UNREACHABLE = LAB.replace("lit = true", "lit = false")


class Editor:
    def __init__(self, loop, encoding):
        self.loop, self.encoding = loop, encoding
        self.client = LanguageClient("tests", "1")
        self.versions, self.published, self.shown = {}, defaultdict(asyncio.Queue), []

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published[params.uri].put_nowait(params)

        @self.client.feature(types.WINDOW_SHOW_MESSAGE)
        def shown(params):
            self.shown.append(params.message)

    def wait(self, awaitable, seconds=PATIENCE):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, seconds))

    def open(self, path, text):
        uri = uri_of(path)
        self.versions[uri] = 1
        item = types.TextDocumentItem(uri, "hst", 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, path, text):
        uri = uri_of(path)
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(version=self.versions[uri], uri=uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def type(self, path, text):
        """Gives a file new text, without the compile that opening it with that text would start."""
        if uri_of(path) not in self.versions:
            self.open(path, "")
        self.change(path, text)

    def save(self, path):
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(_named(path)))

    def close(self, path):
        del self.versions[uri_of(path)]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(_named(path)))

    def next_published(self, path):
        return self.wait(self.published[uri_of(path)].get())

    def faults(self, path):
        """The next diagnostics for the file's present text."""
        while (params := self.next_published(path)).version != self.versions.get(uri_of(path)):
            pass
        return list(params.diagnostics)

    def complete(self, path, marked):
        params = types.CompletionParams(*self._point(path, marked))
        return self.wait(self.client.text_document_completion_async(params))

    def hover(self, path, marked):
        params = types.HoverParams(*self._point(path, marked))
        return self.wait(self.client.text_document_hover_async(params))

    def definition(self, path, marked):
        params = types.DefinitionParams(*self._point(path, marked))
        return self.wait(self.client.text_document_definition_async(params))

    def format(self, path, text):
        self.type(path, text)
        params = types.DocumentFormattingParams(_named(path), types.FormattingOptions(8, False))
        return self.wait(self.client.text_document_formatting_async(params))

    def _point(self, path, marked):
        """Types the text, and gives the place of the cursor that is marked in it."""
        self.type(path, marked.replace(CURSOR, ""))
        lines = re.split(r"\r?\n", marked[: marked.index(CURSOR)])
        width = {"utf-8": 1, "utf-16": 2, "utf-32": 4}[self.encoding]
        units = len(lines[-1].encode(self.encoding + "-le" * (width > 1))) // width
        return _named(path), types.Position(len(lines) - 1, units)


@contextmanager
def running_editor(encoding="utf-16"):
    with asyncio.Runner() as runner:
        editor = Editor(runner.get_loop(), encoding)
        client = editor.client
        editor.wait(client.start_io(sys.executable, "-m", "hstlang", "lsp", "--stdio"))
        process = client._server
        try:
            general = types.GeneralClientCapabilities(position_encodings=[encoding])
            params = types.InitializeParams(types.ClientCapabilities(general=general))
            editor.wait(client.initialize_async(params))
            client.initialized(types.InitializedParams())
            yield editor
            editor.wait(client.shutdown_async(None))
            client.exit(None)
            errors = editor.wait(process.stderr.read(), 20).decode()
            assert (editor.wait(process.wait()), editor.shown) == (0, [])
            assert "Traceback" not in errors
        finally:
            if process.returncode is None:
                process.kill()
            editor.wait(client.stop())


def uri_of(path):
    return path if isinstance(path, str) else path.as_uri()


def corners(found):
    start, end = found.range.start, found.range.end
    return start.line, start.character, end.line, end.character


def _named(path):
    return types.TextDocumentIdentifier(uri_of(path))
