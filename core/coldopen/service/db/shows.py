"""Finding, steering and removing shows."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from coldopen.errors import ConflictError
from coldopen.service.db import due, fair_queue, pending_deletes, queue, retries, screening
from coldopen.service.db.database import Database, Now, upsert
from coldopen.service.db.episodes import INSERT_JOB, new_job, supersede_remakes
from coldopen.service.db.rows import UNFINISHED, Job, Priority, Show, Status
from coldopen.service.db.searching import matching
from coldopen.service.db.standings import LEFT_OUT
from coldopen.service.db.tables import episode_of, episodes, jobs, show_of, shows, takedowns
from coldopen.service.episode_files import episode_folder

_CANCELLED_WITH_BACKFILL = (jobs.c.status == Status.CANCELLED) & (jobs.c.held == sa.true())
FOR_WIDENING = LEFT_OUT | _CANCELLED_WITH_BACKFILL
NEIGHBOURS_EACH_WAY = 6  # Sponsors change within months, so only nearby episodes are compared.


def address_of(client: str, feed_url: str) -> str:
    """The scheme, the host's case and a last slash make no other feed."""
    host, path = re.split(r"(?=[/?]|$)", feed_url.partition("://")[2], maxsplit=1)
    return hashlib.sha256(f"{host.lower()}{path.rstrip('/')} {client}".encode()).hexdigest()


def jobs_of(show: Show) -> sa.ColumnElement[bool]:
    return (jobs.c.show_id == show.id) & (jobs.c.client == show.client)


def _matching(database: Database, *which: sa.ColumnElement[bool], limit: int = 1) -> list[Show]:
    query = shows.select().where(*which).order_by(shows.c.id.desc()).limit(limit)
    with database.begin() as transaction:
        return [show_of(row) for row in transaction.execute(query)]


def find(database: Database, client: str, show_id: str | None) -> Show | None:
    found = show_id and _matching(database, shows.c.id == show_id, shows.c.client == client)
    return found[0] if found else None


def find_by_url(database: Database, client: str, feed_url: str) -> Show | None:
    return next(iter(_matching(database, shows.c.address == address_of(client, feed_url))), None)


def page(
    database: Database, client: str, words: str | None, limit: int, before: str | None
) -> list[Show]:
    which = [*matching(shows.c.search, words), *([shows.c.id < before] if before else [])]
    return _matching(database, shows.c.client == client, *which, limit=limit)


def ids(client: str, words: str | None) -> sa.Select[str]:
    return sa.select(shows.c.id).where(shows.c.client == client, *matching(shows.c.search, words))


def using_sound(database: Database, client: str, sound_id: str) -> Show | None:
    uses = sa.literal(sound_id).in_([shows.c.intro, shows.c.bed, shows.c.outro])
    return next(iter(_matching(database, shows.c.client == client, uses)), None)


def back_filling(database: Database, client: str, limit: int) -> list[Show]:
    own = (jobs.c.show_id == shows.c.id, jobs.c.client == shows.c.client)
    busy = sa.exists().where(*own, jobs.c.status.in_(UNFINISHED), fair_queue.BACKLOG)
    return _matching(database, shows.c.client == client, ~shows.c.opted_out, busy, limit=limit)


def has_work(database: Database, show: Show) -> bool:
    busy = sa.exists().where(jobs_of(show), jobs.c.status.in_(UNFINISHED), ~jobs.c.held)
    with database.begin() as transaction:
        return transaction.execute(sa.select(busy)).scalar_one()


def doubt_durations(database: Database, show: Show) -> None:
    """Where a duration is all that the feed states, a far shorter download is taken for review."""
    unsized = episodes.c.show_id == show.id, episodes.c.size.is_(None)
    with database.begin() as transaction:
        transaction.execute(episodes.update().where(*unsized).values(any_length=True))


def write(transaction: sa.Connection, show_id: str, **values: Any) -> Show:
    """This also locks the show, so that changes to its jobs happen one after the other."""
    change = shows.update().where(shows.c.id == show_id).values({"id": shows.c.id} | values)
    if not (row := transaction.execute(change.returning(shows)).first()):
        raise ConflictError("The show has been deleted.")
    return show_of(row)


def settle(transaction: sa.Connection, show: Show) -> None:
    """Holds or frees the show's jobs, as its settings say, and gives them their turns."""
    unfinished = jobs.update().where(jobs_of(show), jobs.c.status.in_(UNFINISHED))
    transaction.execute(
        unfinished.where(jobs.c.held != fair_queue.HELD).values(held=fair_queue.HELD)
    )
    fair_queue.line_up(transaction, show.client, show.id)


def change(database: Database, show: Show, **values: Any) -> Show:
    if values.get("feed_url", show.feed_url) != show.feed_url:
        address = address_of(show.client, values["feed_url"])
        values |= {"address": address, "conditions": {}, "poll_due_at": Now()}
    try:
        with database.begin() as transaction:
            before = write(transaction, show.id)
            changed = write(transaction, show.id, **values)
            if values.keys() & {"paused", "opted_out"}:
                settle(transaction, changed)
            if changed.webhook_url != before.webhook_url:
                own = episodes.update().where(episodes.c.show_id == show.id)
                transaction.execute(own.values(webhook_url=changed.webhook_url))
    except IntegrityError:
        raise ConflictError("You already follow that feed, as another show.") from None
    if "blocked_phrases" in values:
        screening.screen(database, changed, {*changed.blocked_phrases} - {*before.blocked_phrases})
    return changed


