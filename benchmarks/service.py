"""Measures the service as real processes on loopback, and prints a Markdown table.

Usage: python benchmarks/service.py [--only PART]... [--episodes N] [--upload-mb N] [--jobs N]

It needs Linux, two cores, the test extra and the servers from scripts/test-servers.
"""

import argparse
import http.client
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, repeat
from pathlib import Path
from typing import Any

import sqlalchemy as sa

import coldopen
from coldopen.audio.reader import open_source
from coldopen.service.db import tables
from coldopen.service.episode_files import TRAILER_AUDIO, EpisodeFiles

# Ahead of the script's own folder, where `service` would mean this file.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import recordings
from service import feeds
from service.deployment import KEY, Deployment
from service.servers import Servers, free_port, listening, running_servers, until

SAMPLE_FILE = Path(coldopen.__file__).parent / "sample/episode.mp3"
SAMPLE = {"file": ("a.mp3", SAMPLE_FILE.read_bytes())}
CORES = sorted(os.sched_getaffinity(0))
DEFAULTS = {"MODEL": "", "LEASE_SECONDS": "", "RETRY_SECONDS": "", "THREADS": 1}
PAGE = 20
UPLOADS = 20
FEED_ITEMS = 2000
LONG_SECONDS = 4 * 3600
PARTS = ("requests", "catalogue", "editor", "workers", "uploads")
PLAYERS = 8
COLD_TRAILERS = 100  # More than the API keeps in memory.
BARE_APP = """
import sys, uvicorn
from starlette.applications import Starlette
from starlette.responses import FileResponse
from starlette.routing import Route

async def file(request):
    return FileResponse(sys.argv[1])

uvicorn.run(Starlette(routes=[Route("/", file)]), port=int(sys.argv[2]), log_level="error")
"""


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


@contextmanager
def on_core(number: int) -> Iterator[None]:
    """Processes and threads that start within stay on this core."""
    os.sched_setaffinity(0, [CORES[number % len(CORES)]])
    try:
        yield
    finally:
        os.sched_setaffinity(0, CORES)


@contextmanager
def deployed(servers: Servers | None, **settings: object) -> Iterator[Deployment]:
    launcher = [str(Path(sys.executable).with_name("coldopen"))]
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Deployment(Path(folder), servers, launcher, **DEFAULTS)) as site,
    ):
        site.settings |= settings
        with on_core(0):
            site.start("serve")
        yield site


def fill(site: Deployment, count: int) -> None:
    """Copies the one finished episode's rows until there are `count`."""
    with site.database.begin() as transaction:
        episode = transaction.execute(tables.episodes.select()).one()._asdict()
        job = transaction.execute(tables.jobs.select()).one()._asdict()
    for start in range(1, count, 2000):
        ids = [f"{number:024x}" for number in range(start, min(start + 2000, count))]
        with site.database.begin() as transaction:
            transaction.execute(tables.episodes.insert(), [episode | {"id": id} for id in ids])
            unique = ("id", "episode_id", "token", "audio_key")
            transaction.execute(tables.jobs.insert(), [job | dict.fromkeys(unique, i) for i in ids])


def timed_get(connection: http.client.HTTPConnection, path: str) -> float:
    began = time.perf_counter()
    connection.request("GET", path, headers={"Authorization": f"Bearer {KEY}"})
    answer = connection.getresponse()
    answer.read()
    assert answer.status == 200, (path, answer.status)
    return time.perf_counter() - began


def median_ms(port: int, path: str, times: int = 300) -> float:
    with on_core(1), closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        return 1000 * statistics.median(timed_get(connection, path) for _ in range(times))


def per_second(port: int, paths: list[str], seconds: float) -> float:
    wanted, began = cycle(paths), time.perf_counter()

    def play(_: int) -> int:
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            count = 0
            while time.perf_counter() < began + seconds:
                timed_get(connection, next(wanted))
                count += 1
            return count

    with on_core(1), ThreadPoolExecutor(PLAYERS) as pool:
        return sum(pool.map(play, range(PLAYERS))) / (time.perf_counter() - began)


