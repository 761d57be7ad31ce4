"""A key's requests start one after the other, so that its burst slows only itself.

Threads share the interpreter's lock, so running them all at once would end none sooner, and would
put every other client's request behind forty threads. The rest wait in the event loop, before they
are even routed. A request holds no turn while it waits for its body or in the queue for slow work,
nor once its answer has begun.
"""

import asyncio
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from coldopen_app.fair_slots import FairSlots, Limits

AT_ONCE = 8
HEAD_START_SECONDS = 0.02  # One that takes longer is likely waiting, so the next may start.


class Admission:
    """Middleware. It goes by the credential, since finding out whose that is takes a thread."""

    def __init__(self, app: ASGIApp, credential_of: Callable[[HTTPConnection], str]) -> None:
        self._app, self._credential_of = app, credential_of
        self._running = FairSlots(Limits(sys.maxsize, AT_ONCE, sys.maxsize))
        self._starting = FairSlots(Limits(sys.maxsize, 1, sys.maxsize))
        self._lone: set[asyncio.Future[None]] = set()  # Of the requests that are part of no burst.

    async def _begin(self, credential: str, turn: ExitStack) -> None:
        loop, head_start, queued = asyncio.get_running_loop(), ExitStack(), False
        turn.enter_context(head_start)
        limits = [(self._running, turn), (self._starting, head_start)] if credential else []
        for slots, held in limits:
            held.callback(slots.leave, credential, ticket := slots.join(credential))
            queued |= not ticket.done()
            await asyncio.shield(ticket)  # Cancelled, it would look as if it had been granted.
        if not queued:
            self._lone.add(ended := loop.create_future())
            head_start.callback(self._lone.remove, ended)
            head_start.callback(ended.set_result, None)
        elif self._lone:
            await asyncio.wait(self._lone)
        head_start.callback(loop.call_later(HEAD_START_SECONDS, head_start.close).cancel)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        credential, turn = self._credential_of(HTTPConnection(scope)), ExitStack()
        scope["turn"] = turn

        async def receive_out_of_turn() -> Message:
            turn.close()
            message = await receive()
            whole = message["type"] == "http.request" and not message.get("more_body")
            # A streamed answer to a GET receives only to learn of a hang-up.
            if whole and "turn" in scope and scope["method"] != "GET":
                await self._begin(credential, turn)
            return message

        async def send_out_of_turn(message: Message) -> None:
            end_turn(scope)
            await send(message)

        with closing(turn):
            await self._begin(credential, turn)
            await self._app(scope, receive_out_of_turn, send_out_of_turn)


def end_turn(scope: Scope) -> None:
    """For good."""
    scope.pop("turn", ExitStack()).close()