def cancel(database: Database, show: Show) -> Show:
    with database.begin() as transaction:
        show = write(transaction, show.id, paused=False)
        queue.cancel_backlog(transaction, jobs_of(show))
        return show


def resume(database: Database, show: Show) -> Show:
    """An episode that was cancelled by itself, or left out, stays so."""
    with database.begin() as transaction:
        show = write(transaction, show.id, paused=False)
        retries.revive(transaction, jobs_of(show), _CANCELLED_WITH_BACKFILL)
        settle(transaction, show)
        return show


def widen(database: Database, show: Show, newest: int) -> None:
    """Takes up those of the newest episodes that a back-fill has left out."""
    own = sa.select(episodes.c.id).where(episodes.c.show_id == show.id)
    # Ids follow the feed's order, so an undated episode counts as the newest one below it.
    date = episodes.c.published_at
    placed = sa.func.coalesce(date, sa.func.max(date).over(order_by=episodes.c.id))
    latest = own.order_by(placed.desc().nulls_last(), episodes.c.id.desc())
    with database.begin() as transaction:
        show = write(transaction, show.id)
        wanted = jobs.c.episode_id.in_(latest.limit(newest))
        retries.revive(transaction, jobs_of(show), wanted, FOR_WIDENING)
        settle(transaction, show)


def remake(database: Database, show: Show, only_blocked: bool = False) -> int:
    """Queues a new trailer for each finished episode that still has its audio."""
    screening.screen(database, show)
    remakes = jobs_of(show) & jobs.c.remake
    done = sa.select(jobs.c.episode_id).where(
        jobs_of(show),
        jobs.c.status == Status.DONE,
        jobs.c.main == sa.true(),
        jobs.c.blocked if only_blocked else sa.true(),
    )
    # Moving this time on is what stops a sweep that has already chosen the episode.
    finished = (
        episodes.update()
        .where(episodes.c.id.in_(done), episodes.c.source_used_at.is_not(None))
        .values(source_used_at=Now())
        .returning(episodes)
    )
    with database.begin() as transaction:
        show = write(transaction, show.id)
        # Cancelled ones are taken up, or resuming the back-fill would make them a second time.
        resumed = retries.revive(transaction, remakes, _CANCELLED_WITH_BACKFILL)
        coming = sa.select(jobs.c.episode_id).where(remakes, jobs.c.status.in_(UNFINISHED))
        under_way = set(transaction.execute(coming).scalars())
        rows = [
            new_job(episode, show.options(episode), Priority.BACKLOG, main=False)
            for episode in map(episode_of, transaction.execute(finished))
            if episode.id not in under_way
        ]
        if rows:
            transaction.execute(INSERT_JOB.values(remake=True), rows)
        supersede_remakes(transaction, jobs_of(show))
        settle(transaction, show)
        return resumed + len(rows)


def carry_takedowns(transaction: sa.Connection, origin: str, address: str) -> None:
    down = sa.select(sa.literal(address), takedowns.c.feed_key).where(takedowns.c.origin == origin)
    carry = upsert(transaction, takedowns).from_select(takedowns.c.keys(), down)
    transaction.execute(carry.on_conflict_do_nothing())


def forget_takedowns(database: Database, origins: Sequence[str]) -> None:
    """The next import brings deleted episodes back."""
    with database.begin() as transaction:
        transaction.execute(takedowns.delete().where(takedowns.c.origin.in_(origins)))


def delete(database: Database, show: Show) -> None:
    with database.begin() as transaction:
        show = write(transaction, show.id)
        # If the feed has moved, it will be followed again under its present address.
        carry_takedowns(transaction, show.origin, show.address)
        begun = (jobs.c.attempt > 0) | jobs.c.download_seconds.is_not(None)
        removal = jobs.delete().where(jobs_of(show)).returning(jobs.c.episode_id, begun)
        started = {
            episode_id for episode_id, has_files in transaction.execute(removal) if has_files
        }
        transaction.execute(episodes.delete().where(episodes.c.show_id == show.id))
        transaction.execute(shows.delete().where(shows.c.id == show.id))
        pending_deletes.add_all(transaction, map(episode_folder, started))


def neighbours(database: Database, job: Job) -> list[str]:
    """The ids of the finished episodes that the job's show published around the same time."""
    id = jobs.c.episode_id
    finished = (
        sa.select(id)
        .where(jobs.c.show_id == job.show_id, jobs.c.client == job.client)
        .where(jobs.c.status == Status.DONE, jobs.c.main == sa.true())
        .limit(NEIGHBOURS_EACH_WAY)
    )
    earlier = finished.where(id < job.episode_id).order_by(id.desc())
    later = finished.where(id > job.episode_id).order_by(id)
    with database.begin() as transaction:
        return [*transaction.execute(earlier).scalars(), *transaction.execute(later).scalars()]


def due_clients(database: Database) -> list[str]:
    return due.clients(database, shows.c.poll_due_at, ~shows.c.opted_out)


def take_due(database: Database, client: str, interval: float, but: Sequence[str]) -> Show | None:
    """A show whose feed is to be read now. It is due again after `interval` seconds."""
    which = ~shows.c.opted_out, shows.c.id.not_in(but)
    row = due.take(database, shows.c.poll_due_at, client, interval, *which)
    return show_of(row) if row else None
