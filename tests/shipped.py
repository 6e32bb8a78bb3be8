from pathlib import Path

ROOT = Path(__file__).parents[1]
SPECS = ROOT / "specs"


def text_of(name):
    return (SPECS / f"{name}.hst").read_text(encoding="utf-8")


def changed(name, *pairs):
    """A shipped spec's text, with each old string replaced once."""
    text = text_of(name)
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}
