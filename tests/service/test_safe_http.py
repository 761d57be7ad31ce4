"""The guards on addresses, tried only against this test's own loopback servers."""

import gzip
import hashlib
import time

import pytest
import requests

from coldopen.errors import BadInputError, DownloadError, RefusedDownloadError, TooLargeError
from coldopen.progress import silent
from coldopen.service.safe_http import MAX_REDIRECTS, GuardedSession, check_address, download


@pytest.fixture
def fetch(host, tmp_path):
    def fetch(path, allow=host.address, seconds=60):
        url = path if "://" in path else host.url + path
        return download(url, tmp_path / "file", allow, 10_000, seconds, silent)

    return fetch


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_never_connected_to(host, fetch, name):
    url = f"http://{name}:{host.server_port}/"
    with pytest.raises(
        (RefusedDownloadError, DownloadError) if "[" in name else RefusedDownloadError
    ):
        fetch(url, allow="")
    with GuardedSession("") as session, pytest.raises(requests.RequestException):
        session.post(url)
    assert host.calls == []


def test_an_allowed_host_cannot_lead_to_another(host, new_host, fetch, tmp_path):
    inner = new_host()
    (tmp_path / "secret").write_text("secret")
    for target in (
        inner.url,
        f"http://{host.address}@{inner.address}/",
        (tmp_path / "secret").as_uri(),
    ):
        host.routes["/"] = lambda handler, target=target: handler.reply(302, Location=target)
        with pytest.raises(RefusedDownloadError):
            fetch("/")
    assert inner.calls == []


def test_a_proxy_in_the_environment_is_not_used(host, new_host, fetch, monkeypatch):
    proxy = new_host()
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    fetch("/")
    assert (len(host.calls), proxy.calls) == (1, [])


def test_redirects_are_followed_up_to_the_cap(host, fetch):
    for number in range(1, MAX_REDIRECTS + 2):
        # The body that is promised never comes, and must not be waited for.
        headers = {"Location": f"/{number - 1}", "Content-Length": 10**9}
        host.routes[f"/{number}"] = lambda handler, headers=headers: handler.reply(302, **headers)
    host.routes["/0"] = lambda handler: handler.reply(200, b"audio")
    assert fetch(f"/{MAX_REDIRECTS}") == hashlib.sha256(b"audio").hexdigest()
    with pytest.raises(RefusedDownloadError, match="redirects"):
        fetch(f"/{MAX_REDIRECTS + 1}")


@pytest.mark.parametrize(
    ("status", "body", "headers", "error"),
    [
        (200, b"", {"Content-Length": 10_001}, TooLargeError),
        (200, bytes(10_001), {"Content-Length": None}, TooLargeError),
        (200, gzip.compress(bytes(10**6)), {"Content-Encoding": "gzip"}, TooLargeError),
        (200, b"half", {"Content-Length": 8}, DownloadError),
        (429, b"", {}, DownloadError),
        (403, b"", {}, RefusedDownloadError),
    ],
    ids=["declared", "undeclared", "compressed", "cut short", "busy", "forbidden"],
)
def test_bad_answers(host, fetch, status, body, headers, error):
    host.routes["/"] = lambda handler: handler.reply(status, body, **headers)
    with pytest.raises(error):
        fetch("/")


def test_a_trickle_meets_the_deadline(host, fetch):
    def trickle(handler):
        handler.reply(200, **{"Content-Length": 5000})
        for _ in range(5000):
            handler.wfile.write(b"x")
            time.sleep(0.02)

    host.routes["/"] = trickle
    with pytest.raises(DownloadError, match="took more"):
        fetch("/", seconds=0.2)


def test_plainly_bad_addresses_are_refused_without_the_network(host):
    for address in "http://", "http://:80/", "file:///a.mp3", host.url, "http://[::1]/":
        with pytest.raises(BadInputError):
            check_address(address, "")
    check_address(host.url, f"other, {host.address}")
    assert host.calls == []
