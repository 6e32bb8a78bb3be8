"""Each mistake gives one message, at its own line, in the user's words."""

import os
import re
from pathlib import Path

import pytest
from shipped import changed, text_of

# What vault.hst says, what the user typed, the line of the message, and words in it.
MISTAKES = [
    ("lives == 1", "lives = 1", 28, "Write `==`"),
    ("not has_key\n", "!has_key\n", 20, "Write `not`"),
    ("lives > 1", "lives > 1 && has_key", 24, "Write `and`"),
    ("* ->", "* =>", 28, "Write `->`"),
    ('"D" when', '"D" if', 20, "Write `when`"),
    ("count: 30", "count = 30", 40, "Write `:`"),
    ('start "S"', "start 'S'", 18, "double quotes"),
    ('start "S"', 'start "S', 18, "never closed"),
    ('start "S"', 'startx "S"', 18, "Did you mean `start`?"),
    ('"$"\n  }', '"$"\n', 27, "never closed"),
    ("-0.1\n  }\n}", "-0.1\n  }\n", 2, "never closed"),
    ("rewards {", "rewards", 32, "`{` must follow"),
    ('  """\n  place', "  place", 3, "drawing is never closed"),
    ("world vault", "wrold vault", 2, "Did you mean `world`?"),
    ("layout", "layuot", 3, "Did you mean `layout`?"),
    ("(vault)", "(vault", 40, "`)`"),
    ("10 * lives", "10 * (lives", 33, "never closed"),
    ("10% other", "10%", 13, "slip 0.2 uniform"),
    ("10% other", "10 other", 13, "Did you mean `10%`?"),
    ("other", "others", 13, "Did you mean `other`?"),
    ("not has_key\n", "not has_kye\n", 20, "Did you mean `has_key`?"),
    ('at "k"', 'at "K"', 23, 'Did you mean `"k"`?'),
    ('at "k"', "at k", 23, "A mark takes quotes"),
    ('grab at "k"', 'garb at "k"', 23, "Did you mean `grab`?"),
    ("#S..#", "#S.#", 5, "10 characters wide"),
    ("#k..#..", "#k.X#..", 7, "never mentioned"),
    ("-> success", "-> sucess", 29, "Did you mean `success`?"),
    ("lives == 1", "phase == serching", 28, "Did you mean `searching`?"),
    ("failure: -20", "fail: -20", 34, "Did you mean `failure`?"),
    ("when lives == 1", "when lives", 28, "a truth value is needed"),
    ("lives in 1..3", "lives", 17, "needs a domain"),
    ("1..3 = 3", "1..3 = 4", 17, "outside its domain 1..3"),
    (" when lives > 1", "", 24, "from (1, 1): right, down, right, down, right, down"),
    ("10 * lives", "10 / (lives - 2)", 33, "divides by zero"),
    ("has_key = true", "phase = searching", 23, "cannot change `phase`"),
    ('start "S"', "start (0, 0)", 18, "no floor cell"),
    ('start "S"', "start (10, 0)", 18, "outside the layout"),
    ("discount 0.95", "discount 0.95\n  discount 0.9", 15, "only one `discount`"),
    ("discount 0.95", "discount 1e999999999", 14, "too large"),
    ("var has_key = false", "var has_key = false\n  var has_key = true", 17, "declared twice"),
    ('lava = "~"', 'lava = "~" | lava', 10, "depends on itself"),
    ("max_size", "maxsize", 42, "Did you mean `max_size`?"),
    ("count: 30", "count: 2.5", 40, "whole number"),
    ("chokepoints(", "chokepoint(", 42, "Did you mean `chokepoints`?"),
    ("chokepoints(walks)", "chokepoints(vault)", 42, "`vault` is a world"),
    ("hierarchy plan", "traces plan", 42, "start the line with `hierarchy`"),
    ("random_walks(vault) { count: 30, max_steps: 500 }", 'file("runs.txt")', 40, "no file"),
    ('"D" when not has_key', '"D"', 29, "no way to succeed"),
    ("# Variables, a locked door and a trap.", 'import "spec.hst"', 1, "cycle"),
    ('grab at "k"', 'grab when true at "k"', 23, "in this order"),
    ("in 1..3", "in 1-3", 17, "A range reads like"),
    ("-20", "\N{MINUS SIGN}20", 34, "plain `-`"),
    ("vault {", "vault\n{", 2, "Put `{` at the end of this line"),
    ('start "S"', 'start "S" "#"', 18, "found"),
    ("actions grab", "actions grab drop", 12, "actions pickup, dropoff"),
    ("at lava: -5", "at lava -5", 35, "`:` must follow"),
]


