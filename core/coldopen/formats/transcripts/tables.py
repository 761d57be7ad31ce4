"""A row for each cue: Whisper's TSV, Audacity's labels, and CSV with the same columns."""

import csv
import io
import re
from collections.abc import Iterator

from coldopen.errors import BadInputError
from coldopen.formats.transcripts.clocks import CLOCK, frame_rate, seconds
from coldopen.formats.transcripts.cues import OPEN, Cue, CueList, bounded

MAX_SECONDS_A_WORD = 50  # Numbers that make the speech slower than this are milliseconds.
CHARACTERS_A_WORD = 5.5

_COLUMNS = {
    "start": "start|starttime|begin|from",
    "end": "end|endtime|stop|to",
    "text": "text|body|transcript|word|dialog|dialogue|caption|subtitle|utterance",
    "speaker": "speaker|speakername",
}
_NUMBER = r"[0-9]{1,9}(?:[.,][0-9]{1,20})?"
_LABEL_ROW = re.compile(rf'\s*"?{_NUMBER}"?\t"?{_NUMBER}"?(?:\t|$)', re.MULTILINE)
_TIME = re.compile(rf"{_NUMBER}|{CLOCK}|\d\d(?:;\d\d){{3}}", re.ASCII)
_WHOLE = re.compile(r"\d{1,9}|\d{1,3}(?:[,. ]\d{3}){1,2}", re.ASCII)
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')

_Row = tuple[int, str, str, str, str]  # The line's number, and the cells for `_COLUMNS`.


def read_table(text: str) -> CueList | None:
    """None if the text is no such table."""
    if _LABEL_ROW.match(text):
        return _cue_list(bounded(_rows(text, "\t", 0, {"start": 0, "end": 1, "text": 2})), text)
    for number, line in enumerate(text[:2000].split("\n")[:10], 1):
        for delimiter in "\t,;":
            names = [re.sub(r"[\W_]", "", cell.lower()) for cell in line.split(delimiter)]
            places = {
                column: place
                for column, spellings in _COLUMNS.items()
                for place, name in enumerate(names)
                if re.fullmatch(spellings, name)
            }
            if places.keys() >= {"start", "text"}:
                return _cue_list(bounded(_rows(text, delimiter, number, places)), text)
    return None


def _rows(text: str, delimiter: str, header: int, places: dict[str, int]) -> Iterator[_Row]:
    # Whisper and Audacity quote nothing, so their text may open a quotation that never closes.
    quote = None if delimiter == "\t" else '"'
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, quotechar=quote)
    width = max(places.values()) + 1
    try:
        for cells in rows:
            if rows.line_num == header:
                width = len(cells)
            # Audacity puts a label's frequencies on a row of their own.
            if rows.line_num <= header or not "".join(cells).strip() or cells[0].strip('"') == "\\":
                continue
            if places["text"] == width - 1:
                cells[width - 1 :] = [delimiter.join(cells[width - 1 :]).rstrip(delimiter)]
            by_place = dict(enumerate(cells))
            start, end, body, speaker = (by_place.get(places.get(c, -1), "") for c in _COLUMNS)
            if delimiter == "\t" and (quoted := _QUOTED.fullmatch(body)):  # By a spreadsheet.
                body = quoted[1].replace('""', '"')
            yield rows.line_num, start.strip(' "'), end.strip(' "'), body, speaker.strip(' "')
    except csv.Error as error:
        raise BadInputError(f"Line {rows.line_num} of the transcript is no row: {error}.") from None


def _cue_list(rows: list[_Row], text: str) -> CueList:
    whole = all(_WHOLE.fullmatch(time) for row in rows for time in row[1:3] if time)
    rate = frame_rate(text)

    def number(line: int, time: str) -> float:
        if whole and time:
            return int(re.sub(r"\D", "", time))
        if not _TIME.fullmatch(time):
            raise BadInputError(f"{time[:40]!r} on line {line} of the transcript is not a time.")
        return seconds(time, rate)

    times = [(number(n, start), number(n, end) if end else OPEN) for n, start, end, *_ in rows]
    last = max((start if end == OPEN else end for start, end in times), default=0)
    words = sum(len(row[3]) for row in rows) / CHARACTERS_A_WORD
    # Audacity's labels may be few and far between, but always have decimals.
    may_be_milliseconds = whole or not (
        _LABEL_ROW.match(text) or ":" in "".join(r[1] for r in rows)
    )
    unit = 1000 if may_be_milliseconds and last > MAX_SECONDS_A_WORD * words else 1
    points = all(start == end for start, end in times)  # Audacity's point labels.
    return CueList(
        [
            Cue(row[3], start / unit, OPEN if points else end / unit, row[4] or None)
            for row, (start, end) in zip(rows, times, strict=True)
        ]
    )
