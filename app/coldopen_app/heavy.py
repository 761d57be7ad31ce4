"""The queue for a request's slow work, so that no client can hold up another's requests.

    result = await heavy.run(request, heavy.EDITS, desk.revise, clips, analysis)

A request waits without a thread, and is dropped if its client hangs up meanwhile. Work that has
begun is finished. In a lane with `children`, the function, its arguments and its result must
pickle: a module's function does, and so does a method of an object that holds the `Stores`.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import ParamSpec, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import Request, params
from starlette.requests import ClientDisconnect

from coldopen_app import admission
from coldopen_app.fair_slots import FairSlots, Limits
from coldopen_app.subprocesses import Children, Subprocesses

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Lane:
    limits: Limits
    children: Children | None = None


# Each kind has children of its own, which load and hold only what that kind needs.
EDITING = Children("editing", idle_seconds=900)
EXPORTING = Children("exporting", idle_seconds=20)
PARSING = Children("parsing", idle_seconds=20)

# Seconds of computing that a person waits for. A render holds some hundred megabytes.
EDITS = Lane(Limits(slots=2, share=1, waiting=16), EDITING)
# Minutes of computing.
EXPORTS = Lane(Limits(slots=2, share=1, waiting=16), EXPORTING)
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
        self._children = {kind: Subprocesses(kind) for kind in (EDITING, EXPORTING, PARSING)}
        self._slots: dict[Lane, FairSlots] = {}

    def slots(self, lane: Lane) -> FairSlots:
        return self._slots.setdefault(lane, FairSlots(lane.limits))

    def children(self, kind: Children) -> Subprocesses:
        return self._children[kind]

    def retire(self) -> None:
        for subprocesses in self._children.values():
            subprocesses.retire()

    def close(self) -> None:
        for subprocesses in self._children.values():
            subprocesses.close()

    @asynccontextmanager
    async def turn(self, lane: Lane, client: str, request: Request | None) -> AsyncIterator[None]:
        slots = self.slots(lane)
        ticket = slots.join(client)
        try:
            if request:
                admission.end_turn(request)
            if not ticket.done():
                await _wait(ticket, request)
            yield
        finally:
            slots.leave(client, ticket)

    async def call(self, call: Callable[[], T], children: Children | None = None) -> T:
        """Within a turn."""
        work = partial(self.children(children).run, call) if children else call
        # With a limiter of its own, it takes none of the threads that answer quick requests.
        return await to_thread.run_sync(work, limiter=CapacityLimiter(1))

    async def run(
        self, lane: Lane, client: str, call: Callable[[], T], request: Request | None = None
    ) -> T:
        async with self.turn(lane, client, request):
            return await self.call(call, lane.children)


async def _wait(ticket: asyncio.Future[None], request: Request | None) -> None:
    gone = asyncio.create_task(_hang_up(request)) if request else asyncio.Future()
    try:
        await asyncio.wait([ticket, gone], return_when=asyncio.FIRST_COMPLETED)
        if gone.done():
            raise ClientDisconnect
    finally:
        gone.cancel()


def work_of(request: Request) -> HeavyWork:
    work: HeavyWork = request.app.state.service.heavy
    return work


def needs_room(lane: Lane) -> list[params.Depends]:
    """As a route's `dependencies`, it answers 429 before anything is looked up."""

    async def check(request: Request) -> None:
        work_of(request).slots(lane).check_room(request.state.key.client)

    return [params.Depends(check)]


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
