"""Makes a restored database and restored files agree, since they were copied at different times."""

from collections import defaultdict
from dataclasses import dataclass, field

import sqlalchemy as sa

from coldopen.service.db import episodes
from coldopen.service.db.database import Database
from coldopen.service.db.rows import Edit, Status
from coldopen.service.db.tables import edits, jobs, litter
from coldopen.service.db.tables import episodes as episodes_table
from coldopen.service.db.videos import IS_VIDEO
from coldopen.service.episode_files import (
    EPISODES,
    GIVEN_TRANSCRIPT,
    TRAILER_AUDIO,
    TRAILER_DOCUMENT,
    EpisodeFiles,
    episode_folder,
    require_mark,
)
from coldopen.storage import Files


@dataclass(frozen=True, slots=True)
class Differences:
    """Each is a list of episodes' ids."""

    orphaned: list[str] = field(default_factory=list)  # Files of no episode.
    deleted: list[str] = field(default_factory=list)  # Episodes whose files had been deleted.
    expired: list[str] = field(default_factory=list)  # Episodes that lack only their audio.


def _expected(database: Database, store: Files) -> dict[str, tuple[str | None, set[str]]]:
    """For each episode, the paths of its audio and of its other files that cannot be made again."""
    made = sa.union_all(
        sa.select(jobs.c.episode_id, jobs.c.id, jobs.c.attempt).where(
            jobs.c.status == Status.DONE, ~IS_VIDEO
        ),
        sa.select(edits.c.episode_id, edits.c.id, sa.literal(Edit.attempt)),
    )
    columns = episodes_table.c["id", "digest", "source_used_at", "has_transcript"]
    needed, expected = defaultdict[str, set[str]](set), {}
    with database.begin() as transaction:
        renditions, rows = (transaction.execute(q).all() for q in (made, sa.select(*columns)))
    for episode_id, id, attempt in renditions:
        folder = EpisodeFiles.of(store, episode_id).trailer(id, attempt).prefix
        needed[episode_id] |= {folder + TRAILER_AUDIO, folder + TRAILER_DOCUMENT}
    for id, digest, used_at, has_transcript in rows:
        files = EpisodeFiles.of(store, id)
        if has_transcript:
            needed[id].add(files.root.prefix + GIVEN_TRANSCRIPT)
        expected[id] = (None if used_at is None else files.source.prefix + digest), needed[id]
    return expected


def _accounted_for(database: Database) -> set[str]:
    """Folders. An upload's is litter until its episode is accepted, so litter is read first."""
    with database.begin() as transaction:
        held = transaction.execute(sa.select(litter.c.folder)).scalars().all()
        ids = transaction.execute(sa.select(episodes_table.c.id)).scalars().all()
    return {*held, *map(episode_folder, ids)}


def compare(database: Database, store: Files) -> Differences:
    """Files are stored before they are on record, so in this order new work is no difference."""
    require_mark(store)
    expected = _expected(database, store)
    listed = store.under(EPISODES)
    names = listed.names()
    known, present = _accounted_for(database), {listed.prefix + name for name in names}
    stored = {name.partition("/")[0] for name in names}
    found = Differences(sorted(id for id in stored if episode_folder(id) not in known))
    for id, (audio, others) in expected.items():
        if not others <= present or (audio and id not in stored):
            found.deleted.append(id)
        elif audio and audio not in present:
            found.expired.append(id)
    return found


def mend(database: Database, store: Files, found: Differences) -> None:
    for id in found.deleted:
        episodes.delete(database, id)
    for id in (*found.orphaned, *found.deleted):
        EpisodeFiles.of(store, id).root.clear()
    with database.begin() as transaction:
        for id in found.expired:
            change = episodes_table.update().where(episodes_table.c.id == id)
            transaction.execute(change.values(source_used_at=None))
