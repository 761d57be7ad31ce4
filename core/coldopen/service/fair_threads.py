"""A bounded number of threads for waiting on other hosts, of which no client gets them all."""

import math
import threading
from collections import Counter
from collections.abc import Callable, Iterable

Task = Callable[[], object]


class FairThreads:
    def __init__(self, slots: int, share: int) -> None:
        self._slots, self._share = slots, share
        self._clients: dict[threading.Thread, str] = {}

    def fill(
        self, clients: Iterable[str], take: Callable[[str], Task | None], each: float = math.inf
    ) -> None:
        """Starts up to `each` of a client's tasks, first for those with the fewest running."""
        self._clients = {thread: of for thread, of in self._clients.items() if thread.is_alive()}
        held = Counter(self._clients.values())
        most = {client: min(self._share, held[client] + each) for client in clients}
        while most and len(self._clients) < self._slots:
            client = min(most, key=held.__getitem__)
            if held[client] < most[client] and (task := take(client)):
                self._clients[thread := threading.Thread(target=task, daemon=True)] = client
                held[client] += 1
                thread.start()
            else:
                del most[client]
