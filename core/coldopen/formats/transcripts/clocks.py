"""Times as transcripts write them."""

import re
from dataclasses import replace

from coldopen.formats.transcripts.cues import OPEN, CueList

CLOCK = r"[0-9]{1,3}(?::[0-9]{1,2}){1,2}(?:[:;][0-9]{2,3}|[.,][0-9]{1,9})?"
FRAME_RATES = (24, 25, 30, 50, 60, 100)
TIMELINE_STARTS = (3600, 36000)  # Where video editors and broadcasters put the first frame.
LONGEST_INTRO_SECONDS = 600
TIME_OF_DAY = "The transcript gives times of day, so they were counted from its first line."

_FRAMES = re.compile(r"[:;][0-9]{2}[:;][0-9]{2}[:;]([0-9]{2})(?![0-9])")


def frame_rate(text: str) -> int:
    """No file states it, and the lowest that fits puts no time out by a second."""
    last = max((int(found[1]) for found in _FRAMES.finditer(text)), default=0)
    return next(rate for rate in FRAME_RATES if last < rate)


def seconds(time: str, rate: float) -> float:
    """Of `[[H:]M:]S[.fraction]`, or of `H:M:S:frames` at `rate` frames a second."""
    # Some tools put a colon before the milliseconds too.
    parts = re.split("[:;]", re.sub(r",|[:;](?=\d{3}$)", ".", time))
    frames = float(parts.pop()) if len(parts) == 4 else 0
    whole = sum(float(part) * 60.0**place for place, part in enumerate(reversed(parts)))
    return round(whole + frames / rate, 3)


def _shifted(found: CueList, origin: float, warning: str) -> CueList:
    cues = [
        replace(cue, start=round(cue.start - origin, 3), end=round(cue.end - origin, 3))
        for cue in found.cues
    ]
    return replace(found, cues=cues, warnings=(*found.warnings, warning))


def from_zero(found: CueList) -> CueList:
    """Video editors start at a whole hour, and a meeting's captions give the time of day."""
    first = min((cue.start for cue in found.cues), default=0)
    are_whole = all(cue.start % 1 == 0 for cue in found.cues)
    are_open = any(cue.end == OPEN for cue in found.cues)
    for origin in TIMELINE_STARTS:
        if origin <= first < origin + LONGEST_INTRO_SECONDS and not (are_whole and are_open):
            clock = f"{origin // 3600:02}:00:00"
            warning = f"The transcript's times were counted from {clock}, as in a video editor."
            return _shifted(found, origin, warning)
    return _shifted(found, first, TIME_OF_DAY) if first >= 3600 and are_whole else found
