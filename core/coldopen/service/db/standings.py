"""How far each show has come."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import sqlalchemy as sa

from coldopen.service.db import fair_queue, screening
from coldopen.service.db.database import Database
from coldopen.service.db.rows import UNFINISHED, Show, Status
from coldopen.service.db.tables import jobs

Backfill = Literal["running", "paused", "cancelled", "done"]

# Beyond the `newest` that were asked for. These are added as cancelled, so they never ended.
LEFT_OUT = (jobs.c.status == Status.CANCELLED) & jobs.c.finished_at.is_(None)
LATEST_REMAKE = jobs.c.remake & ~jobs.c.superseded


def _none() -> dict[Status, int]:
    return dict.fromkeys(Status, 0)


@dataclass(slots=True)
class Standing:
    episodes: dict[Status, int] = field(default_factory=_none)
    left_out: int = 0
    remakes: dict[Status, int] = field(default_factory=_none)
    withdrawn: int = 0
    backfill: Backfill = "done"


def standings(database: Database, wanted: Sequence[Show]) -> list[Standing]:
    kinds = jobs.c.main, LEFT_OUT, LATEST_REMAKE, fair_queue.BACKLOG, jobs.c.held
    query = (
        sa.select(jobs.c.show_id, jobs.c.status, *map(sa.func.count().filter, kinds))
        .where(jobs.c.show_id.in_([show.id for show in wanted]))
        .group_by(jobs.c.show_id, jobs.c.client, jobs.c.status)
    )
    found = {show.id: Standing() for show in wanted}
    with database.begin() as transaction:
        for show_id, count in screening.count_blocked(transaction, [*found]).items():
            found[show_id].withdrawn = count
        for show_id, status, main, left_out, remakes, backlog, held in transaction.execute(query):
            standing = found[show_id]
            standing.episodes[status], standing.remakes[status] = main, remakes
            standing.left_out += left_out
            if status in UNFINISHED and backlog:
                standing.backfill = "running"
            elif status == Status.CANCELLED and held and standing.backfill == "done":
                standing.backfill = "cancelled"
    for show in wanted:
        if show.paused or (show.opted_out and found[show.id].backfill == "running"):
            found[show.id].backfill = "paused"
    return [found[show.id] for show in wanted]