def error_lines(err):
    return [int(line) for line in re.findall(r"^spec\.hst:(\d+):\d+: error", err, re.M)]


@pytest.mark.parametrize("command", ["check", "run"])
@pytest.mark.parametrize(("old", "new", "line", "words"), MISTAKES)
def test_a_mistake(hst, write, command, old, new, line, words):
    text = changed("vault", old, new)
    status, out, err = hst(command, write(text))
    assert (status, out, error_lines(err)) == (2, "", [line])
    assert words in err
    assert f"| {text.splitlines()[line - 1]}\n" in err
    assert not re.search(r"[A-Z]{2,}_|_[A-Z]{2,}|\$END|LBRACE|NAME", err)


def test_the_messages_are_those_of_the_snapshot(hst, write):
    """To accept new ones, run with `HST_ACCEPT=1` and read the diff."""
    messages = [hst("check", write(changed("vault", old, new))).err for old, new, *_ in MISTAKES]
    assert [message for message in messages if "hint: " not in message] == []
    snapshot = Path(__file__).with_name("mistakes.txt")
    if os.environ.get("HST_ACCEPT"):
        snapshot.write_text("".join(messages).rstrip() + "\n", encoding="utf-8")
    assert "".join(messages).rstrip() + "\n" == snapshot.read_text(encoding="utf-8")


def test_one_pass_finds_faults_of_syntax_names_types_and_worlds(hst, write):
    text = changed("vault", "* ->", "* =>", "not has_key\n", "not has_kye\n", "30", "true")
    walled_off = """
world other {
  layout 1 by 3
  walls (0, 1)
  start (0, 0)
  phases { * -> success at (0, 2) }
}"""
    assert error_lines(hst("check", write(text + walled_off)).err) == [20, 28, 40, 48]


def test_a_spec_cut_off_anywhere_runs_or_gives_an_error_with_its_line(hst, write):
    text = text_of("vault")
    for end in range(text.index("world") + 1, text.index("\n}\n"), 3):
        status, _, err = hst("check", write(text[:end].encode()))
        assert status == 2
        assert 1 <= len(error_lines(err)) <= 2, err


def test_a_cut_inside_a_block_names_the_block_and_the_last_line(hst, write):
    text = text_of("vault")
    err = hst("run", write(text[: text.index("failure: -20")])).err
    assert error_lines(err) == [32]
    assert "after line 33, where the file ends" in err


def test_the_papers_literal_rewards_are_refused(hst, write):
    keys = " | ".join(f'"{key}"' for key in range(1, 8))
    for slip in ("uniform", "any"):
        text = changed("keys_chain", "progress: 0", f"on press at {keys}: 0", "uniform", slip)
        status, _, err = hst("check", write(text))
        assert (status, error_lines(err)) == (2, [53])
        assert "never finishes" in err
        assert "repeat `press`" in err


def test_a_policy_that_ends_only_by_a_rare_slip_never_finishes(hst, write):
    text = changed("rooms", "success: 1", "success: 1, otherwise: 1", "1/3", "0.05")
    status, _, err = hst("check", write(text), "--task", "origin=1,1", "--task", "goal=11,11")
    assert status == 2
    assert "never finishes" in err


def test_a_warning_leaves_the_status_alone(hst, write):
    status, out, err = hst("check", write(changed("vault", "failure: -20", "failure: 100")))
    assert (status, out) == (0, "spec.hst: no faults\n")
    assert "warning: the best policy of `vault` ends in failure" in err


@pytest.mark.parametrize("number", ["(" * 5000 + "1" + ")" * 4999, "-" * 5000 + "1", "9" * 5000])
def test_a_monstrous_expression_gets_a_message(hst, write, number):
    status, _, err = hst("check", write(f"param x = {number}\n"))
    assert (status, error_lines(err)) == (2, [1])
    assert len(err) < 1000
