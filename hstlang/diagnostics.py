"""The one record for every message to a user, and the exception that carries it."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from attrs import field, frozen

_WIDEST_EXCERPT = 160


@frozen
class Source:
    """A file's text, under the name that the user knows it by."""

    name: str
    text: str = field(repr=False)

    @classmethod
    def read(cls, path: Path, named_at: Span | None = None) -> Source:
        try:
            return cls(str(path), path.read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            title = f"line {line} of {path} is not UTF-8 text"
            raise fault(title, named_at, "Save the file as UTF-8.") from None
        except (OSError, ValueError) as error:
            raise unreadable(path, named_at, error) from None


@frozen
class Span:
    """A stretch of one line. Lines and columns count from 1."""

    source: Source
    line: int
    column: int
    length: int = 1

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def text(self) -> str:
        line = self.source.text.split("\n", self.line)[self.line - 1]
        return line[self.column - 1 :][: self.length]

    def excerpt(self) -> str:
        """The source line, with this stretch underlined."""
        text = self.source.text.split("\n", self.line)[self.line - 1]
        skipped = max(0, self.column - _WIDEST_EXCERPT // 2) if len(text) > _WIDEST_EXCERPT else 0
        text = "".join(c if c.isprintable() else " " for c in text[skipped:][:_WIDEST_EXCERPT])
        indent = self.column - 1 - skipped
        carets = "^" * max(1, min(self.length, len(text) - indent))
        number = f"{self.line:>4}"
        return f"{number} | {text.rstrip()}\n{'':>{len(number)}} | {' ' * indent}{carets}"


@frozen
class Diagnostic:
    title: str
    span: Span | None = None
    hint: str | None = None
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        lines = [f"{self.severity}: {self.title}"]
        if self.span:
            lines = [f"{self.span}: {lines[0]}", self.span.excerpt()]
        if self.hint:
            lines.append("  hint: " + self.hint.replace("\n", "\n        "))
        return "\n".join(lines)


class HstError(Exception):
    """Bad input. Every error that hstlang raises on purpose is one of these."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


def fault(title: str, span: Span | None = None, hint: str | None = None) -> HstError:
    return HstError(Diagnostic(title, span, hint))


def warning(title: str, span: Span | None = None, hint: str | None = None) -> Diagnostic:
    return Diagnostic(title, span, hint, "warning")


def unreadable(path: Path, named_at: Span | None, error: Exception | None = None) -> HstError:
    """The error for a file that is missing or cannot be opened."""
    if error is not None and not isinstance(error, FileNotFoundError):
        return fault(f"cannot read {path}: {getattr(error, 'strerror', error)}", named_at)
    where = "A path is relative to the file that names it." if named_at else None
    nearby = (other.name for other in path.parent.glob("*"))
    return fault(f"there is no file {path}", named_at, suggest(path.name, nearby) or where)


def raise_errors(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Raises all the diagnostics, in reading order, if any is an error. Else returns them."""
    ordered = sorted(dict.fromkeys(diagnostics), key=_reading_order)
    if any(diagnostic.severity == "error" for diagnostic in ordered):
        raise HstError(*ordered)
    return ordered


def _reading_order(diagnostic: Diagnostic) -> tuple[str, int, int]:
    span = diagnostic.span
    return (span.source.name, span.line, span.column) if span else ("", 0, 0)


def suggest(word: str, known: Iterable[str]) -> str | None:
    """A hint that names the known word closest to this one, if any is close."""
    by_lower_case = {candidate.lower(): candidate for candidate in sorted(known)}
    close = difflib.get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.7)
    return f"Did you mean `{by_lower_case[close[0]]}`?" if close else None


def choose_from(word: str, known: Iterable[str]) -> str | None:
    """A hint that names the closest known word, or else all of them."""
    known = list(known)
    listing = f"Choose from {either([f'`{name}`' for name in known])}." if known else None
    return suggest(word, known) or listing


def either(words: Iterable[str], conjunction: str = "or") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
