"""What several of the service's tests share."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from service.servers import PATIENCE

# For tests of what is the same in both modes, or exists in one.
one_machine = pytest.mark.parametrize("deployment", ["embedded"], indirect=True)
many_machines = pytest.mark.parametrize("deployment", ["rq"], indirect=True)


def problem(answer, status, code=None):
    """Checks an RFC 9457 answer, and returns its sentence."""
    assert answer.status_code == status, answer.text
    assert answer.headers["Content-Type"] == "application/problem+json"
    body = answer.json()
    assert body["status"] == status and body["title"] and "\n" not in body["detail"]
    assert code in (None, body["code"])
    assert ("Retry-After" in answer.headers) == (status in (429, 503))
    return body["detail"]


@contextmanager
def unfinished_upload(site, key, size, path="/v1/episodes", headers=""):
    """A connection that has sent a request's head, and none of its body."""
    with socket.create_connection(("127.0.0.1", site.port), timeout=PATIENCE) as connection:
        connection.sendall(
            f"POST {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {key}\r\n"
            f"Expect: 100-continue\r\nContent-Length: {size}\r\n{headers}\r\n".encode()
        )
        yield connection


def at_once(function, values):
    barrier = threading.Barrier(len(values))

    def call(value):
        barrier.wait()
        return function(value)

    with ThreadPoolExecutor(len(values)) as pool:
        return list(pool.map(call, values))


def sent(client, method, path, body=None):
    """A connection with a request on it, whose answer nobody need wait for."""
    data = json.dumps(body).encode() if body else b""
    connection = socket.create_connection(("127.0.0.1", int(client.base.split(":")[2])), PATIENCE)
    connection.sendall(
        f"{method} {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {client.key}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n".encode()
        + data
    )
    return connection


def status_of(connection):
    """100 means that the server has begun to read the body."""
    return int(connection.recv(4096).split()[1])
