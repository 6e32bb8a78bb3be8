"""The formatter, which checks its own work on every run."""

import re
from collections.abc import Iterator

from attrs import fields, has

from hstlang.diagnostics import HstError, Source, fault
from hstlang.syntax import tree
from hstlang.syntax.drawings import drawn_rows
from hstlang.syntax.outline import outline
from hstlang.syntax.parser import parse
from hstlang.syntax.printer import print_file
from hstlang.syntax.words import Word, read_words


def format_source(source: Source) -> str:
    """The text in the canonical layout. Raises `HstError` if it does not parse."""
    source = Source(source.name, re.sub(r"\r\n?", "\n", source.text.removeprefix("\ufeff")))
    file = parse(source)
    if file.faults:
        raise HstError(*file.faults)
    words = read_words(source)
    try:
        text = print_file(outline(words))
        damage = text != source.text and _damage(file, words, Source(source.name, text))
    except RecursionError:
        raise fault(f"cannot format {source.name}: its brackets nest too deeply") from None
    if damage:
        hint = "This is a bug in hstlang, and no fault of the spec. Please report it."
        raise fault(f"cannot format {source.name}: the result would {damage}", None, hint)
    return text


def _damage(file: tree.File, words: list[Word], result: Source) -> str | None:
    new_file = parse(result)
    if new_file.faults:
        return "not parse"
    if list(_meaning(new_file)) != list(_meaning(file)):
        return "mean something else"
    new_words = read_words(result)
    if _comments(new_words) != _comments(words):
        return "not have the same comments"
    if print_file(outline(new_words)) != result.text:
        return "change again if formatted again"
    return None


def _comments(words: list[Word]) -> list[str]:
    return [word.text for word in words if word.kind == "COMMENT"]


def _meaning(file: tree.File) -> Iterator[object]:
    """The tree laid flat. A long union is too deep for `==`, which recurses."""
    waiting: list[object] = [file.declarations]
    while waiting:
        match waiting.pop():
            case tree.DrawnLayout(thin=thin, drawing=drawing):
                yield thin, drawn_rows(drawing.text)
            case tuple() as items:
                yield len(items)
                waiting += items
            case node if has(kind := type(node)):
                yield kind
                waiting += [getattr(node, field.name) for field in fields(kind) if field.eq]
            case leaf:
                yield leaf
