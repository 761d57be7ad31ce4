"""No client can hold up another."""

import json
import re
from contextlib import ExitStack

import pytest
import requests

from coldopen.options import Options
from coldopen.service import safe_http, webhooks
from coldopen.service.db import episodes, fair_queue, queue, shows
from coldopen.service.db.rows import Episode, Priority, new_id
from coldopen.service.feeds import polling
from coldopen.service.feeds.show_options import ShowOptions
from coldopen_app import admission, heavy
from coldopen_app.parsers import SMALL_BYTES
from service import feeds
from service.checks import one_machine, problem, sent, status_of, unfinished_upload
from service.hosts import dripping
from service.servers import until


@one_machine
def test_slow_requests_keep_to_their_clients_share_and_abandoned_ones_are_dropped(
    site, client, host
):
    other, limits, released = site.client(), heavy.FEEDS.limits, []
    host.routes["/slow"] = lambda handler: until(lambda: released) and handler.reply(404)
    slow = {"feed_url": f"{host.url}/slow", "dry_run": True}
    quick = slow | {"feed_url": feeds.serve(host, "/feed", feeds.document([feeds.item(1)]))}
    with ExitStack() as connections:
        for _ in range(60):
            connections.enter_context(last := sent(client, "POST", "/v1/shows", slow))
        assert status_of(last) == 429
        problem(client.post("/v1/shows", json=quick), 429, "busy")
        assert other.post("/v1/shows", json=quick).json()["episodes"] == 1
        assert client.get("/v1/episodes").ok
    assert client.get("/v1/episodes").ok  # By now the server has seen the hang-ups.
    released.append(True)
    assert client.post("/v1/shows", json=quick).ok
    assert [call.path for call in host.calls].count("/slow") == limits.share


@one_machine
def test_bodies_that_never_come_hold_no_turn(site, client):
    with ExitStack() as connections:
        for path in ["/v1/shows", "/v1/episodes"] * (admission.AT_ONCE + 1):
            waiting = connections.enter_context(unfinished_upload(site, client.key, 99, path))
            assert status_of(waiting) == 100
        assert client.get("/v1/episodes").ok


@one_machine
def test_a_big_feed_and_a_big_transcript_are_read_like_small_ones(client, host, quick):
    padding = " " * SMALL_BYTES
    url = feeds.serve(host, "/feed", feeds.document([feeds.item(1), padding]))
    assert client.post("/v1/shows", json={"feed_url": url, "dry_run": True}).json()["episodes"] == 1
    untimed = quick | {"transcript": "Just some words." + padding}
    assert "no times" in problem(client.post(files=untimed), 422)
    given = quick["transcript"][1]
    path = client.submit(quick | {"transcript": given + padding})
    assert client.get(f"{path}/transcript.json").json() == json.loads(given)
    client.request("DELETE", path)


def test_an_export_is_made_once_and_an_earlier_address_can_be_withdrawn(site, client, quick):
    path = client.submit(quick)
    automatic = client.done(path)["trailer"]

    def exports():
        return [name for name in site.stored(path) if re.fullmatch(r"source/.*\.mp3", name)]

    for connection in [sent(client, "GET", f"{path}/chapters.mp3") for _ in range(5)]:
        until(exports)
        connection.close()
    [name] = exports()
    site.files.write(f"{path[4:]}/{name}", b"as it was kept")
    assert client.get(f"{path}/chapters.mp3").content == b"as it was kept"

    edit = client.request("PUT", f"{path}/edit", json={"clips": [[0, 2]]}).json()["trailer"]
    earlier = f"{path}/earlier-addresses"
    assert client.request("DELETE", earlier).ok and not requests.get(automatic["url"]).ok
    client.post(f"{path}/edit/undo")
    [undone] = client.get(earlier).json()["addresses"]
    assert undone["url"] == edit["url"]
    assert "max-age=3600," in requests.get(edit["url"]).headers["Cache-Control"]
    problem(site.client().request("DELETE", earlier), 404)
    problem(client.request("DELETE", earlier, params={"token": automatic["url"][-36:-4]}), 404)
    assert client.request("DELETE", earlier, params={"token": undone["token"]}).status_code == 204
    assert {requests.get(url).status_code for url in (edit["url"], edit["captions"]["vtt"])} == {
        404
    }
    assert requests.get(automatic["url"]).ok and requests.get(edit["embed_url"]).ok


def add(database, client, priority=Priority.NORMAL, **fields):
    episode = Episode(id := new_id(), client, 0, digest=id, source_used_at=1, **fields)
    episodes.accept(database, episode, Options(), priority, None)
    return id


def test_clients_take_turns_whatever_priority_they_give_themselves(database):
    def started(count):
        foreseen = [job.id for job in fair_queue.next_up(database, count)]
        jobs = [queue.claim(database, fair_queue.next_up(database, 1)[0].id, 60) for _ in foreseen]
        assert [job.id for job, _ in jobs] == foreseen
        return " ".join(episode.title for _, episode in jobs)

    for number in range(5):
        add(database, "a", Priority.HIGH, title=f"a{number}")
        add(database, "c", Priority.BACKLOG, title=f"c{number}")
    assert started(2) == "a0 a1"
    add(database, "b", title="b-normal")
    add(database, "b", Priority.HIGH, title="b-high")
    assert started(6) == "b-high a2 b-normal a3 a4 c0"
    add(database, "b", Priority.BACKLOG, title="b-old")
    assert started(3) == "b-old c1 c2"


@pytest.fixture
def allowing(configured, host):
    return configured.model_copy(update={"allow_hosts": host.address, "poll_seconds": 1e-6})


def test_a_silent_receiver_delays_no_other_clients_webhook(database, allowing, host, monkeypatch):
    monkeypatch.setattr(webhooks, "AT_ONCE", 4)
    monkeypatch.setattr(webhooks, "OF_ONE_CLIENT", 2)
    released = []
    host.routes["/a"] = lambda handler: until(lambda: released) and handler.reply(200)
    for client in "aaaaab":
        queue.cancel(database, add(database, client, webhook_url=f"{host.url}/{client}"))
    webhooks.Sender(database, allowing).send_due()
    until(lambda: len(host.calls) == 3)
    assert sorted(call.path for call in host.calls) == ["/a", "/a", "/b"]
    released.append(True)


def test_a_dripping_feed_is_read_once_at_a_time_and_given_up(database, allowing, host, monkeypatch):
    def follow(client, path):
        url = feeds.serve(host, path, feeds.document([feeds.item(1)]))
        return polling.follow(database, allowing, client, url, ShowOptions()).show

    slow, sound = follow("a", "/slow"), follow("b", "/sound")
    host.routes["/slow"] = dripping()
    host.calls.clear()
    monkeypatch.setattr(safe_http, "DOCUMENT_SECONDS", 1)
    poller = polling.Poller(database, allowing)

    def given_up():
        problem = shows.find(database, "a", slow.id).poll_error
        return problem or poller.poll_due()

    assert "took more than 1 seconds" in until(given_up)
    assert [call.path for call in host.calls].count("/slow") <= 2
    assert shows.find(database, "b", sound.id).polled_at > sound.polled_at
