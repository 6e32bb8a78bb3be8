"""Words nested by their brackets, and split into the lines that they take when opened out."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto

from attrs import Factory, define

from hstlang.syntax.words import Word

CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Shape(Enum):
    STATEMENTS = auto()  # a file, a world or effects, where a comma ends no item
    BLOCK = auto()  # settings, phases or rewards
    SET = auto()
    LIST = auto()
    ROUND = auto()


@define
class Line:
    parts: list[Word | Group]  # none, where a comment has the line to itself
    after_blank: bool
    comma: bool = False
    comment: str = ""


@define
class Group:
    opener: Word
    shape: Shape
    lines: list[Line] = Factory(list)
    comment: str = ""  # on the opener's line
    spread: bool = False  # written over several lines


def outline(words: list[Word]) -> Group:
    return _fill(Group(Word("FILE", ""), Shape.STATEMENTS), iter(words))


def _fill(group: Group, words: Iterator[Word]) -> Group:
    """Takes words up to the group's closer."""
    code: Line | None = None  # the last line that is more than a comment
    ended = True
    for word in words:
        group.spread |= word.breaks > 0 or "\n" in word.text
        if word.text in CLOSERS.values():
            break
        if word.kind == "COMMENT":
            _add_comment(group, word)
        elif word.text == "," and code and group.shape is not Shape.STATEMENTS:
            code.comma = ended = True
        else:
            if code is None or ended or word.breaks:
                code, ended = Line([], word.breaks > 1), False
                group.lines.append(code)
            if word.text in CLOSERS:
                inner = _fill(Group(word, _shape(word, code.parts)), words)
                group.spread |= inner.spread
                code.parts.append(inner)
            else:
                code.parts.append(word)
    return group


def _add_comment(group: Group, word: Word) -> None:
    beside = group.lines[-1] if group.lines else group
    if word.breaks or beside.comment or not (group.lines or group.opener.text):
        group.lines.append(Line([], word.breaks > 1, comment=word.text))
    else:
        beside.comment = word.text


def _shape(opener: Word, before: list[Word | Group]) -> Shape:
    if opener.text != "{":
        return Shape.ROUND if opener.text == "(" else Shape.LIST
    match before:
        case [*_, Word(kind="NAME" | "EFFECTS")]:
            return Shape.STATEMENTS
        case [*_, Word(kind="PHASES" | "REWARDS") | Group()]:
            return Shape.BLOCK
        case _:
            return Shape.SET
