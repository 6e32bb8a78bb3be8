"""Reads text with one trace a line."""

import re
from pathlib import Path

from hstlang.diagnostics import Source, Span, fault
from hstlang.traces.trace_set import Traces

_TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx")
_CONTROL = re.compile("[\0-\b\x0e-\x1b\ufffe\uffff]")
_ARROWS = ("->", "→")
# Brackets keep a state such as `(3, 4)` whole.
_BETWEEN_BLANKS = re.compile(r"(?:\([^()]*\)|\S)+")
_BETWEEN_COMMAS = re.compile(r"(?:\([^()]*\)|[^,;])+")


def read_text(path: Path, named_at: Span | None = None) -> Traces:
    if path.suffix.lower() in _TABLE_SUFFIXES:
        hint = "Give a text file with one trace a line, its states separated by blanks."
        raise fault(f"{path.name} is a table, which `file` does not read", named_at, hint)
    source = Source.read(path, named_at)
    if control := _CONTROL.search(source.text):
        before = source.text[: control.start()]
        span = Span(source, before.count("\n") + 1, len(before) - before.rfind("\n"))
        raise fault("this is a control character, not text", span, "Save the file as UTF-8 text.")
    lines = [line.strip() for line in source.text.split("\n")]
    lines = [line for line in lines if line and not re.match(r"#(\s|$)", line)]
    traces = [trace for trace in _split(lines) if trace]
    if not traces:
        raise fault(f"{path} holds no trace", named_at, "Write one trace a line: s1 s2 s3")
    return Traces.of_names(traces)


def _split(lines: list[str]) -> list[list[str]]:
    rows = [_BETWEEN_BLANKS.findall(line) if "(" in line else line.split() for line in lines]
    if all(word[-1] in ",;" for row in rows for word in row[:-1]):
        return [[s.strip() for s in _BETWEEN_COMMAS.findall(line) if s.strip()] for line in lines]
    if all(word in _ARROWS for row in rows for word in row[1::2]):
        return [row[::2] for row in rows]
    return rows
