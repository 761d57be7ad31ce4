"""What following a feed would take, without queueing anything."""

from dataclasses import dataclass
from statistics import median

from coldopen.formats.rss_reader import Item
from coldopen.service.db import imports, stats
from coldopen.service.db.database import Database
from coldopen.service.feeds.fetching import Fetcher, spellings
from coldopen.service.feeds.polling import followed_at
from coldopen.service.parsing import Parse, parse_here
from coldopen.settings import Settings

# What is assumed where nothing better is known.
BYTES_A_SECOND = 16_000  # 128 kbit/s.
EPISODE_SECONDS = 2700
TIMES_REAL_TIME = 30
SMALLEST_EPISODE_BYTES = 100_000  # Feeds fill in lengths such as 1.
ENOUGH_AUDIO_SECONDS = 1800  # A few short files are mostly overhead, and tell little.


@dataclass(frozen=True, slots=True)
class Forecast:
    id: str | None  # The show's, if it is followed already.
    title: str
    episodes: int
    hours: float
    new_episodes: int
    new_hours: float
    estimated_seconds: int
    estimate_basis: str
    warnings: tuple[str, ...]


def _length(item: Item) -> float | None:
    if item.size and item.size >= SMALLEST_EPISODE_BYTES:
        return item.seconds or item.size / BYTES_A_SECOND
    return item.seconds


def _pace(database: Database, settings: Settings) -> tuple[float, str]:
    """Seconds of audio that the service gets through in a second, and how that is known."""
    now = stats.snapshot(database, settings.lease_seconds)
    audio, work = (sum(now.counters[name].values()) for name in ("audio_seconds", "stage_seconds"))
    measured = audio >= ENOUGH_AUDIO_SECONDS and work > 0
    speed, workers = audio / work if measured else TIMES_REAL_TIME, len(now.workers) or 1
    how = "as measured here so far" if measured else "which is assumed until more has been done"
    who = "one worker" if workers == 1 else f"{workers} workers"
    return speed * workers, (
        f"For {who} with nothing else to do, at {speed:.0f} times real time, {how}."
    )


def forecast(
    database: Database,
    settings: Settings,
    client: str,
    url: str,
    newest: int | None = None,
    parse: Parse = parse_here,
) -> Forecast:
    found = Fetcher(settings.allow_hosts, parse).discover(url)
    feed, show = found.feed, followed_at(database, client, found.url, spellings(url)[0])
    new = imports.coming(database, client, show.feed_url if show else found.url, feed, newest)
    usual = median([*filter(None, map(_length, feed.items))] or [EPISODE_SECONDS])
    whole, coming = (sum(_length(item) or usual for item in items) for items in (feed.items, new))
    warnings = list(feed.warnings)
    if unstated := sum(item.seconds is None for item in feed.items):
        warnings.append(f"Episodes that state no duration, which is guessed: {unstated}.")
    pace, basis = _pace(database, settings)
    return Forecast(
        id=show.id if show else None,
        title=feed.title,
        episodes=len(feed.items),
        hours=round(whole / 3600, 2),
        new_episodes=len(new),
        new_hours=round(coming / 3600, 2),
        estimated_seconds=round(coming / pace),
        estimate_basis=basis,
        warnings=tuple(warnings),
    )
