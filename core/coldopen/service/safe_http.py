"""Requests to addresses that clients give us, which must not reach the private network."""

import hashlib
import ipaddress
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from importlib.metadata import version
from typing import IO, Any
from urllib.parse import urljoin

import requests
import urllib3
from requests.adapters import BaseAdapter, HTTPAdapter
from requests_hardened.ip_filter import InvalidIPAddress, get_ip_address
from requests_hardened.ip_filter_adapter import IPFilterAdapter
from urllib3.util import Url, parse_url

from coldopen.errors import BadInputError, DownloadError, RefusedDownloadError, TooLargeError
from coldopen.limits import amount
from coldopen.service.deadline import Deadline
from coldopen.service.logins import with_login

MAX_REDIRECTS = 15  # Enclosures often pass through five or more analytics prefixes.
SILENCE_SECONDS = 30
DOCUMENT_SECONDS = 60
CHUNK_BYTES = 1024**2
# Podcast hosts leave a download out of their listener counts if its agent says that it is a bot.
USER_AGENT = f"ColdopenBot/{version('coldopen')}"
PRIVATE = "That address is private; the operator can allow it with COLDOPEN_ALLOW_HOSTS."


def _allowed(url: Url, allow_hosts: str) -> bool:
    entries = {entry.strip().lower() for entry in allow_hosts.split(",")}
    port = url.port or (443 if url.scheme == "https" else 80)
    host = url.host or ""
    return bool(entries & {host, host.strip("[]"), f"{host}:{port}"})


def check_address(address: str, allow_hosts: str) -> None:
    """Refuses what is plainly unusable, without the network. Names are checked on connecting."""
    try:
        url = parse_url(requests.Request("GET", address).prepare().url or "")
    except (requests.RequestException, ValueError):
        url = Url()
    if url.scheme not in ("http", "https") or not url.host:
        raise BadInputError("The address must be a whole http or https URL.")
    if _allowed(url, allow_hosts):
        return
    try:
        host = ipaddress.ip_address(
            "127.0.0.1" if url.host == "localhost" else url.host.strip("[]")
        )
        get_ip_address(str(host), 0, allow_loopback=False)
    except InvalidIPAddress:
        raise BadInputError(PRIVATE) from None
    except (ValueError, OSError):
        return


class GuardedSession(requests.Session):
    """Connects only to the public address that it checked, and follows no redirect by itself."""

    def __init__(self, allow_hosts: str, deadline: Deadline) -> None:
        super().__init__()
        # A proxy would resolve names unchecked, and .netrc would lend the operator's passwords.
        self.trust_env = False
        self.headers["User-Agent"] = USER_AGENT
        self.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
        self.patience = min(SILENCE_SECONDS, deadline.seconds)
        self._allow_hosts = allow_hosts
        self._unguarded = deadline.cover(HTTPAdapter())
        self.mount("http://", deadline.cover(IPFilterAdapter(is_https_proto=False)))
        self.mount("https://", deadline.cover(IPFilterAdapter(is_https_proto=True)))

    def get_adapter(self, url: str) -> BaseAdapter:
        guarded = super().get_adapter(url)
        return self._unguarded if _allowed(parse_url(url), self._allow_hosts) else guarded

    def resolve_redirects(self, *args: Any, **kwargs: Any) -> Any:
        # requests reads a redirect's whole body into memory, even when told not to follow it.
        return iter(())

    def close(self) -> None:
        self._unguarded.close()
        super().close()


def _follow(session: GuardedSession, address: str, headers: Mapping[str, str]) -> requests.Response:
    first = address
    for _ in range(MAX_REDIRECTS + 1):
        response = session.get(address, stream=True, timeout=session.patience, headers=headers)
        if not (target := session.get_redirect_target(response)):
            return response
        response.close()
        address = with_login(urljoin(address, target), first)
    raise RefusedDownloadError(f"The address redirects more than {MAX_REDIRECTS} times.")


@contextmanager
def _answer(
    address: str, allow_hosts: str, headers: Mapping[str, str], deadline: Deadline
) -> Iterator[requests.Response]:
    try:
        with (
            deadline,
            _explained(),
            GuardedSession(allow_hosts, deadline) as session,
            _follow(session, address, headers) as response,
        ):
            yield response
    except (BadInputError, DownloadError):
        if not deadline.passed:
            raise
    # An answer that was cut off can look like any fault, or like a whole one.
    if deadline.passed:
        raise DownloadError(f"The download took more than {deadline.seconds:g} seconds.")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except InvalidIPAddress:
        raise RefusedDownloadError(PRIVATE) from None
    except ValueError as error:
        raise RefusedDownloadError("The address leads to no usable http or https URL.") from error
    except requests.exceptions.SSLError as error:
        raise DownloadError("The host has no valid TLS certificate.") from error
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise DownloadError("The host did not answer, or broke off.") from error


def _body(response: requests.Response, max_bytes: int) -> Iterator[bytes]:
    _check_status(response.status_code)
    size = 0
    too_large = TooLargeError(f"The download is larger than {amount(max_bytes)}.")
    if (response.raw.length_remaining or 0) > max_bytes:
        raise too_large
    while chunk := response.raw.read1(CHUNK_BYTES, decode_content=True):
        if (size := size + len(chunk)) > max_bytes:
            raise too_large
        yield chunk


def download(
    address: str,
    file: IO[bytes],
    allow_hosts: str,
    max_bytes: int,
    deadline: Deadline,
    progress: Callable[[int, int], None],
) -> str:
    """Saves what the address serves, and returns its SHA-256.

    `progress` is told the bytes so far, and those that the host has declared, or 0.
    """
    digest = hashlib.sha256()
    with _answer(address, allow_hosts, {"Accept-Encoding": "identity"}, deadline) as response:
        expected = response.raw.length_remaining
        for chunk in _body(response, max_bytes):
            file.write(chunk)
            digest.update(chunk)
            progress(file.tell(), expected or 0)
    return digest.hexdigest()


@dataclass(frozen=True, slots=True)
class Fetched:
    data: bytes | None  # None when the host says that it has not changed.
    address: str  # After redirects.
    conditions: dict[str, str]  # The headers that ask for it only if it has changed since.


def read(
    address: str,
    allow_hosts: str,
    max_bytes: int,
    conditions: Mapping[str, str] | None = None,
    seconds: float | None = None,
) -> Fetched:
    """A feed, a transcript or a picture, in memory."""
    deadline = Deadline(seconds or DOCUMENT_SECONDS)
    with _answer(address, allow_hosts, conditions or {}, deadline) as response:
        if conditions and response.status_code == HTTPStatus.NOT_MODIFIED:
            return Fetched(None, response.url, dict(conditions))
        data = b"".join(_body(response, max_bytes))
        given = response.headers
        asking = {
            "If-None-Match": given.get("ETag"),
            "If-Modified-Since": given.get("Last-Modified"),
        }
        return Fetched(data, response.url, {name: v for name, v in asking.items() if v})


def _check_status(status: int) -> None:
    message = f"The host answered with status {status}."
    if status >= 500 or status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS):
        raise DownloadError(message)
    if status != HTTPStatus.OK:
        raise RefusedDownloadError(message)
