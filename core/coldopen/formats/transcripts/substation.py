"""ASS and SSA, which Aegisub saves."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from coldopen.errors import BadInputError
from coldopen.formats.transcripts.clocks import CLOCK, seconds
from coldopen.formats.transcripts.cues import Cue, CueList, bounded, line_number

SECTION = re.compile(r"^\[(?:Script Info|Events|V4\+? Styles)\]$", re.MULTILINE | re.IGNORECASE)

_EVENT = re.compile(r"^ *+(Format|Dialogue): *+(.*)", re.MULTILINE)
_USUAL_FIELDS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"
_OVERRIDE_OR_DRAWING = re.compile(r"\{(?=[^{}]*\\p[1-9])[^{}]*+\}[^{]*+|\{[^{}]*+\}")


def read_substation(text: str) -> CueList:
    """A line is repeated on several layers for an outline, and for each word that it lights up."""
    cues = []
    for spoken, group in groupby(bounded(_cues(text)), key=lambda cue: _spoken(cue.text)):
        run = [*group]
        if len({cue.text for cue in run}) > 1:
            run = [replace(run[0], end=run[-1].end)]
        cues += [replace(cue, text=spoken) for cue in run]
    return CueList([*dict.fromkeys(cues)])


def _spoken(markup: str) -> str:
    return re.sub(r"\\[Nn]", "\n", _OVERRIDE_OR_DRAWING.sub("", markup)).replace("\\h", " ")


def _cues(text: str) -> Iterator[Cue]:
    fields = _USUAL_FIELDS.split(",")
    for line in _EVENT.finditer(text):
        if line[1] == "Format":
            named = line[2][:500].lower().replace(" ", "").split(",")
            fields = named if "text" in named else fields  # Styles have a format too.
            continue
        event = dict(zip(fields, line[2].split(",", len(fields) - 1), strict=False))
        times = [event.get(name, "").strip() for name in ("start", "end")]
        if "text" not in event or not all(re.fullmatch(CLOCK, time) for time in times):
            number = line_number(text, line.start())
            raise BadInputError(f"The ASS dialogue on line {number} lacks its times or its text.")
        start, end = (seconds(time, 100) for time in times)
        speaker = event.get("name") or event.get("actor")
        yield Cue(event["text"], start, end, speaker or None)
