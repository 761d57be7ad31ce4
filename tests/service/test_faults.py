"""Whatever breaks, an accepted episode ends exactly once."""

import json
import os
import signal
import sqlite3
from contextlib import ExitStack, closing, contextmanager, suppress

import psutil
import pytest
import requests
from redis import Redis
from standardwebhooks import Webhook

from coldopen.service.db.tables import deliveries, litter
from service.checks import many_machines, one_machine, problem, status_of, unfinished_upload
from service.servers import until


def events(host):
    """Each event once, however often it was sent."""
    calls = {call.headers["webhook-id"]: call for call in host.calls if call.path == "/hook"}
    return [json.loads(call.body)["type"] for call in calls.values()]


def pending(site, host):
    query = deliveries.select().where(deliveries.c.url == f"{host.url}/hook")
    with site.database.begin() as transaction:
        return transaction.execute(query).all()


def sweeps_left(site, path):
    query = litter.select().where(litter.c.folder == path.removeprefix("/v1/"))
    with site.database.begin() as transaction:
        return len(transaction.execute(query).all())


def ended_once(site, host, kind="episode.done"):
    until(lambda: events(host) and not pending(site, host))
    assert events(host) == [kind]


def test_a_worker_killed_at_each_stage_resumes_from_its_checkpoint(site, client, host, audio):
    def stall(handler):
        host.routes["/a.mp3"] = lambda handler: handler.reply(200, audio["file"][1])
        handler.reply(200, b"ID3", **{"Content-Length": 10**6})
        handler.rfile.read(1)

    host.routes["/a.mp3"] = stall
    path = client.submit(url=f"{host.url}/a.mp3", webhook_url=f"{host.url}/hook")
    until(lambda: host.calls)
    site.kill(site.worker)
    # Both modes run the same job function, so one of them goes through every stage.
    stages = ["transcribe", "analyze", "select", "render"] if site.servers else ["transcribe"]
    for stage in stages:
        with site.holding(stage) as reached:
            site.start(site.worker)
            reached()
            site.kill(site.worker)
    site.start(site.worker)
    episode = client.done(path)
    assert episode["attempts"] >= len(stages) + 2 and requests.get(episode["trailer"]["url"]).ok
    assert site.heard().count(site.heard()[0]) == 1
    assert [call.path for call in host.calls].count("/a.mp3") == 2
    ended_once(site, host)
    until(lambda: not list(site.folder.glob("*/scratch/*/*")))


def test_a_kill_during_an_upload_leaves_nothing_and_blocks_no_retry(site, client, quick):
    with unfinished_upload(site, client.key, 10**7, headers="Idempotency-Key: k\r\n") as connection:
        assert status_of(connection) == 100
        connection.sendall(bytes(5 * 10**6))
        engine = until(site.engine)
        site.process("serve").kill()
    if not site.servers:  # The engine does not outlive its parent.
        until(lambda: not engine.is_running() or engine.status() == psutil.STATUS_ZOMBIE)
    site.restart("serve")
    assert client.get("/v1/episodes").json()["episodes"] == []
    assert not list((site.folder / "serve").glob("tmp*"))
    accepted = client.post(files=quick, headers={"Idempotency-Key": "k"})
    site.restart("serve")
    client.done(accepted.headers["Location"])


@many_machines
def test_a_file_that_crashes_the_engine_fails_and_others_go_on(site, client, quick):
    crashed, following = client.submit(quick, title="crash"), client.submit(quick)
    episode = client.ended(crashed)
    assert (episode["attempts"], episode["error"]["code"]) == (3, "engine_failed")
    assert "crashed" in episode["error"]["detail"]
    client.done(following)


@one_machine
def test_an_engine_that_hangs_is_killed_as_if_it_had_crashed(site, client, quick):
    site.restart(site.worker, STALL_SECONDS=1, RETRY_SECONDS=100)
    path = client.submit(quick, title="hang")
    delay = client.wait(path, lambda episode: episode["delay"])["delay"]
    assert delay["code"] == "engine_failed" and "no progress" in delay["detail"]
    client.request("DELETE", path)


def test_sigterm_finishes_the_job_in_hand_or_hands_it_back(site, client, quick):
    def terminate():
        process, stops = site.process(site.worker), site.log().count("Stopping")
        os.killpg(process.pid, signal.SIGTERM)
        until(lambda: site.log().count("Stopping") > stops)
        return process

    with site.holding("render") as reached:
        first, second = client.submit(quick), client.submit(quick)
        reached()
        process = terminate()
    assert process.wait() == 0
    assert site.logged(first)[-1] == "Job done" and "Job started" not in site.logged(second)
    with site.holding("render") as reached:
        site.restart(site.worker, DRAIN_SECONDS=0.5)
        reached()
        assert terminate().wait() == 0
    assert site.logged(second)[-1] == "Job handed back"
    site.restart(site.worker)
    client.done(first)
    client.done(second)


@contextmanager
def without_database(site):
    if site.servers:
        site.servers.postgresql.stop()
        yield
        site.servers.postgresql.start()
    else:
        with closing(sqlite3.connect(site.folder / "serve" / "coldopen.sqlite3")) as other:
            other.execute("BEGIN EXCLUSIVE")
            yield


def test_finished_work_waits_for_the_database(site, client, host, quick):
    with ExitStack() as during:
        with site.holding("render") as reached:
            path = client.submit(quick, webhook_url=f"{host.url}/hook")
            reached()
            during.enter_context(without_database(site))
        problem(client.post(files=quick), 503, "unavailable")
        assert client.get("/healthz").ok
        until(lambda: any(name.endswith("trailer.json") for name in site.stored(path)))
    client.done(path)
    ended_once(site, host)


