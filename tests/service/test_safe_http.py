"""The guards on addresses, tried only against this test's own loopback servers."""

import gzip
import hashlib
import io
import re
import ssl
import subprocess
from functools import partial

import pytest
import requests
from requests_hardened.ip_filter_adapter import IPFilterAdapter

from coldopen.errors import BadInputError, DownloadError, RefusedDownloadError, TooLargeError
from coldopen.service import safe_http
from coldopen.service.deadline import Deadline
from coldopen.service.safe_http import MAX_REDIRECTS, GuardedSession, check_address, download
from service.hosts import dripping


@pytest.fixture
def fetch(host):
    def fetch(path, allow=host.address, seconds=60):
        url = path if "://" in path else host.url + path
        return download(url, io.BytesIO(), allow, 10_000, Deadline(seconds), lambda *sizes: None)

    return fetch


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_never_connected_to(host, fetch, name):
    url = f"http://{name}:{host.server_port}/"
    with pytest.raises(
        (RefusedDownloadError, DownloadError) if "[" in name else RefusedDownloadError
    ):
        fetch(url, allow="")
    with GuardedSession("", Deadline(60)) as session, pytest.raises(requests.RequestException):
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


@pytest.fixture
def secure(new_host, tmp_path, monkeypatch):
    """A host behind TLS, whose certificate is trusted and names `localhost` alone."""
    pem = tmp_path / "localhost.pem"
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    command = ["openssl", "req", "-x509", *key, *subject, "-keyout", f"{pem}.key", "-out", pem]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, f"{pem}.key")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(pem))
    host = new_host(context)
    host.url = f"https://localhost:{host.server_port}"
    return host


@pytest.mark.parametrize("allow", ["localhost,127.0.0.1", ""], ids=["listed", "checked"])
def test_tls_is_verified_by_name(secure, fetch, monkeypatch, allow):
    # So that loopback takes a public host's path: resolved, checked, and connected to by number.
    monkeypatch.setattr(safe_http, "IPFilterAdapter", partial(IPFilterAdapter, allow_loopback=True))
    secure.routes["/"] = lambda handler: handler.reply(200, b"audio")
    assert fetch(secure.url, allow) == hashlib.sha256(b"audio").hexdigest()
    assert re.fullmatch(r"ColdopenBot/\d+\.\d+\S*", secure.calls[0].headers["User-Agent"])
    with pytest.raises(DownloadError, match="certificate"):
        fetch(secure.url.replace("localhost", "127.0.0.1"), allow)
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    with pytest.raises(DownloadError, match="certificate"):
        fetch(secure.url, allow)


@pytest.mark.parametrize(
    "opening",
    [
        b"HTTP/1.1 200 ",
        b"HTTP/1.1 200 OK\r\nSlow: ",
        b"HTTP/1.1 200 OK\r\nContent-Length: 5000\r\n\r\n",
        b"HTTP/1.1 200 OK\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1;",
    ],
    ids=["status", "headers", "body", "body of no stated length", "chunk's size"],
)
def test_a_trickle_meets_the_deadline(host, secure, fetch, opening):
    for each in host, secure:
        each.routes["/"] = dripping(opening)
        with pytest.raises(DownloadError, match="took more"):
            fetch(each.url, "localhost,127.0.0.1", seconds=0.1)


def test_plainly_bad_addresses_are_refused_without_the_network(host):
    for address in "http://", "http://:80/", "file:///a.mp3", host.url, "http://[::1]/":
        with pytest.raises(BadInputError):
            check_address(address, "")
    check_address(host.url, f"other, {host.address}")
    assert host.calls == []
