"""Two workers against one, and the loss of one."""

import json
import time
from datetime import datetime

from harness import SAMPLE, Deployment, Servers, deployed, long_episode, on_core, until
from timing import row


def _add_worker(site: Deployment, name: str, core: int) -> None:
    """It shares the API's data folder, as in the compose file."""
    ready = site.metrics()['workers{device="cpu"}']
    with on_core(core):
        site.start(name, DATA_DIR=site.folder / "serve")
    until(lambda: site.metrics()['workers{device="cpu"}'] > ready)


def _seconds_for(site: Deployment, audio: bytes, jobs: int) -> float:
    """From the first start to the last end. The log is watched, since requests would take time."""
    earlier = len(site.log())
    for _ in range(jobs):  # One client's copies would be transcribed once.
        site.client().submit({"file": audio}, language="en")
    while (log := site.log()[earlier:]).count("Job done") < jobs:
        assert "Job failed" not in log, log
        time.sleep(0.5)
    lines = [json.loads(line) for line in log.splitlines() if '"Job ' in line]
    times = [datetime.fromisoformat(line["time"]).timestamp() for line in lines]
    return max(times) - min(times)


def two_workers(servers: Servers, jobs: int, minutes: float) -> None:
    with deployed(servers, STORAGE_URL="") as site:
        audio = long_episode(site.folder, [], minutes * 60)[0].read_bytes()
        _add_worker(site, "first", 1)
        one = _seconds_for(site, audio, jobs)
        _add_worker(site, "second", 0)
        two = _seconds_for(site, audio, jobs)
        row(
            f"Two one-core workers against one, on {jobs} episodes of about {minutes:g} minutes",
            f"{two:.1f} against {one:.1f} s: {one / two:.2f} times",
            "at least 1.8",
        )


def lost_worker(servers: Servers) -> None:
    with deployed(servers, STORAGE_URL="") as site:
        _add_worker(site, "first", 1)
        path = site.operator.submit(SAMPLE, language="en")
        site.operator.wait(path, lambda episode: episode["stage"] == "transcribe")
        site.kill("first")
        killed = time.perf_counter()
        site.start("second", DATA_DIR=site.folder / "serve")
        site.operator.wait(path, lambda episode: episode["attempts"] == 2)
        row("A killed worker's job restarts", f"{time.perf_counter() - killed:.1f} s", "within 30")
