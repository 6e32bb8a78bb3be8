"""`hst init` and `hst show`."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from shipped import SPECS, changed

import hstlang

VAULT, TAXI = SPECS / "vault.hst", SPECS / "taxi.hst"


def test_init_writes_a_formatted_spec_that_runs_and_overwrites_nothing(hst, write):
    assert hst("init").status == 0
    assert "press at 2" in hst("run", "maze.hst").out
    assert hst("fmt", "--check", "maze.hst").status == 0
    write("mine", "maze.hst")
    assert hst("init").status == 2
    assert Path("maze.hst").read_text() == "mine"


def test_a_world_has_coordinates_marks_thin_walls_places_and_phases(hst):
    out = hst("show", TAXI, "--task", "source=Y").out
    assert "   0 1 2 3 4\n 0 R .|. . G\n 1 . .|. . .\n" in out
    assert "source: (4, 0)" in out
    assert "waiting -> riding on pickup at source" in out
    assert "e  edge: 10 cells" in hst("show", SPECS / "toy_text.hst", "cliff").out


def test_the_policy_on_the_cliff_runs_along_its_edge(hst):
    rows = hst("show", SPECS / "toy_text.hst", "cliff", "--policy").out.splitlines()[-2:]
    assert [row.split()[1:] for row in rows] == [[*"→" * 11, "↓"], ["↑", *"e" * 10, "."]]


def test_a_trace_is_drawn_a_phase_at_a_time(hst, write):
    spec = write(changed("two_keys", "random_walks", "optimal"))
    out = hst("show", spec, "--trace", "walks:2").out
    assert "Trace 2 of walks, where phase = locked\n   0 1 2 3 4 5 6\n 0 ↓ . . # . . 2\n" in out
    assert re.findall(r"where phase = (\w+)", out) == ["locked", "open", "armed"]
    assert hst("show", spec, "walks").out == hst("show", spec, "--trace", "walks").out


def test_actions_name_the_lines_that_block_fire_and_pay(hst):
    out = hst("show", VAULT, "--actions", "up,right*2,down,right,left,down*2,grab").out
    assert "1. up: now at (1, 1)\n     stopped by a wall\n     paid -0.1 by line 36" in out
    assert '5. right: now at (2, 3)\n     stopped by line 20: blocked "D" when not has_key' in out
    assert (
        "6. left: now at (1, 1), lives = 2\n"
        '     fired line 24: at lava when lives > 1: lives = lives - 1, here = "S"\n'
        "     paid -5 by line 35: at lava: -5\n"
    ) in out
    assert "9. grab: now at (3, 1), has_key = true\n     fired line 23" in out
    assert out.endswith("Total reward -5.8.\n")


def test_a_printed_way_round_can_be_stepped_through(hst):
    steps = hstlang.run(VAULT).plans["plan"].hierarchies[0].steps
    way = next(step.detour.summary for step in steps if step.detour).partition(": ")[2]
    out = hst("show", VAULT, "--actions", f"{way}, up").out
    assert "The episode ended in success, after" in out


def test_a_world_with_no_way_to_succeed_can_be_shown(hst, write):
    assert (
        hst("show", write(changed("vault", '"D" when not has_key', '"D"')), "--policy").status == 0
    )


def test_the_picture_keeps_odd_marks_as_text(hst, write):
    spec = write(r'''
        world é {
          layout """
            <&\"
          """
          start "<"
          phases { * -> success at "&" | "\\" | "\"" }
        }''')
    assert hst("show", spec, "--policy", "-o", "w.svg").status == 0
    texts = {
        (text.text or "").strip() for text in ElementTree.parse("w.svg").iterfind(".//{*}text")
    }
    assert {"é: 1 by 4", "<", "&", "\\", '"', r'at "&" | "\\" | "\""', "any phase"} <= texts


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([SPECS / "toy_text.hst"], "`cliff`, `lake` or `taxi`"),
        ([VAULT, "valut"], "Did you mean `vault`?"),
        ([VAULT, "--actions", "garb"], "Did you mean `grab`?"),
        ([VAULT, "--trace", "walks:31"], "has 30 traces"),
        ([VAULT, "--policy", "--trace", "walks"], "only one"),
        ([VAULT, "-o", "map.png"], ".svg"),
    ],
)
def test_bad_arguments(hst, arguments, words):
    status, out, err = hst("show", *arguments)
    assert (status, out) == (2, "")
    assert words in err
