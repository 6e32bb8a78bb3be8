"""Graphviz's own code, kept quiet and its SVG made portable."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree import ElementTree

_SVG = "{http://www.w3.org/2000/svg}"


@contextmanager
def errors_muted() -> Iterator[None]:
    """Graphviz writes to fd 2 itself, as does its fontconfig on meeting newer settings files."""
    saved = os.dup(2)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def centred(svg: bytes) -> ElementTree.Element:
    """Graphviz sets HTML labels flush left, which is the centre only in the font it measured."""
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        element.tag = element.tag.removeprefix(_SVG)
    root.set("xmlns", _SVG.strip("{}"))
    for node in root.iterfind(".//g[@class='node']"):
        if (outline := node.find("path")) is not None:
            xs = [float(x) for x in re.findall(r"(-?[\d.]+),", outline.attrib["d"])]
            for text in node.iterfind("text"):
                text.attrib |= {"text-anchor": "middle", "x": f"{(min(xs) + max(xs)) / 2:.2f}"}
    return root
