"""The queue for a request's slow work, so that no client can hold up another's requests.

    result = await heavy.run(request, heavy.EDITS, desk.revise, clips, analysis)

A request waits without a thread, and is dropped if its client hangs up meanwhile. Work that has
begun is finished. In a lane with `subprocess`, the function, its arguments and its result must
pickle: a module's function does, and so does a method of an object that holds the `Service`.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import ParamSpec, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import Request
from starlette.requests import ClientDisconnect

from coldopen_app.fair_slots import FairSlots, Limits
from coldopen_app.subprocesses import Subprocesses

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Lane:
    limits: Limits
    subprocess: bool = False


# Seconds of computing that a person waits for. A render holds some hundred megabytes.
EDITS = Lane(Limits(slots=2, share=1, waiting=16), subprocess=True)
# Minutes of computing.
EXPORTS = Lane(Limits(slots=2, share=1, waiting=16), subprocess=True)
# Waiting for a feed's host.
FEEDS = Lane(Limits(slots=12, share=3, waiting=16))
# Storing an upload in a bucket holds some of it in memory. A refusal here would waste the upload.
UPLOADS = Lane(Limits(slots=3, share=2, waiting=1000))
# Tenths of a second, of which a client may well want many at once.
READS = Lane(Limits(slots=4, share=1, waiting=1000))


async def _hang_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


class HeavyWork:
    def __init__(self) -> None:
        self.subprocesses = Subprocesses()
        self._slots: dict[Lane, FairSlots] = {}

    async def run(
        self, lane: Lane, client: str, call: Callable[[], T], request: Request | None = None
    ) -> T:
        slots = self._slots.setdefault(lane, FairSlots(lane.limits))
        ticket = slots.join(client)
        try:
            if not ticket.done():
                await _wait(ticket, request)
            work = partial(self.subprocesses.run, call) if lane.subprocess else call
            # With a limiter of its own, it takes none of the threads that answer quick requests.
            return await to_thread.run_sync(work, limiter=CapacityLimiter(1))
        finally:
            slots.leave(client, ticket)


async def _wait(ticket: asyncio.Future[None], request: Request | None) -> None:
    gone = asyncio.create_task(_hang_up(request)) if request else asyncio.Future()
    try:
        await asyncio.wait([ticket, gone], return_when=asyncio.FIRST_COMPLETED)
        if gone.done():
            raise ClientDisconnect
    finally:
        gone.cancel()


def work_of(request: Request) -> HeavyWork:
    work: HeavyWork = request.app.state.heavy
    return work


async def run(
    request: Request, lane: Lane, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Calls the function in the turn of the request's client. The body must have been read."""
    call = partial(function, *args, **kwargs)
    return await work_of(request).run(lane, request.state.key.client, call, request)


async def stream(request: Request, blocks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """For a streamed answer, each block of which takes a turn. It ends when its client hangs up."""
    work, client = work_of(request), request.state.key.client
    while (block := await work.run(READS, client, lambda: next(blocks, None))) is not None:
        yield block
