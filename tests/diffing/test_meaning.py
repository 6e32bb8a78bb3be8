"""What counts as a change, and the words for it."""

import json
import random
from itertools import permutations

import pytest
from shipped import SPECS, changed, text_of

import hstlang

# The key chain, with traces that cost nothing to make.
QUICK = (
    text_of("keys_chain").partition("agent flat")[0]
    + """
traces demos = optimal(keys) { tasks: 4, count: 5 }
hierarchy plan = sarm(demos)
"""
)


def edited(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.fixture
def said(write):
    """The sentences for two specs, which their DOT and JSON files must give too."""

    def said(old, new, **options):
        for name, text in (("a", old), ("b", new)):
            hstlang.run(write(text, f"{name}.hst"), out=name)
        differences = [
            hstlang.diff(*sides, **options)
            for sides in (("a.hst", "b"), ("a/plan.dot", "b/plan.json"), ("a", "b/plan.dot"))
        ]
        assert len({json.dumps(each.as_json()) for each in differences}) == 1
        return [change["text"] for change in differences[0].as_json()["changes"]]

    return said


@pytest.fixture
def of_logs(write, said):
    def of_logs(old, new, settings="minsup: 0.3", **options):
        specs = []
        for name, lines in (("a", old), ("b", new)):
            write("\n".join(" ".join(line) for line in lines).encode(), f"{name}.txt")
            stage = f"hierarchy plan = sarm(t) {{ subgoals: all, {settings} }}"
            specs.append(f'traces t = file("{name}.txt")\n{stage}')
        return said(*specs, **options)

    return of_logs


@pytest.mark.parametrize(
    "pairs",
    [
        ("p3", "third", "p0", "begin"),
        ("p2", "x", "p5", "p2", "x ->", "p5 ->", "-> x", "-> p5"),
        ("  actions press\n", "", "  start origin\n", "  start origin\n  actions press\n"),
        (
            '    p1 -> p2 on press at "2"\n',
            "",
            "    p7 ->",
            '    p1 -> p2 on press at "2"\n    p7 ->',
        ),
        ("seed 1", "seed 2"),
    ],
    ids=["renamed", "names swapped", "statements moved", "lines moved", "another seed"],
)
def test_what_is_no_change(said, pairs):
    assert said(QUICK, edited(QUICK, *pairs)) == []


@pytest.mark.parametrize(
    ("pairs", "sentences"),
    [
        (("#...3..#", "#.3....#"), ["press at 3 moved from (11, 11) to (11, 9)"]),
        (
            ('at "1"', "at 1", 'at "2"', 'at "1"', "at 1", 'at "2"'),
            ["press at 2 now comes before press at 1"],
        ),
        (
            ("#.6....#", "#.6.8..#", "p3 -> p4 on", 'p3 -> q on press at "8"\nq -> p4 on'),
            ["press at 8 is added, after press at 3 and before press at 4"],
        ),
        (
            ('p3 -> p4 on press at "4"', "", "p4 ->", "p3 ->", ".4.", "..."),
            ["press at 4 is removed"],
        ),
        (('on press at "5"', 'at "5"'), ["press at 5 is now reach 5"]),
    ],
)
def test_a_change_to_the_key_chain(said, pairs, sentences):
    assert said(QUICK, edited(QUICK, *pairs)) == sentences


def test_a_doorway_without_a_mark_can_move(said):
    old = text_of("maze_doorways")
    new = edited(
        old, "#...........#.....#.....#\n    #.....#", "#.....#.....#.....#.....#\n    #......"
    )
    assert said(old, new) == ["reach (2, 6) moved to (3, 6)"]


def test_a_second_way_changes_a_verdict(said):
    old = changed("two_keys", "random_walks", "optimal")
    new = edited(old, "    armed ->", "    open -> armed on press at (0, 0)\n    armed ->")
    new = edited(new, "otherwise: -1", "on press at (0, 0): -50, otherwise: -1")
    assert said(old, new) == ["press at 2 is now avoidable, not required"]


def test_swapping_or_renaming_task_parameters_is_no_change(said):
    old = changed("taxi", "tasks: all", "tasks: 3", "hierarchy trips", "hierarchy plan")
    source, target = "  task source in stand\n", "  task target in stand\n"
    assert said(old, edited(old, source + target, target + source)) == []
    assert said(old, edited(old, "target", "to")) == []


def test_unmarked_keys_can_move_and_change_order_at_once(said):
    old = changed("two_keys", '"1"', "(2, 0)", '"2"', "(0, 2)", "..2", "...", "1..", "...")
    new = edited(old, "(2, 0)", "X", "(0, 2)", "(2, 1)", "X", "(0, 2)")
    assert said(old, new) == [
        "press at (2, 0) moved to (2, 1)",
        "press at (0, 2) now comes before press at (2, 1)",
    ]


def test_moving_a_door_moves_its_approaches_and_changes_no_order(said):
    old = changed("two_keys", "sarm(walks) { minsup: 0.9 }", "chokepoints(walks)")
    sentences = said(old, edited(old, "S..#", "S..D", "...D", "...#"))
    assert "reach D moved from (1, 3) to (0, 3)" in sentences
    assert "reach (1, 2) moved to (0, 2)" in sentences
    assert not any("comes" in sentence for sentence in sentences)


def test_two_methods_on_one_world(said):
    sarm = changed("vault", "chokepoints(walks) { max_size: 3 }", "sarm(walks)")
    sentences = said(sarm, text_of("vault"))
    assert "reach D is added, after reach (2, 3) and before reach (2, 5)" in sentences
    assert all("is added" in sentence for sentence in sentences)


def test_support_shifts_count_beyond_the_tolerance_only(of_logs):
    old, near, far = (["ab"] * count + ["a"] * (10 - count) for count in (9, 8, 7))
    settings = "minsup: 0.3, minconf: 0"
    assert of_logs(old, near, settings) == []
    assert of_logs(old, far, settings) == [
        "reach b now has support 0.7, not 0.9 (the tolerance is 0.1)"
    ]
    assert of_logs(old, far, settings, tolerance="20%") == []


def test_order_and_needs(of_logs):
    assert of_logs(["abcd"], ["bcda"]) == ["reach a now comes after reach b, reach c and reach d"]
    assert of_logs(["abz"], ["abz", "baz"]) == ["reach a no longer comes before reach b"]
    sentences = of_logs(["abz", "baz"], ["az", "bz"], tolerance=1)
    assert sentences == ["reach z now needs any of what comes before it, not all"]


def test_another_state_in_a_log_is_no_move(of_logs):
    assert of_logs(["axc"], ["ayc"]) == [
        "reach x is removed",
        "reach y is added, after reach a and before reach c",
    ]


def test_order_changes_cover_exactly_the_pairs_that_swapped(write, of_logs):
    generator = random.Random(1)
    for _ in range(10):
        new = "".join(generator.sample("abcdef", 6))
        of_logs(["abcdef"], [new])
        reported = set()
        for change in hstlang.diff("a", "b").as_json()["changes"]:
            own, *others = (name[-1] for name in change["subtasks"])
            reported |= {(own, o) if change["new"] == "before" else (o, own) for o in others}
        swapped = {(a, b) for a, b in permutations(new, 2) if a > b and new.index(a) < new.index(b)}
        assert reported == swapped


def test_odd_names_survive_the_dot_file(of_logs):
    names = ['a\\"b', "end\\", "<b>", "it's", "é&", "\\u0041"]
    assert of_logs([names], [names[:1]]) == [f"reach {name} is removed" for name in names[1:]]


def test_hierarchies_are_matched_by_task(write):
    stages = "traces t = optimal(taxi) { where: %s }\nhierarchy h = sarm(t) { per_task: true }"
    for name, where in (("a", 'source == "R"'), ("b", 'source == "R" and target != "R"')):
        write(f'import "{SPECS.as_posix()}/taxi.hst"\n{stages % where}', f"{name}.hst")
    assert str(hstlang.diff("a.hst", "b.hst")).splitlines() == [
        "h (source R; target R)",
        "  the whole hierarchy is removed, with pickup at R and dropoff at R",
    ]
