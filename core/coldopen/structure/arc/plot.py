"""An episode's three curves beside the references, as SVG."""

from collections.abc import Sequence

from coldopen.formats.svg import ACCENT, Drawing
from coldopen.structure.arc.curves import SEGMENTS, Arc, reference, standardised

_PANEL, _MARGIN, _HEIGHT = 240, 24, 220
_MIDDLE = 102
_SCALE = 34  # Pixels a standard deviation. Of five values, none lies more than 1.8 from their mean.


def arc_svg(arc: Arc) -> str:
    width = _PANEL * len(arc.curves)
    drawing = Drawing(width, _HEIGHT, f"The narrative arc, which scores {arc.score:.0f} of 100.")
    for panel, (part, curve) in enumerate(arc.curves.items()):
        step = (_PANEL - 2 * _MARGIN) / (SEGMENTS - 1)
        xs = [panel * _PANEL + _MARGIN + step * segment for segment in range(SEGMENTS)]
        name = part.replace("_", " ").capitalize()
        drawing.text(xs[0], 20, f"{name}: {curve.score:.0f}", font_weight="600")
        _line(drawing, xs, reference(part), stroke="currentColor", stroke_dasharray="4 4")
        _line(drawing, xs, standardised(curve.rates), stroke=ACCENT, stroke_width=2.5)
        for x, rate in zip(xs, curve.rates, strict=True):
            drawing.text(x, 184, f"{rate:.1f}%", text_anchor="middle", font_size=11)
    legend = "Solid: this episode, with the share of each fifth's words. Dashed: a typical story."
    drawing.text(width / 2, _HEIGHT - 10, legend, text_anchor="middle", font_size=12)
    return str(drawing)


def _line(
    drawing: Drawing, xs: Sequence[float], values: Sequence[float], **style: str | float
) -> None:
    points = (f"{x:.1f},{_MIDDLE - _SCALE * v:.1f}" for x, v in zip(xs, values, strict=True))
    drawing.shape("polyline", points=" ".join(points), fill="none", **style)