def requests_at_scale(servers: Servers | None, episodes: int, seconds: float) -> None:
    name = "PostgreSQL" if servers else "SQLite"
    with deployed(servers) as site:
        if servers:
            site.start("worker")
        status = site.operator.submit(SAMPLE, language="en")
        site.operator.done(status)
        paths = {"Status": status, f"List of {PAGE}": f"/v1/episodes?limit={PAGE}"}
        before = {what: median_ms(site.port, path) for what, path in paths.items()}
        fill(site, episodes)
        for what, path in paths.items():
            after = median_ms(site.port, path)
            row(
                f"{what}, {name}: {episodes:,} episodes against one",
                f"{after:.2f} against {before[what]:.2f} ms: {after / before[what]:.2f} times",
                "at most 2",
            )
        if not servers:
            downloads(site, site.operator.get(f"{status}/trailer.mp3").content, seconds)


def downloads(site: Deployment, mp3: bytes, seconds: float) -> None:
    ids = [f"{number:024x}" for number in range(1, COLD_TRAILERS + 1)]
    for id in ids:
        EpisodeFiles.of(site.files, id).trailer(id, 1).write(TRAILER_AUDIO, mp3)
    file, port = site.folder / "bare.mp3", free_port()
    file.write_bytes(mp3)
    with on_core(0):
        bare = subprocess.Popen([sys.executable, "-c", BARE_APP, file, str(port)])
    try:
        until(lambda: listening(port))
        baseline = per_second(port, ["/"], seconds)
    finally:
        bare.kill()
        bare.wait()
    for what, some in ("one trailer", ids[:1]), (f"{COLD_TRAILERS} trailers in turn", ids):
        rate = per_second(site.port, [f"/t/{id}.mp3" for id in some], seconds)
        row(
            f"Downloads of {what} ({len(mp3) / 1e6:.1f} MB) against bare Starlette",
            f"{rate:.0f} against {baseline:.0f} a second: {rate / baseline:.2f} times",
            "at least 0.5",
        )


def timed(site: Deployment, method: str, path: str, **options: Any) -> tuple[float, Any]:
    began = time.perf_counter()
    answer = site.operator.request(method, path, **options)
    answer.raise_for_status()
    return time.perf_counter() - began, answer


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: Any) -> None:
        pass


