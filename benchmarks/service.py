"""Measures the service as real processes on loopback, and prints a Markdown table.

Usage: python benchmarks/service.py [--only PART]... [OPTION]...

It needs Linux, two cores, the test extra and the servers from scripts/test-servers.
"""

import argparse
import http.client
import os
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import repeat

from harness import (
    FEED_ITEMS,
    KEY,
    SAMPLE,
    Deployment,
    Servers,
    age,
    deployed,
    feeds,
    fill,
    free_port,
    hosting,
    listening,
    long_episode,
    on_core,
    running_servers,
    until,
)
from neighbour import noisy_neighbour
from scaling import lost_worker, two_workers
from timing import median_ms, peak_mb, per_second, row, timed

from coldopen.service.episode_files import TRAILER_AUDIO, EpisodeFiles

PAGE = 20
UPLOADS = 20
PARTS = ("requests", "catalogue", "editor", "uploads", "neighbour", "workers", "restart")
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
        peak = peak_mb(site.process("serve").pid)
        what = (
            f"{UPLOADS} uploads of {megabytes} MB at once, to a {'bucket' if bucket else 'folder'}"
        )
        row(f"The API's peak memory: {what}", f"{peak:.0f} MB", "under 300")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=100_000, help=f"over {COLD_TRAILERS}")
    parser.add_argument("--upload-mb", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=1, help="for each of the two workers")
    parser.add_argument("--minutes", type=float, default=25, help="of each of those episodes")
    parser.add_argument("--noise-seconds", type=float, default=30)
    parser.add_argument("--seconds", type=float, default=4, help="for each download run")
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--no-postgresql", action="store_true", help="but for workers and restart")
    options = parser.parse_args()
    parts = options.only or PARTS
    row("Measure", "Result", "Target")
    row("---", "---", "---")
    if "neighbour" in parts:
        noisy_neighbour(options.noise_seconds)
    with running_servers() as servers:
        # Nothing is cut off here, so the tests' slow relay is left out.
        servers.s3.variables["AWS_ENDPOINT_URL"] = f"http://127.0.0.1:{servers.s3.inner_port}"
        for where in [None] if options.no_postgresql else [None, servers]:
            if "requests" in parts:
                requests_at_scale(where, options.episodes, options.seconds)
            if "catalogue" in parts:
                catalogue(where, options.episodes)
            if "editor" in parts:
                editor(where)
            if "uploads" in parts:
                uploads(servers, options.upload_mb, bucket=where is not None)
        if "workers" in parts:
            two_workers(servers, options.jobs, options.minutes)
        if "restart" in parts:
            lost_worker(servers)


if __name__ == "__main__":
    main()
