"""What the service's child processes have in common."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable

from coldopen.service.logs import start_logging

# A fork would copy this process's threads' locks, and breaks CUDA.
SPAWN = multiprocessing.get_context("spawn")


def become_child(niceness: int, clean_up: Callable[[], object] = lambda: None) -> None:
    """From here on this process gives way to others, and lives only as long as its parent."""
    # Terminals and service managers signal the whole group, but the parent decides how to stop.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if os.name == "posix":
        os.nice(niceness)
    threading.Thread(target=die_with_parent, args=[clean_up], daemon=True).start()
    start_logging()


def die_with_parent(clean_up: Callable[[], object]) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        clean_up()
        os._exit(1)
