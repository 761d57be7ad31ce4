"""Brings a feed's items on record, each once."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from coldopen.formats.rss_reader import Feed, Item
from coldopen.service.db import fair_queue, shows
from coldopen.service.db.database import Database, Now, upsert
from coldopen.service.db.episodes import INSERT_JOB, new_job
from coldopen.service.db.feed_keys import keyed
from coldopen.service.db.rows import Episode, Priority, Show, Status, new_id, new_token
from coldopen.service.db.searching import search_text
from coldopen.service.db.standings import LEFT_OUT
from coldopen.service.db.tables import episodes, jobs, show_of, takedowns
from coldopen.service.db.tables import shows as shows_table

# More new items than this at once, or old ones, are an archive that the feed has opened.
FRESH_AT_ONCE = 10
FRESH_SECONDS = 14 * 86400
_BESIDE_AUDIO = "artwork_url", "transcript_url"
_FOLLOWED = "title", "description", "url", "size", "duration", "explicit", *_BESIDE_AUDIO


@dataclass(frozen=True, slots=True)
class FeedSnapshot:
    url: str  # Where the feed is now.
    feed: Feed
    conditions: dict[str, str]
    problem: str | None = None  # Why a part of it was not read.


def _known(transaction: sa.Connection, show_id: str | None) -> dict[str, Any]:
    names = "id", "feed_key", "digest", "published_at", "retitled", *_FOLLOWED
    query = sa.select(*episodes.c[names])
    rows = transaction.execute(query.where(episodes.c.show_id == show_id)) if show_id else ()
    return {row.feed_key: row for row in rows}


def _keyed(
    transaction: sa.Connection, origin: str, known: dict[str, Any], feed: Feed
) -> tuple[dict[str, Item], dict[str, Item]]:
    """All the items by their keys, and those that are new.

    `known` is read first, so an episode that is deleted meanwhile is in one or the other.
    """
    down = sa.select(takedowns.c.feed_key).where(takedowns.c.origin == origin)
    seen = known.keys() | set(transaction.execute(down).scalars())
    listed = keyed(feed.items, known, seen)
    return listed, {key: item for key, item in listed.items() if key not in seen}


def unknown(database: Database, client: str, url: str, feed: Feed) -> list[Item]:
    """The items that an import would add."""
    show = shows.find_by_url(database, client, url)
    origin = show.origin if show else shows.address_of(client, url)
    with database.begin() as transaction:
        known = _known(transaction, show.id if show else None)
        return [*_keyed(transaction, origin, known, feed)[1].values()]


def coming(database: Database, client: str, url: str, feed: Feed, newest: int | None) -> list[Item]:
    """The items that a request to follow the feed would queue."""
    if not (show := shows.find_by_url(database, client, url)):
        return unknown(database, client, url, feed)[:newest]
    with database.begin() as transaction:
        known = _known(transaction, show.id)
        listed, new = _keyed(transaction, show.origin, known, feed)
        if newest is None:
            return [*new.values()][: _wanted(transaction, show, new)]
        keys = sa.select(episodes.c.feed_key).join_from(jobs, episodes)
        waiting = set(transaction.scalars(keys.where(shows.jobs_of(show), shows.FOR_WIDENING)))
    latest = [key for key in listed if key in new or key in known][:newest]
    return [listed[key] for key in latest if key in new or key in waiting]


def _facts(reading: FeedSnapshot) -> dict[str, Any]:
    feed = reading.feed
    title = feed.title or "Untitled show"
    return {
        "title": title,
        "search": search_text(title, feed.author),
        "feed_language": feed.language,
        "artwork_url": feed.artwork_url,
        "link": feed.link,
        "author": feed.author,
        "category": next(iter(feed.categories), None),
        "explicit": feed.explicit,
        "conditions": reading.conditions,
        "polled_at": Now(),
        "poll_error": reading.problem,
    }


def follow(
    database: Database,
    client: str,
    given: str,
    reading: FeedSnapshot,
    choices: dict[str, Any],
    newest: int | None,
    first_poll_in: float,
) -> tuple[Show, int] | None:
    """A new show, with all its items as back-fill, and their number. None if it is not new.

    `given` is the address that led to the feed, under which it may have been followed before.
    """
    address = shows.address_of(client, reading.url)
    values = {
        "id": new_id(),
        "client": client,
        "created_at": time.time(),
        "token": new_token(),
        "feed_url": reading.url,
        "address": address,
        "origin": address,
        "poll_due_at": Now() + first_poll_in,
    }
    with database.begin() as transaction:
        insert = upsert(transaction, shows_table).values(values | choices | _facts(reading))
        row = transaction.execute(insert.on_conflict_do_nothing().returning(shows_table)).first()
        if row is None:
            return None
        show = show_of(row)
        shows.carry_takedowns(transaction, shows.address_of(client, given), address)
        fair_queue.enrol(transaction, client)
        _, items = _keyed(transaction, show.origin, {}, reading.feed)
        _add(transaction, show, items, fresh=(), newest=newest)
        return show, len(items)


def update(
    database: Database, show: Show, reading: FeedSnapshot, newest: int | None = None
) -> tuple[Show, int]:
    """Adds what is new, and follows changes in what the feed says of the others.

    With `newest`, it queues nothing: `shows.widen` then chooses among old and new alike.
    """
    with database.begin() as transaction:
        before = shows.write(transaction, show.id)
        if before.address != show.address:  # It was given another feed while this one was read.
            return before, 0
        show = shows.write(transaction, show.id, **_facts(reading))
        known = _known(transaction, show.id)
        listed, items = _keyed(transaction, show.origin, known, reading.feed)
        latest = max((row.published_at or 0 for row in known.values()), default=0)
        since = min(latest, time.time() - FRESH_SECONDS)
        fresh = [key for key, item in items.items() if (item.published_at or since) >= since]
        wanted = _wanted(transaction, show, items) if newest is None else 0
        _add(transaction, show, items, fresh[:FRESH_AT_ONCE][:newest], wanted)
        if changes := [*_changes(show, known, listed, show.title != before.title)]:
            change = episodes.update().where(episodes.c.id == sa.bindparam("which"))
            transaction.execute(change, changes)
        return show, len(items)


def _wanted(transaction: sa.Connection, show: Show, items: dict[str, Item]) -> int:
    """How many of the new items to queue: not those as old as one that `newest` has left out."""
    dates = sa.select(sa.func.max(episodes.c.published_at)).join_from(jobs, episodes)
    edge = items and transaction.scalar(dates.where(shows.jobs_of(show), LEFT_OUT))
    return sum(not (edge and i.published_at and i.published_at <= edge) for i in items.values())


def _changes(
    show: Show, known: dict[str, Any], listed: dict[str, Item], renamed: bool
) -> Iterator[dict[str, Any]]:
    for key, row in known.items():
        before = now = {name: getattr(row, name) for name in _FOLLOWED}
        if item := listed.get(key):  # One that has left the feed is still renamed.
            now = before | {
                "title": row.title if row.retitled else item.title,
                "description": item.description,
                "url": item.url,
                "size": item.size,
                "duration": row.duration if row.digest else item.seconds,  # It may be measured.
                "explicit": item.explicit,
            }
            if not row.digest:  # Their addresses may expire too. They are fetched with the audio.
                now |= _beside_audio(show, item)
        if renamed or now != before:
            yield {"which": row.id, **now, **_names(show, now["title"])}


def _beside_audio(show: Show, item: Item) -> dict[str, Any]:
    addresses = item.artwork_url or show.artwork_url, item.transcript_url
    return dict(zip(_BESIDE_AUDIO, addresses, strict=True))


def _names(show: Show, title: str | None) -> dict[str, Any]:
    return {"title": title, "search": search_text(title, show.title)}


def _add(
    transaction: sa.Connection,
    show: Show,
    items: dict[str, Item],
    fresh: Sequence[str],
    newest: int | None,
) -> None:
    if not items:
        return
    # Lists start with the highest id and the queue with the lowest; both want the newest first.
    ids, job_ids = (sorted((new_id() for _ in items), reverse=down) for down in (True, False))
    added = [
        Episode(
            id=id,
            client=show.client,
            created_at=time.time(),
            description=item.description,
            language=show.language,
            url=item.url,
            webhook_url=show.webhook_url,
            show_id=show.id,
            guid=item.guid,
            feed_key=key,
            published_at=item.published_at,
            duration=item.seconds,
            size=item.size,
            explicit=item.explicit,
            **_names(show, item.title),
            **_beside_audio(show, item),
        )
        for id, (key, item) in zip(ids, items.items(), strict=True)
    ]
    rows = []
    for place, (id, episode) in enumerate(zip(job_ids, added, strict=True)):
        priority = Priority.NORMAL if episode.feed_key in fresh else Priority.BACKLOG
        left_out = newest is not None and place >= newest
        state = {"status": Status.CANCELLED if left_out else Status.QUEUED}
        job = new_job(episode, show.options(episode), priority, main=True)
        rows.append(job | state | {"id": id})
    transaction.execute(episodes.insert(), [*map(asdict, added)])
    transaction.execute(INSERT_JOB, rows)
    shows.settle(transaction, show)
