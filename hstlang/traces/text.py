"""Reads text with one trace a line."""

import re
from collections.abc import Callable
from pathlib import Path

from hstlang.diagnostics import Source, Span, fault
from hstlang.traces.trace_set import Traces

_TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx")
_CONTROL = re.compile("[\0-\b\x0e-\x1b\ufffe\uffff]")
_ARROW = "->|→"
_BRACKETS = r"\([^()\n]*\)"  # which keep a state such as `(3, 4)` whole
_BETWEEN_BLANKS = re.compile(rf"(?:{_BRACKETS}|\S)+")
_BETWEEN_COMMAS = re.compile(rf"(?:{_BRACKETS}|[^,;])+")


def read_text(path: Path, named_at: Span | None = None) -> Traces:
    if path.suffix.lower() in _TABLE_SUFFIXES:
        hint = "Give a text file with one trace a line, its states separated by blanks."
        raise fault(f"{path.name} is a table, which `file` does not read", named_at, hint)
    source = Source.read(path, named_at)
    if control := _CONTROL.search(source.text):
        before = source.text[: control.start()]
        span = Span(source, before.count("\n") + 1, len(before) - before.rfind("\n"))
        raise fault("this is a control character, not text", span, "Save the file as UTF-8 text.")
    lines = {
        number: line.strip()
        for number, line in enumerate(source.text.split("\n"), 1)
        if not re.match(r"\s*(#\s|#?$)", line)
    }
    split = _splitter(lines, source)
    traces = [trace for line in lines.values() if (trace := split(line))]
    if not traces:
        raise fault(f"{path} holds no trace", named_at, "Write one trace a line: s1 s2 s3")
    return Traces.of_names(traces)


def _splitter(lines: dict[int, str], source: Source) -> Callable[[str], list[str]]:
    """One separator serves a whole file, so a state may hold blanks where another one is used."""
    bare = {number: re.sub(_BRACKETS, "_", line) for number, line in lines.items()}
    text, wordy = (
        "\n".join(bare.values()),
        [n for n, line in bare.items() if " " in line or "\t" in line],
    )
    if re.search(_ARROW, text) and all(re.search(_ARROW, bare[number]) for number in wordy):
        return lambda line: _stripped(re.split(_ARROW, line))
    # A lone `;` is more likely part of a name.
    if not wordy or re.search(r",[ \t]", text) or 4 * text.count("; ") > text.count(" "):
        for number in (number for number in wordy if not re.search("[,;]", bare[number])):
            title = "other lines separate their states with commas or semicolons, and this does not"
            raise fault(title, Span(source, number, 1), "Use one separator throughout.")
        return lambda line: _stripped(_BETWEEN_COMMAS.findall(line))
    return lambda line: _BETWEEN_BLANKS.findall(line) if "(" in line else line.split()


def _stripped(states: list[str]) -> list[str]:
    return [state.strip() for state in states if state.strip()]
