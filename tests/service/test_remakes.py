"""Remakes, blocked phrases, and what races with a retry, in both databases."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import pytest
import sqlalchemy as sa

from coldopen.options import Options
from coldopen.service.db import (
    edits,
    episodes,
    listing,
    pending_deletes,
    published,
    queue,
    retries,
    screening,
    shows,
)
from coldopen.service.db.rows import Edit, Priority, new_id, new_token
from coldopen.storage import Files
from service.servers import until
from service.simulated_shows import RESULT


def public(catalogue, show):
    return [each.episode.title for each in published.of_show(catalogue.database, show)]


def test_remakes_are_counted_and_their_failures_retried(catalogue):
    database, show = catalogue.database, catalogue.add("a", 3)

    def remakes():
        return {status: n for status, n in catalogue.standing(show).remakes.items() if n}

    catalogue.work()
    for _ in range(2):  # The second round replaces the first, failures and all.
        assert shows.remake(database, show) == 3 and remakes() == {"queued": 3}
        assert catalogue.work(1) + catalogue.work(code="engine_failed") == ["a2", "a1", "a0"]
        assert remakes() == {"done": 1, "failed": 2}
    assert list(catalogue.listed(remake="failed")) == ["a1", "a0"]
    assert listing.counts(database, "c").failed_remakes == 2
    assert retries.retry_failed(database, "c", None, show.id) == 2
    assert catalogue.work() == ["a1", "a0"] and remakes() == {"done": 3}


def test_a_trailer_with_a_blocked_phrase_is_withdrawn_until_it_is_remade(catalogue):
    database, show = catalogue.database, catalogue.add("a", 4)
    catalogue.work(3)
    in_hand, _ = catalogue.start()
    token = published.of_show(database, show)[0].token
    said = RESULT | {"clips": [{"text": "Use promo code X."}]}
    edited = edits.Target(catalogue.listed()["a1"])
    edits.publish(database, edited, Edit(new_id(), edited.episode_id, new_token(), said))

    # The last phrase lies across a cut, so nobody said it.
    shows.change(database, show, blocked_phrases=["IS A3", "promo code", "a2 goodbye"])
    queue.finish(database, in_hand, said, 1, 1)
    assert public(catalogue, show) == ["a2"] and catalogue.standing(show).withdrawn == 3
    assert list(catalogue.listed(withdrawn=True)) == ["a3", "a1", "a0"]
    assert published.rendition(database, token) is published.in_player(database, token) is None

    edits.publish(database, edited, Edit(new_id(), edited.episode_id, new_token(), said))
    assert shows.remake(database, show, only_blocked=True) == 2
    queue.finish(database, catalogue.start()[0], RESULT, 1, 1)
    assert public(catalogue, show) == ["a3", "a2", "a1"]  # A person chose a1's, knowing the phrase.
    assert published.in_player(database, token) and not published.rendition(database, token)
    shows.change(database, show, blocked_phrases=[])
    assert len(public(catalogue, show)) == 4 and published.rendition(database, token)


def test_an_edit_is_withdrawn_though_the_phrases_change_again_meanwhile(catalogue):
    database, show = catalogue.database, catalogue.add("a", 1)
    catalogue.work()
    edited, said = edits.Target(catalogue.listed()["a0"]), {"clips": [{"text": "A promo code."}]}
    edits.publish(database, edited, Edit(new_id(), edited.episode_id, new_token(), RESULT | said))
    with database.begin() as transaction:
        first = shows.write(transaction, show.id, blocked_phrases=["promo code"])
    shows.change(database, show, blocked_phrases=["promo code", "other"])
    screening.screen(database, first, added=["promo code"])
    assert public(catalogue, show) == []


def test_the_doubt_about_a_trailers_clips_lasts_while_they_are_published(catalogue):
    database, show = catalogue.database, catalogue.add("a", 1)
    job, doubted = catalogue.start()[0], RESULT | {"review": ["Why."]}
    queue.finish(database, job, doubted, 1, 1)
    target = edits.Target(job.episode_id)
    with_sounds = Edit(new_id(), job.episode_id, new_token(), doubted)
    edits.publish(database, target, with_sounds, clips_of=job)
    shows.remake(database, show)
    assert catalogue.work() == ["a0"] and catalogue.listed(needs_review=True)
    edits.publish(database, target, Edit(new_id(), job.episode_id, new_token(), RESULT))
    assert not catalogue.listed(needs_review=True)
    edits.undo(database, target)
    assert catalogue.listed(needs_review=True)


def waits_for_a_lock(database):
    if database.engine.dialect.name != "postgresql":
        return False
    with database.engine.connect() as connection:
        return connection.scalar(sa.text("SELECT count(*) FROM pg_locks WHERE NOT granted"))


@contextmanager
def overtaken(database, event, rival, when=lambda *details: True):
    """Lets `rival` run, as far as locks allow, at this thread's first such event of the engine."""
    ours, rivals = threading.current_thread(), []

    def interrupt(*details):
        if threading.current_thread() is ours and not rivals and when(*details):
            rivals.append(pool.submit(rival))
            until(lambda: wait(rivals, timeout=0.02).done or waits_for_a_lock(database))

    with ThreadPoolExecutor() as pool:
        sa.event.listen(database.engine, event, interrupt)
        yield
        sa.event.remove(database.engine, event, interrupt)
    rivals[0].result()


