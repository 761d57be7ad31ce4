"""Runs the API on a socket."""

import gc
import math
import shlex
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from coldopen.errors import ColdopenError
from coldopen_app.api import create_app
from coldopen_app.context import Service

BACKLOG = 2048
# A request gives up the interpreter's lock some thirty times. Beside a thread that computes, it
# waits this long each time to get it back, and the default is 5 ms.
SWITCH_SECONDS = 0.0005


class _Uvicorn(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The command handles signals, so that requests and the job in hand drain together."""
        yield


class Server:
    def __init__(self, service: Service, host: str, port: int) -> None:
        self._service = service
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family, backlog=BACKLOG)
        except OSError as error:
            raise ColdopenError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
        # An access log would hold trailers' secret addresses.
        config = uvicorn.Config(create_app(service), log_config=None, access_log=False)
        self._uvicorn = _Uvicorn(config)

    def greeting(self) -> str:
        host, port = self._socket.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        # The key itself is not printed, because this output often ends up in a log.
        path = self._service.key_file
        key = f"$(cat {shlex.quote(str(path))})" if path else "$COLDOPEN_API_KEY"
        return (
            f"Coldopen is at {address}, and its API is described at {address}/docs\n"
            "To sign in, open this link, which works once within an hour:\n"
            f"  {address}{self._service.sessions.sign_in_path()}\n"
            "To make a trailer:\n"
            f"  KEY={key}\n"
            f'  curl -H "Authorization: Bearer $KEY" -F file=@episode.mp3 {address}/v1/episodes'
        )

    def run(self) -> None:
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.collect()
        gc.freeze()  # A full collection would stop every request to go through all the modules.
        self._uvicorn.run([self._socket])

    def stop(self, within: float) -> None:
        self._uvicorn.config.timeout_graceful_shutdown = max(1, math.ceil(within))
        self._uvicorn.should_exit = True
