"""Binds the protocol's messages to their code."""

import os
import signal
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from hstlang.diagnostics import HstError
from hstlang.lsp import completion, lookup
from hstlang.lsp.buffers import Buffers
from hstlang.lsp.checker import Checker
from hstlang.lsp.outline import Outline
from hstlang.syntax.formatter import format_source

# Whole texts, since pygls misplaces a partial change after a form feed or a line separator.
server = LanguageServer("hst", version("hstlang"), types.TextDocumentSyncKind.Full)
_checker = Checker(server)


def serve() -> NoReturn:
    # A usual exit would wait for the threads that read the input and compile, and neither stops.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    server.start_io()
    os._exit(0)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    _checker.changed(params.text_document.uri, compiles=True)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    _checker.changed(params.text_document.uri, compiles=False)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    _checker.changed(params.text_document.uri, compiles=True)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    _checker.closed(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=['"']))
def _complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    return completion.complete(*_cursor(params.text_document, params.position))


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    return lookup.hover(*_cursor(params.text_document, params.position))


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> types.Location | None:
    return lookup.definition(*_cursor(params.text_document, params.position))


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    path, buffers = _path(params.text_document), Buffers(server.workspace)
    try:
        return buffers.rewrite(path, format_source(buffers.read(path)))
    except HstError as error:
        # A fault that has a place in the text is on show already.
        if not error.diagnostics[0].span:
            server.window_show_message(types.ShowMessageParams(types.MessageType.Error, str(error)))
        return None


def _path(document: types.TextDocumentIdentifier) -> Path:
    return Path(server.workspace.get_text_document(document.uri).path)


def _cursor(document: types.TextDocumentIdentifier, at: types.Position) -> tuple[Outline, int]:
    outline = Outline(_path(document), Buffers(server.workspace))
    return outline, outline.buffers.offset(outline.source, at)
