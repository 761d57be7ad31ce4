"""Sets up what the service's benchmarks measure: a deployment, its catalogue, a long episode."""

import json
import math
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import sqlalchemy as sa

import coldopen
from coldopen.audio.reader import open_source
from coldopen.service.db import tables

# Ahead of the script's own folder, where `service` would mean service.py.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import recordings
from service import feeds
from service.checks import sent
from service.deployment import KEY, Deployment
from service.hosts import dripping, loopback_host
from service.servers import Servers, free_port, listening, running_servers, until

# The benchmarks take the tests' helpers from here, so that the path is set before they load.
__all__ = [
    "KEY",
    "Deployment",
    "Servers",
    "dripping",
    "feeds",
    "free_port",
    "listening",
    "loopback_host",
    "running_servers",
    "sent",
    "until",
]

SAMPLE_FILE = Path(coldopen.__file__).parent / "sample/episode.mp3"
SAMPLE = {"file": ("a.mp3", SAMPLE_FILE.read_bytes())}
CORES = sorted(os.sched_getaffinity(0))
DEFAULTS = {"MODEL": "", "CLIP_MODEL": "", "LEASE_SECONDS": "", "RETRY_SECONDS": "", "THREADS": 1}
FEED_ITEMS = 2000
LONG_SECONDS = 4 * 3600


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


def long_episode(
    folder: Path, words: list[dict[str, Any]], seconds: float = LONG_SECONDS, format: str = "mp3"
) -> tuple[Path, str]:
    """The sample over and over, as MP3 or AAC at 44.1 kHz, and its transcript."""
    samples = recordings.read(SAMPLE_FILE, 44_100, "stereo")
    path = recordings.write(folder / f"long.{format}", samples, 44_100)
    copies = math.ceil(seconds * 44_100 / samples.shape[1])
    path.write_bytes(path.read_bytes() * copies)
    with open_source(path) as source:
        source.count(2 * copies * samples.shape[1] / 44_100)
        step = source.seconds / copies
    segments = [
        word | {edge: word[edge] + copy * step for edge in ("startTime", "endTime")}
        for copy in range(copies)
        for word in words
    ]
    return path, json.dumps({"version": "1.0.0", "segments": segments})