@contextmanager
def hosting(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def age(site: Deployment, finished_show: str) -> None:
    """Marks half of the jobs done and a sixteenth failed, and all those of one show done."""
    jobs, episodes = tables.jobs, tables.episodes
    digit = sa.func.substr(jobs.c.id, 24)
    with site.database.begin() as transaction:
        result = transaction.execute(sa.select(jobs.c.result).where(jobs.c.attempt > 0)).scalar()
        done = jobs.update().where((digit < "8") | (jobs.c.show_id == finished_show))
        transaction.execute(done.values(status="done", held=False, result=result))
        failed = jobs.update().where(digit == "8", jobs.c.status == "queued")
        transaction.execute(failed.values(status="failed", error_code="download_failed", error="-"))
        doubted = episodes.update().where(sa.func.substr(episodes.c.id, 24) == "0")
        transaction.execute(doubted.values(needs_review=True))
        if site.servers:  # As autovacuum would have, over the weeks that this stands for.
            transaction.exec_driver_sql("ANALYZE")


def catalogue(servers: Servers | None, episodes: int) -> None:
    """Shows are imported paused, so nothing is downloaded."""
    name = f"{episodes:,} episodes, {'PostgreSQL' if servers else 'SQLite'}"
    with deployed(servers) as site, hosting(site.folder) as host:
        if servers:
            site.start("worker")
        site.operator.done(site.operator.submit(SAMPLE, language="en"))
        notes = f"<description>{'Some words about the episode. ' * 60}</description>"
        items = [feeds.item(number, more=notes) for number in range(FEED_ITEMS)]
        for number in range(-(-episodes // FEED_ITEMS)):
            (site.folder / f"{number}.xml").write_bytes(feeds.document(items, f"Show {number}"))
            wanted = {"feed_url": f"{host}/{number}.xml", "paused": True}
            importing, answer = timed(site, "POST", "/v1/shows", json=wanted)
        row(f"Import of a {FEED_ITEMS:,}-item feed, {name}", f"{importing:.2f} s", "")
        show = answer.json()
        age(site, show["id"])
        for what, path in {
            "Search that finds nothing": "/v1/episodes?limit=50&q=zebra",
            "Search within a status": "/v1/episodes?limit=50&q=episode&status=cancelled",
            "Needs review": "/v1/episodes?limit=50&needs_review=true",
            "Failures of one cause": "/v1/episodes?limit=50&cause=download_failed",
            "One show's episodes": f"/v1/episodes?limit=50&show_id={show['id']}",
            "List of 50 shows": "/v1/shows?limit=50",
            "Operations": "/v1/operations",
            f"Preview feed of {FEED_ITEMS:,}": show["preview_feed"].removeprefix(site.base),
        }.items():
            row(f"{what}, {name}", f"{median_ms(site.port, path, 9):.0f} ms", "")
        seconds, answer = timed(site, "POST", "/v1/episodes/retry", json={})
        row(f"Retry of {answer.json()['retried']:,} failures, {name}", f"{seconds:.2f} s", "")


def long_episode(folder: Path, words: list[dict[str, Any]]) -> tuple[Path, str]:
    """The sample over and over for four hours, as a 44.1 kHz MP3, and its transcript."""
    samples = recordings.read(SAMPLE_FILE, 44_100, "stereo")
    path = recordings.write(folder / "long.mp3", samples, 44_100)
    copies = -(-LONG_SECONDS * 44_100 // samples.shape[1])
    path.write_bytes(path.read_bytes() * copies)
    with open_source(path) as source:
        source.count(2 * LONG_SECONDS)
        step = source.seconds / copies
    segments = [
        word | {edge: word[edge] + copy * step for edge in ("startTime", "endTime")}
        for copy in range(copies)
        for word in words
    ]
    return path, json.dumps({"version": "1.0.0", "segments": segments})


def editor(servers: Servers | None) -> None:
    name = f"four hours in a {'bucket' if servers else 'folder'}"
    with deployed(servers, THREADS="") as site:
        if servers:
            site.start("worker")
        site.restart("serve")  # Now on every core, all of which an engine will keep busy.
        client = site.operator
        client.done(path := client.submit(SAMPLE, language="en"))
        words = client.get(f"{path}/transcript.json").json()["segments"]
        audio, transcript = long_episode(site.folder, words)
        upload = {"file": audio.read_bytes()}
        client.done(path := client.submit(upload | {"transcript": transcript}, language="en"))
        first, answer = timed(site, "GET", f"{path}/analysis")
        again, _ = timed(site, "GET", f"{path}/analysis")
        row(f"Analysis of {name}: first, and again", f"{first:.2f} and {again:.2f} s", "")
        row(f"Waveform of {name}", f"{median_ms(site.port, f'{path}/waveform', 9):.0f} ms", "")
        late, _ = timed(site, "GET", f"{path}/audio.wav", headers={"Range": "bytes=-100000"})
        row(f"Playing from the end of {name}", f"{1000 * late:.0f} ms", "")

        client.wait(client.submit(upload, language="en"), lambda job: job["progress"] > 0)
        sentences, times = answer.json()["sentences"], []
        for shift in range(5):
            firsts = range(len(sentences) - 3 - shift, 0, -len(sentences) // 8)
            clips = [[first, first + 2] for first in firsts]
            rendering, edit = timed(site, "PUT", f"{path}/edit", json={"clips": clips})
            times.append(rendering + timed(site, "GET", f"{path}/trailer.mp3")[0])
        length = edit.json()["trailer"]["duration"]
        row(
            f"An edit of {name} ({len(clips)} clips, {length:.0f} s), while a worker transcribes",
            f"median {statistics.median(times):.2f} s, slowest of five {max(times):.2f} s",
            "within 3",
        )


def uploads(servers: Servers, megabytes: int, bucket: bool) -> None:
    def upload(_: int) -> int:
        head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.mp3"\r\n\r\n'
        body = iter([head, *repeat(os.urandom(1000**2), megabytes), b"\r\n--b--\r\n"])
        with closing(http.client.HTTPConnection("127.0.0.1", site.port)) as connection:
            form = {"Content-Type": "multipart/form-data; boundary=b"}
            connection.request(
                "POST", "/v1/episodes", body, form | {"Authorization": f"Bearer {KEY}"}
            )
            return connection.getresponse().status

    with deployed(servers, **({} if bucket else {"STORAGE_URL": ""})) as site:
        with ThreadPoolExecutor(UPLOADS) as pool:
            assert set(pool.map(upload, range(UPLOADS))) == {202}
        status = Path(f"/proc/{site.process('serve').pid}/status").read_text()
        peak = int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6
        what = (
            f"{UPLOADS} uploads of {megabytes} MB at once, to a {'bucket' if bucket else 'folder'}"
        )
        row(f"The API's peak memory: {what}", f"{peak:.0f} MB", "under 300")


def workers(servers: Servers, jobs: int) -> None:
    def add_worker(name: str, core: int, total: int) -> None:
        with on_core(core):
            site.start(name)
        until(lambda: site.metrics()['workers{device="cpu"}'] == total)

    def submit() -> tuple[Any, str]:
        client = site.client()  # One client's copies of the sample would be transcribed once.
        return client, client.submit(SAMPLE, language="en")

    def seconds_for_all() -> float:
        began, submitted = time.time(), [submit() for _ in range(jobs)]
        while site.metrics()['jobs_waiting{priority="normal"}']:
            time.sleep(2)  # Asking more often would take time from the workers.
        ends = [client.done(path)["finished_at"] for client, path in submitted]
        return datetime.fromisoformat(max(ends)).timestamp() - began

    with deployed(servers) as site:
        add_worker("first", 1, 1)
        one = seconds_for_all()
        add_worker("second", 0, 2)
        two = seconds_for_all()
        row(
            f"Two one-core workers against one, on {jobs} three-minute episodes",
            f"{two:.1f} against {one:.1f} s: {one / two:.2f} times",
            "at least 1.8",
        )
        site.kill("second")
        client, path = submit()
        client.wait(path, lambda episode: episode["stage"] == "transcribe")
        site.kill("first")
        killed = time.perf_counter()
        site.start("second")
        client.wait(path, lambda episode: episode["attempts"] == 2)
        row("A killed worker's job restarts", f"{time.perf_counter() - killed:.1f} s", "within 30")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=100_000, help=f"over {COLD_TRAILERS}")
    parser.add_argument("--upload-mb", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=6, help="an even number")
    parser.add_argument("--seconds", type=float, default=4, help="for each download run")
    parser.add_argument("--only", action="append", choices=PARTS)
    options = parser.parse_args()
    parts = options.only or PARTS
    row("Measure", "Result", "Target")
    row("---", "---", "---")
    with running_servers() as servers:
        # Nothing is cut off here, so the tests' slow relay is left out.
        servers.s3.variables["AWS_ENDPOINT_URL"] = f"http://127.0.0.1:{servers.s3.inner_port}"
        for where in None, servers:
            if "requests" in parts:
                requests_at_scale(where, options.episodes, options.seconds)
            if "catalogue" in parts:
                catalogue(where, options.episodes)
            if "editor" in parts:
                editor(where)
            if "uploads" in parts:
                uploads(servers, options.upload_mb, bucket=where is not None)
        if "workers" in parts:
            workers(servers, options.jobs)


if __name__ == "__main__":
    main()
