"""A bounded number of threads for waiting on other hosts, of which no client gets them all."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable

Task = Callable[[], object]


class FairThreads:
    def __init__(self, slots: int, share: int) -> None:
        self._slots, self._share = slots, share
        self._clients: dict[threading.Thread, str] = {}

    def fill(self, clients: Iterable[str], take: Callable[[str], Task | None]) -> None:
        """Starts the tasks that `take` gives, first for the clients with the fewest running."""
        self._clients = {thread: of for thread, of in self._clients.items() if thread.is_alive()}
        held, waiting = Counter(self._clients.values()), list(clients)
        while waiting and len(self._clients) < self._slots:
            client = min(waiting, key=held.__getitem__)
            if held[client] < self._share and (task := take(client)):
                self._clients[thread := threading.Thread(target=task, daemon=True)] = client
                held[client] += 1
                thread.start()
            else:
                waiting.remove(client)

    def join(self) -> None:
        for thread in self._clients:
            thread.join()
