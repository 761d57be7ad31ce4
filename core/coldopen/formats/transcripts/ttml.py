"""TTML, also called DFXP, as the W3C defines it and as Apple Podcasts writes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from coldopen.errors import BadInputError
from coldopen.formats.lenient_xml import parse_strictly, unescape
from coldopen.formats.transcripts.clocks import CLOCK, seconds
from coldopen.formats.transcripts.cues import OPEN, Cue, CueList, bounded
from coldopen.formats.transcripts.tokens import Mark, word_cues

_OFFSET = re.compile(r"([0-9]{1,18}(?:\.[0-9]{1,18})?)(h|m|s|ms|f|t|)")
_SUB_FRAMES = re.compile(r"^(\d+(?::\d\d){3})\.\d+$")
_CONTENT = ("{*}body", "{*}div", "{*}p", "{*}span")


def _attributes(element: etree._Element) -> dict[str, str]:
    """By local name, since each draft of the standard had namespaces of its own."""
    return {str(name).rpartition("}")[2]: str(value).strip() for name, value in element.items()}


def _is(element: etree._Element, *names: str) -> bool:
    return str(element.tag).rpartition("}")[2] in names


@dataclass(frozen=True, slots=True)
class _Interval:
    start: float
    end: float
    speaker: str | None
    stated: bool


class _Timeline:
    """Every element's interval. A time counts from the parent's start, unless `absolute`."""

    def __init__(self, root: etree._Element, absolute: bool) -> None:
        given = _attributes(root)
        multiplier, _, divisor = given.get("frameRateMultiplier", "1 1").partition(" ")
        frames = float(given.get("frameRate", 30)) * float(multiplier) / float(divisor)
        ticks = float(given.get("tickRate", frames if "frameRate" in given else 1))
        self._frames, self._absolute = frames, absolute
        self._units = {"h": 3600, "m": 60, "ms": 0.001, "f": 1 / frames, "t": 1 / ticks}
        if not all(0 < unit < OPEN for unit in self._units.values()):
            raise ValueError("a rate is not a positive number")
        agents = ((_attributes(a).get("id"), a.findtext("{*}name")) for a in root.iter("{*}agent"))
        self._names = dict(agents)
        self.intervals: dict[etree._Element, _Interval] = {}
        self.overruns = False
        self._place(root, _Interval(0, OPEN, None, False), 0)

    def _seconds(self, time: str) -> float:
        if offset := _OFFSET.fullmatch(time):
            return float(offset[1]) * self._units.get(offset[2], 1)
        if not re.fullmatch(CLOCK, time := _SUB_FRAMES.sub(r"\1", time)):
            raise ValueError(f"{time[:40]!r} is not a time")
        return seconds(time, self._frames)

    def _place(self, element: etree._Element, parent: _Interval, origin: float) -> float:
        given = _attributes(element)
        origin = 0 if self._absolute else origin
        start = (
            origin + self._seconds(given["begin"])
            if "begin" in given
            else max(origin, parent.start)
        )
        end = origin + self._seconds(given["end"]) if "end" in given else parent.end
        if "dur" in given:
            end = min(end, start + self._seconds(given["dur"]))
        self.overruns |= start >= parent.end > parent.start > 0
        speaker = self._names.get(given.get("agent", "")) or given.get("agent") or parent.speaker
        stated = not given.keys().isdisjoint(("begin", "end", "dur"))
        own = self.intervals[element] = _Interval(round(start, 3), round(end, 3), speaker, stated)
        for child in element.iterchildren(*_CONTENT):
            child_end = self._place(child, own, start)
            if given.get("timeContainer") == "seq" and child_end != OPEN:
                start = child_end
        return end


def read_ttml(text: str) -> CueList:
    try:
        root = parse_strictly(text)
        # Apple counts every time from the start of the episode.
        timeline = _Timeline(root, absolute="apple.com" in text[:2000])
        if timeline.overruns:
            timeline = _Timeline(root, absolute=True)
    except (etree.XMLSyntaxError, ValueError, ZeroDivisionError) as error:
        raise BadInputError(f"This TTML transcript cannot be read: {error}.") from error
    intervals = timeline.intervals
    cues = bounded(cue for p in intervals if _is(p, "p") for cue in _paragraph(p, intervals))
    timed = any(own.stated for element, own in intervals.items() if not _is(element, "body"))
    return CueList(cues, _attributes(root).get("lang"), timed=timed)


def _texts(element: etree._Element) -> Iterator[tuple[str, etree._Element]]:
    """Each run of text, and the element that it stands in."""
    yield " " * (_attributes(element).get("unit") == "word") + (element.text or ""), element
    for child in element:
        if _is(child, "span") and _attributes(child).get("ruby") != "text":
            yield from _texts(child)
        elif isinstance(child, etree._Entity):
            yield unescape(child.text or ""), element
        yield "\0" * _is(child, "br") + (child.tail or ""), element


def _paragraph(p: etree._Element, intervals: dict[etree._Element, _Interval]) -> list[Cue]:
    runs = [(re.sub(r"\s+", " ", t).replace("\0", "\n"), e) for t, e in _texts(p) if t]
    # Timed spans with no space anywhere between them can only be words.
    timed = any(intervals[element].stated for _, element in runs if element is not p)
    space = " " * (timed and not any(" " in run for run, _ in runs))
    own, marks, position = intervals[p], [], 0
    for run, element in runs:
        span = intervals[element]
        if run.strip() and (span.start, span.end) != (own.start, own.end):
            first, stop = position + len(run) - len(run.lstrip()), position + len(run.rstrip())
            marks.append(Mark(first, stop, span.start, span.end, span.speaker))
        position += len(run) + len(space)
    voices = (intervals[element].speaker for run, element in runs if run.strip())
    speaker = None if marks and marks[0].first < 2 else next(voices, None)
    return word_cues(Cue(space.join(run for run, _ in runs), own.start, own.end, speaker), marks)
