"""Two workers against one, and the loss of one."""

import json
import subprocess
import sys
import time
from datetime import datetime

from harness import SAMPLE, Deployment, Servers, deployed, long_episode, on_core, until
from timing import row

TIMED = """
import time, numpy
square, began = numpy.ones((1000, 1000), "float32"), time.perf_counter()
%s
print(time.perf_counter() - began)
"""
PLAIN_WORK = {
    "in a Python loop": "for number in range(20_000_000): number * number",
    "multiplying matrices": "for _ in range(60): square @ square",
}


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


def _ceiling(program: str) -> float:
    """What two copies of a program get done on a core each, against one alone."""

    def seconds(cores: list[int]) -> float:
        running = []
        for core in cores:
            with on_core(core):
                command = [sys.executable, "-c", program]
                running.append(subprocess.Popen(command, stdout=subprocess.PIPE))
        return max(float(process.communicate()[0]) for process in running)

    alone, together = zip(*((seconds([1]), seconds([0, 1])) for _ in range(2)), strict=True)
    return 2 * sum(alone) / sum(together)


def two_workers(servers: Servers, jobs: int, minutes: float) -> None:
    """Each worker does `jobs` episodes. Both times include a worker's first job."""
    for what, work in PLAIN_WORK.items():
        row(f"Two processes against one, {what}", f"{_ceiling(TIMED % work):.2f} times", "")
    with deployed(servers, STORAGE_URL="") as site:
        audio = long_episode(site.folder, [], minutes * 60)[0].read_bytes()
        seconds = []
        for count, (name, core) in enumerate({"first": 1, "second": 0}.items(), 1):
            _add_worker(site, name, core)
            seconds.append(_seconds_for(site, audio, count * jobs))
        one, two = seconds
        row(
            f"Two one-core workers against one, on episodes of about {minutes:g} minutes",
            f"{2 * jobs} in {two:.1f} s against {jobs} in {one:.1f} s: {2 * one / two:.2f} times",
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
