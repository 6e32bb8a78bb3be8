"""The docs and the package's layers say what is so."""

import ast
import re

from shipped import ROOT, text_of

from hstlang.settings.reference import reference


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_settings_reference_is_current():
    assert read("docs/settings.md") == reference()


def test_the_readmes_spec_is_the_shipped_one(hst):
    assert f"```hst\n{text_of('two_keys')}```" in read("README.md")
    out = hst("run", ROOT / "specs/two_keys.hst").out
    assert re.findall(r"^((?:press|reach)-\w)", out, re.M) == ["press-1", "press-2", "reach-G"]


def test_every_link_in_the_docs_leads_to_a_file():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_python_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", read("docs/commands.md"), re.S)[1], {})
    assert "grab at k required" in capsys.readouterr().out


def test_a_package_imports_only_from_the_rows_above_it():
    table = read("docs/architecture.md").partition("## Choices")[0]
    rows = [re.findall(r"`(\w+)`", row) for row in re.findall(r"^\| (`.*?) \|", table, re.M)]
    rank = {package: number for number, row in enumerate(rows) for package in row}
    for path in (ROOT / "hstlang").rglob("*.py"):
        own = path.relative_to(ROOT / "hstlang").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("hstlang."):
                assert rank[node.module.split(".")[1]] <= rank.get(own, len(rows)), path
