"""The editor's open files at one moment, and the way between its positions and our spans."""

import os
import re
from bisect import bisect
from itertools import accumulate
from pathlib import Path

from lsprotocol import types
from pygls.workspace import Workspace

from hstlang.diagnostics import Source, Span

_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n?|\n")


def real(path: Path | str) -> Path:
    """The one name of a file, however it was reached."""
    return Path(path) if "\0" in str(path) else Path(os.path.realpath(path))


class Buffers:
    """A copy, so that a thread can read it while the user types on."""

    def __init__(self, workspace: Workspace) -> None:
        documents = {real(each.path): each for each in workspace.text_documents.values()}
        self._texts = {path: document.source for path, document in documents.items()}
        self._uris = {path: document.uri for path, document in documents.items()}
        self._units = workspace.position_codec.client_num_units

    def has(self, path: Path) -> bool:
        return real(path) in self._texts or os.path.isfile(path)

    def read(self, path: Path, named_at: Span | None = None) -> Source:
        """A file as it would be read if it were saved now."""
        text = self._texts.get(real(path))
        if text is None:
            return Source.read(path, named_at)
        return Source(str(path), _LINE_END.sub("\n", text.removeprefix(_BOM)))

    def offset(self, source: Source, position: types.Position) -> int:
        lines = source.text.split("\n")
        if position.line >= len(lines):
            return len(source.text)
        units = position.character - self._margin(source, position.line)
        column = bisect(list(accumulate(map(self._units, lines[position.line]))), units)
        return sum(len(line) + 1 for line in lines[: position.line]) + column

    def range(self, span: Span) -> types.Range:
        """A span that runs past its line is cut there, as it is in a terminal."""
        line, start = span.line - 1, span.column - 1
        text, margin = span.source.text.split("\n")[line], self._margin(span.source, line)
        return types.Range(
            types.Position(line, margin + self._units(text[:start])),
            types.Position(line, margin + self._units(text[: start + span.length])),
        )

    def location(self, span: Span) -> types.Location:
        path = real(span.source.name)
        return types.Location(self._uris.get(path) or path.as_uri(), self.range(span))

    def rewrite(self, path: Path, text: str) -> list[types.TextEdit]:
        """The edits that give an open file this text. Its line ends and byte-order mark stay."""
        old = self._texts[real(path)]
        line_end = found[0] if (found := _LINE_END.search(old)) else "\n"
        new = _BOM * old.startswith(_BOM) + text.replace("\n", line_end)
        lines = _LINE_END.split(old)
        end = types.Position(len(lines) - 1, self._units(lines[-1]))
        return [] if new == old else [types.TextEdit(types.Range(types.Position(0, 0), end), new)]

    def _margin(self, source: Source, line: int) -> int:
        """The width of a byte-order mark that the editor counts and we do not."""
        marked = line == 0 and self._texts.get(real(source.name), "").startswith(_BOM)
        return self._units(_BOM) if marked else 0
