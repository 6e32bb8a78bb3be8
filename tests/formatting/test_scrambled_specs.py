"""Seeded properties of the formatter, on the shipped specs and on random worlds."""

from pathlib import Path
from random import Random

import pytest
from random_worlds import RandomWorld
from scrambling import comments, pieces, respace, sprinkle

from hstlang.diagnostics import HstError, Source, Span
from hstlang.language.drawing import read_drawing
from hstlang.syntax import parse
from hstlang.syntax.formatter import format_source

SPECS = sorted((Path(__file__).parents[2] / "specs").glob("*.hst"))


def formatted(text):
    return format_source(Source("spec.hst", text))


def code(text):
    """The tokens as spelt, but for separators, and each drawing as its rows without indent."""
    kept = (piece for piece in pieces(text) if piece[0] not in "#,\n")
    return [piece.split() if piece.startswith('"""') else piece for piece in kept]


def grid_of(text):
    """What the language makes of the drawing."""
    source = Source("spec.hst", text)
    layout = parse(source).declarations[0].statements[0]
    try:
        grid = read_drawing(layout.drawing.text, Span(source, 1, 4), layout.thin).grid
    except HstError as error:
        return error.diagnostics[0].title
    return repr(grid)


def check_properties(text, random):
    canonical = formatted(text)
    assert formatted(respace(text, random)) == canonical

    sprinkled = sprinkle(text, random)
    result = formatted(sprinkled)
    assert comments(result) == comments(sprinkled)
    assert code(result) == code(text)
    assert formatted(respace(sprinkled, random)) == result
    assert formatted(result) == result
    assert "\n\n\n" not in result


@pytest.mark.parametrize("spec", SPECS, ids=lambda path: path.stem)
def test_a_shipped_spec_is_canonical(spec):
    text = spec.read_bytes().decode()
    assert formatted(text) == text


@pytest.mark.parametrize("spec", SPECS, ids=lambda path: path.stem)
def test_a_scrambled_shipped_spec(spec):
    for seed in range(3):
        check_properties(spec.read_text(encoding="utf-8"), Random(seed))


@pytest.mark.parametrize("seed", range(60))
def test_a_scrambled_random_world(seed):
    check_properties(RandomWorld(seed).text, Random(seed))


def test_a_random_drawing_gives_the_same_grid_or_the_same_fault():
    random, grids = Random(0), 0
    for _ in range(600):
        indent, width = random.choice(["", " ", "\t", "\t  "]), random.randint(1, 5)
        thin = random.choice(["", "", "thin"])
        signs = "  |:" if thin else "   .#ab"
        rows = [
            random.choice([indent] * 9 + ["", "\t"])
            + "".join(random.choices(signs, k=width + (random.random() < 0.1)))
            for _ in range(random.randint(1, 4))
        ]
        drawing = random.choice(["", "\n"]) + "\n".join(rows) + random.choice(["", "\n", "\n\n "])
        text = f'world w {{ layout {thin} """{drawing}""" }}'
        assert grid_of(formatted(text)) == grid_of(text), text
        grids += grid_of(text).startswith("Grid")
    assert grids > 200
