"""Times requests to a deployment, and prints the results as rows of a Markdown table."""

import http.client
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle
from pathlib import Path
from typing import Any

from harness import KEY, Deployment, on_core

PLAYERS = 8


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def peak_mb(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6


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


def timed(site: Deployment, method: str, path: str, **options: Any) -> tuple[float, Any]:
    began = time.perf_counter()
    answer = site.operator.request(method, path, **options)
    answer.raise_for_status()
    return time.perf_counter() - began, answer
