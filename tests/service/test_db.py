"""The record on its own, in both databases."""

import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from coldopen.errors import ColdopenError, UnavailableError
from coldopen.options import Options
from coldopen.service.db import (
    episodes,
    fair_queue,
    pending_deletes,
    published,
    queue,
    retries,
    stats,
    tables,
    webhook_outbox,
)
from coldopen.service.db.database import Database
from coldopen.service.db.rows import Episode, Priority, new_id
from coldopen.settings import Settings
from coldopen.storage import Files
from service.checks import at_once

RESULT = {"timings": {"render": 1.0}, "review": []}


def add(database, client="c", hold=None, **fields):
    stored = {"digest": new_id(), "source_used_at": 1} if "url" not in fields else {}
    episode = Episode(new_id(), client, 0, **stored | fields)
    episodes.accept(database, episode, Options(), Priority.NORMAL, hold)
    return current(database, episode.id, client)


def current(database, episode_id, client="c"):
    return episodes.find(database, client, episode_id)[1][0]


def test_migrations_build_the_schema_that_the_code_uses(database):
    with database.begin() as transaction:
        assert compare_metadata(MigrationContext.configure(transaction), tables.metadata) == []


def test_racing_workers_claim_a_job_or_its_audio_once(database):
    job = add(database)
    assert sum(map(bool, at_once(lambda id: queue.claim(database, id, 60), [job.id] * 4))) == 1
    twins = [add(database, digest="same", source_used_at=1).id for _ in range(4)]
    assert sum(map(bool, at_once(lambda id: queue.claim(database, id, 60), twins))) == 1
    assert fair_queue.next_up(database, 10) == []
    assert queue.claim(database, add(database, "other", digest="same").id, 60)


def test_a_download_of_audio_in_hand_waits_for_its_transcript(database):
    first, _ = queue.claim(database, add(database, digest="same", source_used_at=1).id, 60)
    job, _ = queue.claim(database, add(database, url="u").id, 60, fair_queue.TO_DOWNLOAD)
    assert queue.note_download(database, job, "same", 1)
    assert fair_queue.next_up(database, 1) == []
    queue.finish(database, first, RESULT, 1, 1)
    _, episode = queue.claim(database, job.id, 60)
    assert (episode.digest, queue.twin_of(database, episode)) == ("same", first.episode_id)
    assert not queue.hand_back(database, job)  # The download's attempt has the same number.


def test_an_episode_that_kills_every_worker_fails_in_the_end(database):
    job = add(database)
    outlived, _ = queue.claim(database, job.id, -1)
    queue.expire_leases(database)
    queue.pardon(database, outlived)
    while queue.claim(database, job.id, -1):
        queue.expire_leases(database)
    job = current(database, job.episode_id)
    assert (job.status, job.error_code) == ("failed", "worker_lost")
    assert job.attempt == queue.MAX_LOSSES + 1


def test_an_added_trailers_player_plays_it_and_the_main_ones_follows_remakes(database):
    def finished():
        job, _ = queue.claim(database, fair_queue.next_up(database, 1)[0].id, 60)
        queue.finish(database, job, RESULT, 1, 1)
        return job.token

    job = add(database, digest="d", source_used_at=1)
    first, episode = finished(), episodes.find(database, "c", job.episode_id)[0]
    episodes.add_trailer(database, episode, Options(seconds=30), Priority.NORMAL)
    added = finished()
    episodes.remake(database, episode.id)
    remade = finished()
    playing = [published.in_player(database, token).token for token in (first, added, remade)]
    assert playing == [remade, added, remade]


def test_retention_spares_audio_that_a_job_needs(database):
    job = add(database, digest="d", source_used_at=1)
    episodes.expire_sources(database, 0)
    assert not episodes.find(database, "c", job.episode_id)[0].source_gone
    queue.cancel(database, job.episode_id)
    episodes.expire_sources(database, 60)
    assert retries.retry(database, job.episode_id)


def test_files_of_an_upload_that_was_never_accepted_are_swept(database, tmp_path, monkeypatch):
    files = Files.in_folder(tmp_path / "files")
    for name in "kept", "orphan":
        files.under(name).write("audio", b"x")
    add(database, hold=pending_deletes.hold(database, "kept"))
    monkeypatch.setattr(pending_deletes, "LATE_SECONDS", -1)
    with pytest.raises(UnavailableError):
        add(database, hold=pending_deletes.hold(database, "orphan"))
    pending_deletes.sweep(database, files)
    assert files.names() == ["kept/audio"]


STEPS = ["claim", "expire", "cancel", "retry", "finish", "fail", "hand_back", "strike", "renew"]


@settings(
    derandomize=True,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(
    st.lists(
        st.tuples(st.sampled_from(STEPS + STEPS[:2] * 2), st.integers(0, 2)),
        min_size=12,
        max_size=25,
    )
)
def test_only_the_current_attempt_writes_and_each_ending_is_announced_once(database, steps):
    job = add(database, webhook_url="hook")
    claims, endings = [], 0
    writes = {
        "finish": lambda held: queue.finish(database, held, RESULT, 1, 1),
        "fail": lambda held: queue.fail(database, held, "code", "Why."),
        "hand_back": lambda held: queue.hand_back(database, held, -1),
        "strike": lambda held: queue.strike(database, held, -1, "code", "Why."),
        "renew": lambda held: queue.renew(database, held, -1, "render", 0.5),
    }
    for step, age in steps:
        before = current(database, job.episode_id)
        if step == "claim":
            claimed = queue.claim(database, job.id, -1)
            assert bool(claimed) == (before.status == "queued")
            claims[:0] = claimed[:1] if claimed else []
        elif step == "expire":
            queue.expire_leases(database)
        elif step in ("cancel", "retry"):
            getattr(queue if step == "cancel" else retries, step)(database, job.episode_id)
        elif age < len(claims):
            entitled = age == 0 and before.status == "running"
            assert writes[step](claims[age]) == entitled
            assert entitled or current(database, job.episode_id) == before
        after = current(database, job.episode_id)
        assert before.status != "done" or after == before
        endings += before.finished_at is None and after.finished_at is not None
    assert len([*iter(lambda: webhook_outbox.take(database, "c", 60), None)]) == endings
    episodes.delete(database, job.episode_id)


def test_an_sqlite_that_is_too_old_is_refused_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(ColdopenError, match=r"SQLite 3\.34\.1.*needs 3\.35"):
        Database(Settings(data_dir=tmp_path))


def test_a_password_with_an_at_sign_is_explained_and_not_repeated(tmp_path):
    url = "postgresql://coldopen:p@ssword@127.0.0.1/coldopen"
    with pytest.raises(ColdopenError, match="%40") as refusal:
        Database(Settings(data_dir=tmp_path, database_url=url))
    assert "@ssword" not in str(refusal.value)


def test_a_worker_that_goes_silent_is_lost_and_one_that_signs_off_is_not(database):
    for name in "here:killed", "here:stopped":
        stats.note_worker(database, name, "cpu")
    stats.forget_worker(database, "here:stopped")
    now = stats.snapshot(database, lease=-1)
    assert (now.workers, [worker.name for worker in now.lost_workers]) == ([], ["here:killed"])
    with database.begin() as transaction:
        transaction.execute(
            tables.workers.update().values(seen_at=tables.workers.c.seen_at - 99, started_at=0)
        )
    for name, lost in ("elsewhere:new", 1), ("here:new", 0):
        stats.note_worker(database, name, "cpu")
        assert len(stats.snapshot(database, lease=60).lost_workers) == lost
