"""A time limit on a whole HTTP exchange.

A socket's timeout starts anew with each byte, so a host that drips its TLS handshake, its headers
or its body never meets it. Here a timer shuts the exchange's sockets down instead.
"""

import socket
import threading
from contextlib import suppress
from typing import Any, Self

from requests.adapters import HTTPAdapter


class Deadline:
    """It runs within a `with` block."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.passed = seconds, False
        self._sockets: list[socket.socket] = []
        self._lock = threading.Lock()
        self._timer = threading.Timer(seconds, self.expire)
        self._timer.daemon = True

    def __enter__(self) -> Self:
        self._timer.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._timer.cancel()
        with self._lock:
            while self._sockets:
                self._sockets.pop().close()

    def expire(self) -> None:
        """Any thread may call this, to end the exchange early."""
        with self._lock:
            self.passed = True
            for each in self._sockets:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)

    def _watch(self, connected: socket.socket) -> socket.socket:
        with self._lock:
            self._sockets.append(connected.dup())  # TLS takes the original's descriptor away.
        if self.passed:
            self.expire()
        return connected

    def cover(self, adapter: HTTPAdapter) -> HTTPAdapter:
        """Puts every connection that the adapter opens under this deadline."""
        watch, manager = self._watch, adapter.poolmanager

        def watched(pool: Any) -> type:
            class Connection(pool.ConnectionCls):  # type: ignore[misc]
                def _new_conn(self) -> socket.socket:
                    return watch(super()._new_conn())

            return type(pool.__name__, (pool,), {"ConnectionCls": Connection})

        manager.pool_classes_by_scheme = {
            scheme: watched(pool) for scheme, pool in manager.pool_classes_by_scheme.items()
        }
        return adapter
