"""Whatever has become of the saved parser, the next run gets one that works."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from lark import Lark

from hstlang.syntax.parser_cache import cached_parser


@pytest.fixture
def path(tmp_path):
    return tmp_path / "__pycache__" / "parser.pickle"


def was_built(path, word="a"):
    built = []

    def build():
        built.append(word)
        return Lark(f'start: "{word}"', parser="lalr")

    cached_parser(path, word.encode(), build).parse(word)
    return bool(built)


def test_it_is_built_once_for_each_change_of_grammar(path):
    assert [was_built(path, word) for word in "aabb"] == [True, False, True, False]


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda saved: saved[:-9], lambda saved: saved.replace(b"a", b"b")]
)
def test_a_damaged_file_is_replaced(path, damage):
    was_built(path)
    path.write_bytes(damage(path.read_bytes()))
    assert [was_built(path), was_built(path)] == [True, False]


def test_a_folder_that_cannot_be_written_costs_only_time(path):
    path.parent.touch()  # which stops root too, as permissions would not
    assert [was_built(path), was_built(path)] == [True, True]


def test_racing_runs_each_get_their_own_grammar(path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(was_built, [path] * 24, "ab" * 12))
    assert list(path.parent.iterdir()) == [path]
