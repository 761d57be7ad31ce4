"""Named stretches of a recording, as audio editors import them."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

from coldopen.spans import Span


@dataclass(frozen=True, slots=True)
class Region:
    span: Span
    name: str

    @property
    def one_line(self) -> str:
        """Both editors read a line at a time, and a tab would end Audacity's label."""
        return " ".join(self.name.split())


def audacity_labels(regions: Sequence[Region]) -> str:
    return "".join(f"{r.span.start:.6f}\t{r.span.end:.6f}\t{r.one_line}\n" for r in regions)


def _clock(seconds: float) -> str:
    """With colons, or Reaper would read the time in the unit of the project's ruler."""
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"


def reaper_markers(regions: Sequence[Region]) -> str:
    """The CSV of the Region/Marker Manager."""
    table = csv.writer(text := io.StringIO())
    table.writerow(["#", "Name", "Start", "End", "Length"])
    for number, region in enumerate(regions, 1):
        times = region.span.start, region.span.end, region.span.duration
        table.writerow([f"R{number}", region.one_line, *map(_clock, times)])
    return text.getvalue()