def queueing(catalogue, way):
    """A show of one episode, and a function that queues a job for it in that way."""
    database, show = catalogue.database, catalogue.add("a", 1)
    id = catalogue.listed()["a0"]
    if way == "resume":
        catalogue.start()
        shows.cancel(database, show)
    else:
        catalogue.work(code="engine_failed" if way.startswith("retry") else None)
    episode = episodes.find(database, "c", id)[0]
    return show, {
        "retry": lambda: retries.retry(database, id),
        "retry all": lambda: retries.retry_failed(database, "c", None, None),
        "resume": lambda: shows.resume(database, show),
        "remake": lambda: episodes.remake(database, id),
        "remake all": lambda: shows.remake(database, show),
        "add": lambda: episodes.add_trailer(database, episode, Options(seconds=30), Priority.HIGH),
    }[way]


@pytest.mark.parametrize("way", ["retry", "retry all", "resume", "remake", "remake all"])
def test_a_sweep_that_has_chosen_an_episode_spares_it_once_it_is_queued(catalogue, way):
    database, (_, queue_it) = catalogue.database, queueing(catalogue, way)

    def about_to_expire(connection, cursor, statement, *rest):
        return statement.startswith("UPDATE episodes")

    with overtaken(database, "before_cursor_execute", queue_it, about_to_expire):
        episodes.expire_sources(database, -1)
    assert not catalogue.start()[1].source_gone


@pytest.mark.parametrize("configured", ["postgresql"], indirect=True)
@pytest.mark.parametrize("opted_out", [True, False])
@pytest.mark.parametrize("way", ["retry", "retry all", "remake", "add"])
def test_a_job_that_is_queued_during_an_opt_out_obeys_it(catalogue, way, opted_out):
    database, (show, queue_it) = catalogue.database, queueing(catalogue, way)
    shows.change(database, show, opted_out=not opted_out)
    with overtaken(database, "commit", lambda: shows.change(database, show, opted_out=opted_out)):
        queue_it()
    assert bool(catalogue.start()) != opted_out


def test_a_failed_episode_whose_audio_has_expired_is_downloaded_again(catalogue, tmp_path):
    database, (_, retry_all) = catalogue.database, queueing(catalogue, "retry all")
    episodes.expire_sources(database, -1)
    assert retry_all() == 0  # The sweep would take the new download.
    pending_deletes.sweep(database, Files.in_folder(tmp_path / "files"))
    assert retry_all() == 1 and catalogue.work() == ["a0"]
