"""A key's requests start one after the other, so that its burst slows only itself.

Threads share the interpreter's lock, so running them all at once would end none sooner, and would
put every other client's request behind forty threads. The rest wait in the event loop, where they
cost nothing. A request ends its turn before it waits for its body, or in the queue for slow work.
"""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

from fastapi import Request

from coldopen_app.fair_slots import FairSlots, Limits

AT_ONCE = 8
WAITING = 5000
HEAD_START_SECONDS = 0.02  # One that takes longer is likely waiting, so the next may start.


async def _take(slots: FairSlots, credential: str, held: ExitStack) -> None:
    ticket = slots.join(credential)
    held.callback(slots.leave, credential, ticket)
    await asyncio.shield(ticket)  # Cancelled, it would look as if it had been granted.


class Admission:
    def __init__(self) -> None:
        self._running = FairSlots(Limits(sys.maxsize, AT_ONCE, WAITING))
        self._starting = FairSlots(Limits(sys.maxsize, 1, WAITING))

    @asynccontextmanager
    async def turn(self, request: Request, credential: str) -> AsyncIterator[None]:
        """It goes by the credential, since finding out whose that is takes a thread already."""
        with ExitStack() as held:
            await _take(self._running, credential, held)
            await _take(self._starting, credential, ahead := held.enter_context(ExitStack()))
            timer = asyncio.get_running_loop().call_later(HEAD_START_SECONDS, ahead.close)
            held.callback(timer.cancel)
            request.state.turn = held
            yield


def end_turn(request: Request) -> None:
    """If the request has one."""
    getattr(request.state, "turn", ExitStack()).close()
