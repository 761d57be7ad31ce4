"""The few shapes that the charts are drawn with. They take the colour of the page's text."""

import re
from xml.etree.ElementTree import Element, SubElement, tostring

ACCENT = "#d9480f"
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Drawing:
    def __init__(self, width: int, height: int, description: str) -> None:
        self._root = Element(
            "svg",
            {
                "xmlns": "http://www.w3.org/2000/svg",
                "viewBox": f"0 0 {width} {height}",
                "width": str(width),
                "height": str(height),
                "role": "img",
                "aria-label": description,
                "font-family": "system-ui, sans-serif",
                "font-size": "13",
                "fill": "currentColor",
            },
        )

    def shape(self, tag: str, **attributes: str | float) -> Element:
        """`stroke_width=2` stands for stroke-width="2"."""
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
            for name, value in attributes.items()
        }
        return SubElement(self._root, tag, written)

    def text(self, x: float, y: float, text: str, **attributes: str | float) -> None:
        self.shape("text", x=x, y=y, **attributes).text = _NOT_XML.sub(" ", text)

    def __str__(self) -> str:
        return tostring(self._root, "unicode") + "\n"
