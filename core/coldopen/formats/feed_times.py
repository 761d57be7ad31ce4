"""The dates and durations of a feed's items."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import accumulate, pairwise

from dateutil import parser

from coldopen.limits import MAX_EPISODE_SECONDS

MAX_DATE_CHARACTERS = 64
SPEECH_BYTES_A_SECOND = (1000, 50_000)  # 8 to 400 kbit/s.

# PHP's and Java's date functions name months in the server's language. These are the beginnings
# of their names in English, German, Dutch, French, Spanish, Italian, Portuguese and Scandinavian.
_MONTHS = {
    "Jan": "jan|jän|ene|gen",
    "Feb": "feb|fév|fev",
    "Mar": "mar|mär|mrz|mrt|maa",
    "Apr": "apr|avr|abr",
    "May": "may|mai|mei|mag|maj",
    "Jun": "jun|juin|giu",
    "Jul": "jul|juil|lug",
    "Aug": "aug|aoû|aou|ago",
    "Sep": "sep|set",
    "Oct": "oct|okt|ott|out",
    "Nov": "nov",
    "Dec": "dec|dez|déc|dic|des",
}
_MONTH = re.compile(
    rf"\b(?:{'|'.join(f'(?P<{name}>{forms})' for name, forms in _MONTHS.items())})[^\W\d]*\.?",
    re.IGNORECASE,
)
_WEEKDAY_OR_FILLER = re.compile(
    r"^[^\d\s]+,|^[^\d\s]+(?= \d\d?\.? [^\W\d]{2})|\b(?:de|à|um|Uhr)\b|\(.*"
)
_DAY_FIRST = re.compile(r"\b\d\d?\.\d\d?\.\d{4}")
_DURATION = re.compile(r"(?:\d{1,3}:){0,2}\d{1,9}(?:\.\d{1,20})?", re.ASCII)
_ZONE_HOURS = {"CET": 1, "CEST": 2, "BST": 1, "EST": -5, "EDT": -4, "PST": -8, "PDT": -7}


def read_date(text: str) -> float | None:
    """Seconds since 1970. None for what is no date, or may be either of two, like 01/02/2024."""
    text = " ".join(text[:MAX_DATE_CHARACTERS].split())
    if " 24:00" in text or "T24:00" in text:
        midnight = read_date(re.sub("([ T])24:00", r"\g<1>00:00", text))
        return midnight and midnight + 86400
    for parse in (parsedate_to_datetime, datetime.fromisoformat, _loose_date) if text else ():
        with suppress(ValueError, ArithmeticError):
            date = parse(text)
            if 1970 < date.year < 3000:
                return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    return None


def _loose_date(text: str) -> datetime:
    if len(text) == 10 and text.isdecimal():
        return datetime.fromtimestamp(int(text), UTC)
    text = _MONTH.sub(lambda month: month.lastgroup or "", _WEEKDAY_OR_FILLER.sub("", text))
    # Whatever is missing or ambiguous comes out differently in the two readings.
    first, second = (
        parser.parse(text, default=datetime(n, n, n), dayfirst=day_first, tzinfos=_zone)
        for n, day_first in (
            (1, bool(_DAY_FIRST.search(text))),
            (3, not re.match(r"\s*\d{4}", text)),
        )
    )
    if first != second:
        raise ValueError(text)
    return first


def _zone(name: str | None, offset: int | None) -> int:
    return _ZONE_HOURS.get(name or "", 0) * 3600 if offset is None else offset


def newest_first(dates: Sequence[float | None]) -> list[int]:
    """The items' places. One with no date stays beside the item that it is listed next to."""
    steps = [later - earlier for earlier, later in pairwise(filter(None, dates))]
    places = list(range(len(dates)))
    if sum(step > 0 for step in steps) > sum(step < 0 for step in steps):
        places.reverse()
    filled = accumulate((dates[n] for n in places), lambda a, b: b or a, initial=math.inf)
    by_place = dict(zip(places, [*filled][1:], strict=True))
    return sorted(places, key=lambda place: -(by_place[place] or 0))


def read_duration(text: str, size: int | None) -> float | None:
    """Seconds. `size`, the file's bytes, tells where a bare number is milliseconds."""
    if not _DURATION.fullmatch(text):
        return None
    stated = sum(float(part) * 60.0**n for n, part in enumerate(reversed(text.split(":"))))
    least, most = SPEECH_BYTES_A_SECOND
    if not stated or (size or 0) >= least * stated:
        return stated or None
    too_long = stated > MAX_EPISODE_SECONDS
    if ":" in text:
        return None if too_long else stated
    fits = stated >= 10_000 and 4 * least <= (size or 0) / (stated / 1000) <= most
    return stated / 1000 if too_long or fits else stated