@contextmanager
def without_storage(site):
    if site.servers:
        site.servers.s3.cut_off()
        yield
        site.servers.s3.start()
    else:
        folder, aside = site.folder / "serve" / "files", site.folder / "aside"
        folder.rename(aside)
        folder.touch()
        try:
            yield
        finally:
            folder.unlink()
            aside.rename(folder)


@contextmanager
def without_room(site):
    """The kernel refuses large files, as on a full disk, in a way that needs no privileges."""
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        pytest.skip("Limiting another process's files needs Linux.")
    processes = [site.engine(), *([psutil.Process(site.process("serve").pid)] * bool(site.servers))]
    limits = [process.rlimit(psutil.RLIMIT_FSIZE) for process in processes]
    for process, (_, hard) in zip(processes, limits, strict=True):
        process.rlimit(psutil.RLIMIT_FSIZE, (100_000, hard))
    try:
        yield
    finally:
        for process, limit in zip(processes, limits, strict=True):
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, limit)


@pytest.mark.parametrize("outage", [without_storage, without_room])
def test_an_outage_of_the_files_parks_work(site, client, host, quick, outage):
    with ExitStack() as during:
        with site.holding("render") as reached:
            path = client.submit(quick, webhook_url=f"{host.url}/hook")
            reached()
            during.enter_context(outage(site))
        # More attempts than any other failure gets.
        parked = client.wait(
            path, lambda job: job["error"] or (job["delay"] and job["attempts"] > 5)
        )
        assert parked["error"] is None and parked["delay"]["code"] == "unavailable"
        if site.servers or outage is without_storage:
            problem(client.post(files=quick), 503, "unavailable")
    assert requests.get(client.done(path)["trailer"]["url"]).ok
    assert len(client.get("/v1/episodes").json()["episodes"]) == 1
    ended_once(site, host)


@many_machines
def test_webhooks_are_signed_and_retried_across_a_restart(site, client, host):
    junk = {"file": ("a.mp3", b"junk")}
    host.routes["/hook"] = lambda handler: handler.reply(302, Location="/elsewhere")
    path = client.submit(junk, webhook_url=f"{host.url}/hook", external_id="mine")
    until(lambda: len(host.calls) >= 2)
    assert site.metrics()["webhooks_pending"]
    process = site.process("serve")
    process.terminate()
    process.wait()
    refused = len(host.calls)
    del host.routes["/hook"]
    site.restart("serve")
    ended_once(site, host, "episode.failed")
    assert len(host.calls) > refused and {call.path for call in host.calls} == {"/hook"}
    secret = client.get("/v1/webhook-secret").json()["secret"]
    data = Webhook(secret).verify(host.calls[-1].body, host.calls[-1].headers)["data"]
    assert (data["external_id"], data["error"]) == ("mine", client.get(path).json()["error"])
    assert site.client().get("/v1/webhook-secret").json()["secret"] != secret

    host.calls.clear()
    host.routes["/hook"] = lambda handler: handler.reply(410)
    client.post(f"{path}/retry")
    ended_once(site, host, "episode.failed")
    client.post(f"{path}/retry")
    client.ended(path)
    assert not pending(site, host) and len(host.calls) == 1


@many_machines
def test_redis_emptied_stopped_and_restarted(site, client, host, quick):
    redis = site.servers.redis
    with site.holding("render") as reached:
        running = client.submit(quick, webhook_url=f"{host.url}/hook")
        reached()
        waiting = client.submit(quick)
        until(site.offered)
        with closing(Redis.from_url(redis.url)) as connection:
            connection.flushall()
        until(site.offered)
        redis.stop()
    url = client.done(running)["trailer"]["url"]
    accepted_meanwhile = client.submit(quick)
    assert site.metrics()["redis_up"] == 0 and client.get("/readyz").ok
    assert "Redis cannot be reached" in client.get("/v1/operations").json()["stoppages"][0]
    redis.start()
    client.done(waiting)
    client.done(accepted_meanwhile)
    ended_once(site, host)

    site.kill("worker")
    redis.stop()
    site.restart("serve")
    assert requests.get(url).ok


@many_machines
@pytest.mark.parametrize("deleted", [False, True])
def test_a_late_worker_changes_nothing(site, client, host, quick, deleted):
    late = site.process("worker")
    with site.holding("analyze") as reached:
        path = client.submit(quick, webhook_url=f"{host.url}/hook")
        reached()
        late.send_signal(signal.SIGSTOP)  # Its engine goes on, and will store a trailer.
        if deleted:
            client.request("DELETE", path)
            until(lambda: sweeps_left(site, path) == 1)  # The last is an hour away.
    try:
        until(lambda: any(name.endswith("trailer.json") for name in site.stored(path)))
        if not deleted:
            site.start("second")
            episode = client.done(path)
            mp3 = requests.get(episode["trailer"]["url"]).content
    finally:
        late.send_signal(signal.SIGCONT)
    until(lambda: "Job is no longer this worker's" in site.logged(path))
    if deleted:
        until(lambda: not site.stored(path))
        problem(client.get(path), 404)
    else:
        assert client.get(path).json() == episode and episode["attempts"] >= 2
        assert requests.get(episode["trailer"]["url"]).content == mp3
        ended_once(site, host)


@many_machines
def test_a_worker_with_the_wrong_storage_fails_nothing(site, client, quick):
    site.restart("worker", STORAGE_URL="")
    path = client.submit(quick)
    parked = client.wait(path, lambda job: job["error"] or job["delay"])
    assert "not the one that the API uses" in parked["delay"]["detail"]
    site.restart("worker")
    client.done(path)
