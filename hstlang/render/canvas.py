"""A few SVG shapes."""

from typing import Any
from xml.etree import ElementTree

from hstlang.render.words import FONT, INK, SIGNATURE


def text_width(text: str, size: float) -> float:
    """A generous guess, since the reader's font is unknown."""
    return 0.55 * size * len(text)


class Canvas:
    def __init__(self, element: ElementTree.Element | None = None) -> None:
        self.element = ElementTree.Element("svg") if element is None else element

    def add(self, tag: str, **attributes: Any) -> ElementTree.Element:
        written = {
            name.replace("_", "-"): f"{value:.6g}" if isinstance(value, float) else str(value)
            for name, value in attributes.items()
        }
        return ElementTree.SubElement(self.element, tag, written)

    def at(self, x: float, y: float, scale: float = 1) -> "Canvas":
        return Canvas(self.add("g", transform=f"translate({x:g} {y:g}) scale({scale:g})"))

    def text(self, x: float, y: float, text: str, size: float, **attributes: Any) -> None:
        """`y` is the middle of the line."""
        attributes = {"fill": INK, **attributes}
        self.add("text", x=x, y=y + 0.35 * size, font_size=size, **attributes).text = text

    def embed(self, svg: ElementTree.Element) -> tuple[float, float]:
        """Adds one of Graphviz's pictures, and gives its width and height."""
        width, height = (
            1.2 * float(svg.attrib[side].removesuffix("pt")) for side in ("width", "height")
        )
        svg.attrib |= {"width": f"{width:.0f}", "height": f"{height:.0f}"}
        del svg.attrib["xmlns"]
        self.element.append(svg)
        return width, height

    def document(self, width: float, height: float) -> str:
        size = {"width": f"{width:.0f}", "height": f"{height:.0f}"}
        self.element.insert(0, ElementTree.Element("rect", size, fill="white"))
        self.element.attrib |= {
            "xmlns": "http://www.w3.org/2000/svg",
            "viewBox": f"0 0 {width:.0f} {height:.0f}",
            "font-family": FONT,
            **size,
        }
        ElementTree.indent(self.element, "")
        return f"<!-- {SIGNATURE} -->\n{ElementTree.tostring(self.element, 'unicode')}\n"
