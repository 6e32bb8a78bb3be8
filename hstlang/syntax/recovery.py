"""Mends a copy of a faulty text, keeping every line and column, so that parsing can go on."""

import re

from lark import UnexpectedInput, UnexpectedToken

from hstlang.diagnostics import Diagnostic, Source, Span

_QUOTED_OR_COMMENT = re.compile(r'"""[\s\S]*?"""|"(?!"")(?:\\.|[^"\\\n])*"|#[^\n]*')


class Draft:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.skipped = ""
        self.skipped_lines: list[int] = []
        self.abandoned = False  # nothing after the last mistake can be trusted

    def close_bracket(self, error: UnexpectedInput) -> Diagnostic | None:
        """Mends and reports the bracket left open, where that is what the parser ran into."""
        code = self._code()
        at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        reached = len(code) if at_end else error.line - 1
        if '"' in "".join(code[: reached + 1]):
            return None
        for line, column in _unclosed(code, "([", ")]"):
            if line < reached:
                found = self._never_closed(line, column, code)
                self.skip(found)
                return found
        braces = _unclosed(code, "{", "}")
        for line, column, end in _outdented_blocks(code) if braces else ():
            if end <= reached and end < len(code):
                self._append_brace(max(n for n in range(line, end) if code[n].strip()))
                return self._never_closed(line, column, code, f"before line {end + 1}")
        if at_end and braces:
            self.abandoned = True
            last = self.text.rstrip().count("\n") + 1
            return self._never_closed(*braces[-1], code, f"after line {last}, where the file ends")
        return None

    def skip(self, mistake: Diagnostic) -> None:
        """Blanks the statement that holds the mistake, with any block or drawing that it opens."""
        assert mistake.span
        code, lines = self._code(), self.text.split("\n")
        first = last = mistake.span.line - 1
        while first and (code[first].startswith("\0") or _depth(code[first : last + 1], "([") < 0):
            first -= 1
        while last + 1 < len(code) and _goes_on(code[first : last + 1], code[last + 1]):
            last += 1
        before = self.text
        self.skipped_lines.append(first + 1)
        self.skipped += "\n".join(lines[first : last + 1]) + "\n"
        # A brace that closes a block begun further up must stay.
        others = code[:first] + code[last + 1 :]
        closes = _depth(code[first : last + 1], "{") < 0 < _depth(others, "{")
        lines[first : last + 1] = [""] * (last - first) + ["}" if closes else ""]
        self.text = "\n".join(lines)
        self.abandoned = self.text == before or '"""' in "".join(code[first : last + 1])

    def _code(self) -> list[str]:
        """The lines with comments blanked and quoted text masked."""

        def mask(found: re.Match[str]) -> str:
            if found[0].startswith("#"):
                return ""
            return "\n".join("\0" * (len(line) or 1) for line in found[0].split("\n"))

        return _QUOTED_OR_COMMENT.sub(mask, self.text).split("\n")

    def _append_brace(self, line: int) -> None:
        lines = self.text.split("\n")
        lines[line] = lines[line][: len(self._code()[line])] + "}"
        self.text = "\n".join(lines)

    def _never_closed(self, line: int, column: int, code: list[str], where: str = "") -> Diagnostic:
        opener = code[line][column]
        hint = f"Add `{_CLOSERS[opener]}` {where}".rstrip() + "."
        span = Span(self.source, line + 1, column + 1)
        return Diagnostic(f"this `{opener}` is never closed", span, hint)


_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def _depth(lines: list[str], openers: str) -> int:
    text = "".join(lines)
    return sum(text.count(opener) - text.count(_CLOSERS[opener]) for opener in openers)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _goes_on(statement: list[str], line: str) -> bool:
    """Whether a line is part of the statement above it."""
    if line.startswith("\0") or (len(statement) == 1 and line.lstrip().startswith("{")):
        return True
    inside = not line.strip() or _indent(line) > _indent(statement[0])
    is_open = _depth(statement, "{") > 0 or _depth(statement, "([") > 0
    lacks_brace = len(statement) > 1 or (bool(line.strip()) and inside)
    ends_it = _indent(line) == _indent(statement[0]) and line.lstrip()[:1] in ("}", ")", "]")
    closed = len(statement) > 1 and statement[-1].strip()[:1] in ("}", ")", "]")
    closed = closed and _indent(statement[-1]) == _indent(statement[0])
    return not closed and (is_open or lacks_brace) and (inside or ends_it)


def _unclosed(code: list[str], openers: str, closers: str) -> list[tuple[int, int]]:
    stack: list[tuple[int, int]] = []
    for number, line in enumerate(code):
        for found in re.finditer(f"[{re.escape(openers + closers)}]", line):
            if found[0] in openers:
                stack.append((number, found.start()))
            elif stack:
                stack.pop()
    return stack


def _outdented_blocks(code: list[str]) -> list[tuple[int, int, int]]:
    """Each `{` whose indented lines end without a `}`, and the line where they do."""
    blocks = []
    for number, line in enumerate(code):
        if _depth([line], "{") <= 0:
            continue
        end = number + 1
        while end < len(code) and (
            not code[end].strip(" \t\0") or _indent(code[end]) > _indent(line)
        ):
            end += 1
        aligned = end < len(code) and _indent(code[end]) == _indent(line)
        if _depth(code[number:end], "{") > 0 and not (aligned and code[end].lstrip()[0] == "}"):
            blocks.append((number, _unclosed([line], "{", "}")[-1][1], end))
    return sorted(blocks, key=lambda block: (block[2], -block[0]))
