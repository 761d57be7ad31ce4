"""What one client sees while another does its worst, all at once."""

import http.client
import json
import multiprocessing
import os
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from typing import Any

import psutil
from harness import SAMPLE, Deployment, deployed, dripping, feeds, long_episode, loopback_host, sent
from timing import peak_mb, row, timed_get

from coldopen_worker.jobs.child import NICENESS

DRIPPING_FEEDS = 12
UPLOADS = 200
DRY_RUNS, EDITS, EXPORTS = 40, 60, 45
WAVE_SECONDS = 10
PAUSE_SECONDS = 0.005
EXPORTED_SECONDS = 1800


def _probe(port: int, paths: list[str], seconds: float) -> list[list[float]]:
    """Milliseconds for each path, asked for in turn. It runs in a process of its own."""
    times: list[list[float]] = [[] for _ in paths]
    end = time.monotonic() + seconds
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        while time.monotonic() < end:
            for path, own in zip(paths, times, strict=True):
                own.append(1000 * timed_get(connection, path))
                time.sleep(PAUSE_SECONDS)
    return times


def _p99(times: list[float]) -> float:
    return statistics.quantiles(times, n=100, method="inclusive")[-1]


def _give_way() -> None:
    """The noisy client stands for another machine, so it ranks no higher than an engine."""
    os.nice(NICENESS)  # On Linux, this thread's alone.


def _follow_slow_shows(client: Any, host: Any) -> None:
    """Their feeds drip from the next poll on, and so do their episodes."""
    for number in range(DRIPPING_FEEDS):
        feed = feeds.document(feeds.item(n, "/slow") for n in range(5))
        url = feeds.serve(host, f"/{number}", feed)
        # This client's own dry runs fill its share of the queue.
        while (answer := client.post("/v1/shows", json={"feed_url": url})).status_code == 429:
            time.sleep(0.2)
        answer.raise_for_status()
        host.routes[f"/{number}"] = dripping(pause=1)


def _upload(client: Any, host: Any) -> None:
    """A hundred more are cancelled, so that their webhooks wait on a receiver that drips."""
    for number in range(UPLOADS * 3 // 2):
        audio = {"file": SAMPLE["file"][1][:200_000] + b"%d" % number}
        path = client.submit(audio, priority="high", language="en", webhook_url=f"{host.url}/slow")
        if number % 3 == 0:
            client.post(f"{path}/cancel")


@contextmanager
def _wave(client: Any, episode: str, host: Any) -> Iterator[None]:
    """Requests that are abandoned on leaving."""
    requests = [
        *[("POST", "/v1/shows", {"feed_url": f"{host.url}/slow", "dry_run": True})] * DRY_RUNS,
        *[("PUT", f"{episode}/edit", {"clips": [[0, 6], [40, 48]]})] * EDITS,
        *[("GET", f"{episode}/chapters.mp3")] * EXPORTS,
    ]
    with ExitStack() as connections:
        for request in requests:
            connections.enter_context(sent(client, *request))
        yield


def _waves(client: Any, episode: str, host: Any, probing: Future[Any]) -> None:
    while not probing.done():
        with _wave(client, episode, host):
            time.sleep(WAVE_SECONDS / 2)
        time.sleep(WAVE_SECONDS / 2)


def _started_before(site: Deployment, path: str) -> int:
    """The jobs that an engine took between this episode's acceptance and its start."""
    lines = [json.loads(line) for line in site.log().splitlines() if line.startswith("{")]
    events = [(line["message"], line.get("episode")) for line in lines]
    first, last = (events.index((what, path[-24:])) for what in ("Episode accepted", "Job started"))
    return sum(what == "Job started" for what, _ in events[first:last])


def noisy_neighbour(seconds: float) -> None:
    prober = ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
    prober.submit(int).result()  # Forked before any thread exists.
    with prober, deployed(None, THREADS="", POLL_SECONDS=2) as site, loopback_host() as host:
        # Linux shares the cores between sessions first, which would undo `_give_way`.
        site.apart = {"process_group": 0}
        site.restart("serve")  # On every core, as it is run.
        host.routes["/slow"] = dripping(pause=1)
        quiet, noisy = site.operator, site.client()
        trailer = quiet.done(status := quiet.submit(SAMPLE, language="en"))["trailer"]["url"]
        words = quiet.get(f"{status}/transcript.json").json()["segments"]
        audio, transcript = long_episode(site.folder, words, EXPORTED_SECONDS, "aac")
        upload = {"file": audio.read_bytes(), "transcript": transcript}
        noisy.done(episode := noisy.submit(upload, language="en"))

        paths = {"Status": status, "A public trailer": trailer.removeprefix(site.base)}
        idle = prober.submit(_probe, site.port, [*paths.values()], seconds).result()
        probing = prober.submit(_probe, site.port, [*paths.values()], seconds)
        with ThreadPoolExecutor(initializer=_give_way) as pool:
            chores = [pool.submit(chore, noisy, host) for chore in (_follow_slow_shows, _upload)]
            pool.submit(_waves, noisy, episode, host, probing).result()
            # Now, since a child that has been idle for a while is ended.
            api = psutil.Process(site.process("serve").pid)
            theirs = sum(peak_mb(child.pid) for child in api.children() if child != site.engine())
            for chore in chores:
                chore.result()
        for what, before, during in zip(paths, idle, probing.result(), strict=True):
            row(
                f"{what} beside a noisy client: p99 against idle",
                f"{_p99(during):.1f} against {_p99(before):.1f} ms: "
                f"{_p99(during) / _p99(before):.1f} times; the slowest of {len(during):,} "
                f"took {max(during):.0f} ms",
                "at most 3",
            )

        waiting = site.metrics()['jobs_waiting{priority="high"}']
        quiet.done(new := quiet.submit(SAMPLE, language="en", webhook_url=f"{host.url}/hook"))
        done = time.monotonic()
        while not any(call.path == "/hook" for call in host.calls):
            time.sleep(0.05)
        what = f"Of its {waiting:.0f} `high` uploads, those that start before another's new episode"
        row(what, str(_started_before(site, new)), "0")
        row(
            "The other's webhook, beside its silent receiver",
            f"{time.monotonic() - done:.1f} s",
            "",
        )
        own = peak_mb(api.pid)
        row(
            "The API's peak memory beside it, with the peaks of its child processes",
            f"{own:.0f} + {theirs:.0f} = {own + theirs:.0f} MB",
            "under 600",
        )
