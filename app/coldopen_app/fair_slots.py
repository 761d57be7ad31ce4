"""A semaphore whose slots go to clients in turn."""

import asyncio
from collections import Counter
from dataclasses import dataclass

from coldopen_app.problems import HttpProblem


@dataclass(frozen=True)
class Limits:
    slots: int
    share: int  # The most slots that one client holds. Below `slots`, it leaves room for another.
    waiting: int  # The most that one client has waiting.


class FairSlots:
    """Only the event loop touches it."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._held: Counter[str] = Counter()
        self._lines: dict[str, list[asyncio.Future[None]]] = {}  # The next client's comes first.

    def check_room(self, client: str) -> None:
        if (waiting := len(self._lines.get(client, ()))) >= self._limits.waiting:
            detail = f"You have {waiting} such requests waiting; send more after those."
            raise HttpProblem(429, "busy", detail)

    def join(self, client: str) -> asyncio.Future[None]:
        """A ticket, which is done once the client holds a slot. It must be given to `leave`."""
        self.check_room(client)
        line = self._lines.setdefault(client, [])
        line.append(ticket := asyncio.get_running_loop().create_future())
        self._grant()
        return ticket

    def leave(self, client: str, ticket: asyncio.Future[None]) -> None:
        if ticket.done():
            self._held -= Counter([client])
        else:
            self._lines[client].remove(ticket)
        self._grant()

    def _grant(self) -> None:
        """Each call follows one arrival or departure, so one slot at most can be given."""
        self._lines = {client: line for client, line in self._lines.items() if line}
        entitled = [client for client in self._lines if self._held[client] < self._limits.share]
        if entitled and self._held.total() < self._limits.slots:
            client = min(entitled, key=self._held.__getitem__)
            self._lines[client] = line = self._lines.pop(client)
            line.pop(0).set_result(None)
            self._held[client] += 1
