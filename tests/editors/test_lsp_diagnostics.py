"""Faults reach the editor, at the right place and for the right text."""

import pytest
from editor_client import LAB, UNREACHABLE, corners, running_editor
from lsprotocol.types import DiagnosticSeverity
from shipped import SPECS


def test_a_fault_comes_and_goes_as_one_types(editor, spec):
    editor.type(spec, LAB.replace("blocked door", "blocked dooor"))
    [fault] = editor.faults(spec)
    assert (corners(fault), fault.severity) == ((12, 10, 12, 15), DiagnosticSeverity.Error)
    assert "Did you mean `door`?" in fault.message
    editor.type(spec, LAB)
    assert editor.faults(spec) == []


def test_a_warning_is_no_error(editor, spec):
    editor.type(spec, LAB.replace("  phases {\n", "  phases {\n    locked -> stuck at door\n"))
    assert [fault.severity for fault in editor.faults(spec)] == [DiagnosticSeverity.Warning]


@pytest.mark.parametrize("path", sorted(SPECS.glob("*.hst")), ids=lambda path: path.stem)
def test_a_shipped_spec_loads_clean(editor, path):
    editor.type(path, path.read_text(encoding="utf-8"))
    assert editor.faults(path) == []


@pytest.mark.parametrize(("encoding", "bom", "key"), [("utf-8", 3, 4), ("utf-16", 1, 2)])
def test_columns_are_in_the_editors_units(spec, encoding, bom, key):
    line = 'param {} = ["🔑", oops]'
    with running_editor(encoding) as editor:
        editor.type(spec, f"\ufeff{line.format('a')}\r\n# \f\u2028\r\n{line.format('b')}\r\n")
        start = len('param a = ["", ') + key
        assert [corners(fault) for fault in editor.faults(spec)] == [
            (0, bom + start, 0, bom + start + 4),
            (2, start, 2, start + 4),
        ]


def test_an_unsaved_import_counts_until_it_is_closed(editor, spec):
    base = spec.with_name("base.hst")
    base.write_text("param old = 1\n")
    editor.type(spec, 'import "base.hst"\nseed new\n')
    assert len(editor.faults(spec)) == 1
    editor.type(base, "param new = 1\n")
    assert editor.faults(spec) == []
    editor.close(base)
    assert len(editor.faults(spec)) == 1


def test_a_fault_behind_two_imports_shows_at_the_first(editor, spec):
    (folder := spec.with_name("lib")).mkdir()
    (folder / "near.hst").write_text('import "../far.hst"\n')
    spec.with_name("far.hst").write_text("\n\nparam x = 1 + oops\n")
    editor.type(spec, 'seed 1\nimport "lib/near.hst"\n')
    [fault] = editor.faults(spec)
    assert corners(fault) == (1, 7, 1, 21)
    assert fault.message.startswith("far.hst:3:15: ")
    location = fault.related_information[0].location
    assert (location.uri, corners(location)) == (spec.with_name("far.hst").as_uri(), (2, 14, 2, 18))


def test_a_fault_in_a_layout_file_shows_at_its_name(editor, spec):
    spec.with_name("map.txt").write_text("S..\n...\n.G\n")
    world = 'world w {\n  layout file "map.txt"\n  start "S"\n  phases { * -> success at "G" }\n}'
    editor.type(spec, world)
    [fault] = editor.faults(spec)
    assert corners(fault) == (1, 14, 1, 23)
    assert fault.message.startswith("map.txt:3:1: this row is 2 characters wide")


@pytest.mark.parametrize("name", ["missing.hst", "", "\0", "my spec é.hst"])
def test_an_import_that_cannot_be_read_is_one_fault(editor, spec, name):
    editor.type(spec, f'seed 1\nimport "{name}"\n')
    assert [corners(fault)[:2] for fault in editor.faults(spec)] == [(1, 7)]


def test_a_file_that_was_never_saved_is_checked(editor):
    editor.type("untitled:Untitled-1", "seed oops")
    assert len(editor.faults("untitled:Untitled-1")) == 1


def test_closing_clears_the_faults(editor, spec):
    editor.type(spec, "seed oops")
    assert editor.faults(spec)
    editor.close(spec)
    assert editor.faults(spec) == []


def test_opening_and_saving_compile_but_typing_does_not(editor, spec):
    editor.open(spec, UNREACHABLE)
    assert editor.faults(spec) == []
    [fault] = editor.faults(spec)
    assert "no way to succeed" in fault.message
    editor.change(spec, UNREACHABLE + "\n")
    assert editor.faults(spec) == []
    with pytest.raises(TimeoutError):
        editor.wait(editor.published[spec.as_uri()].get(), 1)
    editor.save(spec)
    assert [editor.faults(spec), editor.faults(spec)] == [[], [fault]]


def test_a_compile_blocks_nothing_and_is_dropped_once_stale(spec):
    # A new server, whose first compile lasts at least as long as importing numba.
    with running_editor() as editor:
        editor.open(spec, UNREACHABLE)
        assert editor.faults(spec) == []
        assert editor.complete(spec, LAB + "‸")
        editor.save(spec)
        published = [editor.next_published(spec) for _ in range(2)]
        assert [(each.version, list(each.diagnostics)) for each in published] == [(2, [])] * 2
