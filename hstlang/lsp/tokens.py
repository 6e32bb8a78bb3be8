"""Splits any text into tokens, however unfinished."""

import re
from collections.abc import Iterator

from attrs import frozen

from hstlang.diagnostics import Source, Span

_TOKEN = re.compile(
    r'(?P<drawing>"""[\s\S]*?(?P<drawing_end>"""|\Z))'
    r'|(?P<string>"(?:\\.|[^"\n])*+(?P<string_end>"?))'
    r"|(?P<comment>#.*)"
    r"|(?P<name>[^\W\d]\w*)"
    r"|(?P<number>\.?\d\w*(?:\.\d\w*)?%?)"
    r"|(?P<sign>->|\.\.|[=!<>]=|\S|\n)"
)


@frozen
class Token:
    kind: str
    text: str
    start: int
    closed: bool  # by its quotes

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def unquoted(self) -> str:
        if self.kind == "drawing":
            return self.text[3:].removesuffix('"""')
        return re.sub(r'\\(["\\])', r"\1", self.text[1 : -1 if self.closed else None])


def tokens(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        closed = bool(found["drawing_end"] or found["string_end"])
        yield Token(found.lastgroup or "", found[0], found.start(), closed)


def quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def span_between(source: Source, start: int, end: int) -> Span:
    line = source.text.count("\n", 0, start) + 1
    return Span(source, line, start - source.text.rfind("\n", 0, start), end - start)
