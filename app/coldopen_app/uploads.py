"""Streams a request's body to disk, within limits and in constant memory."""

import asyncio
import hashlib
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from coldopen.errors import BadInputError, TooLargeError, UnavailableError
from coldopen.limits import MAX_EPISODE_BYTES, MAX_TRANSCRIPT_BYTES, amount
from coldopen.service import disk
from coldopen_app import admission
from coldopen_app.auth import MAX_JSON_BYTES, service_of
from coldopen_app.problems import HttpProblem

SILENCE_SECONDS = 60
BATCH_BYTES = 256 * 1024
MAX_PARTS = 20
MAX_BESIDE_FILE_BYTES = MAX_TRANSCRIPT_BYTES + MAX_PARTS * MAX_JSON_BYTES


def too_large(name: str, limit: int) -> TooLargeError:
    if limit == MAX_JSON_BYTES:
        return TooLargeError("An option is too large; send the audio as the part named `file`.")
    return TooLargeError(f"The {name} is larger than {amount(limit)}.")


class Part:
    def __init__(self, name: str, limit: int, folder: Path, filename: str | None = None) -> None:
        self.name, self.limit = name, limit
        self.filename = filename
        self.size = 0
        self.hash = hashlib.sha256()
        # The file has no name, so even a killed server leaves nothing. The system's own folder
        # for such files is often in memory.
        self.file: IO[bytes] = tempfile.SpooledTemporaryFile(MAX_JSON_BYTES, dir=str(folder))  # noqa: SIM115

    def write(self, data: bytes) -> None:
        self.size += len(data)
        if self.size > self.limit:
            raise too_large(self.name, self.limit)
        self.hash.update(data)
        self.file.write(data)
        self.file.flush()

    def rewound(self) -> IO[bytes]:
        self.file.seek(0)
        return self.file


@dataclass
class Body:
    """A multipart form's parts, or the whole body as one part: `json` or `file`."""

    folder: Path
    file_bytes: int = MAX_EPISODE_BYTES
    is_json: bool = False
    parts: dict[str, Part] = field(default_factory=dict)

    def _limit(self, name: str) -> int:
        return {"file": self.file_bytes, "transcript": MAX_TRANSCRIPT_BYTES}.get(
            name, MAX_JSON_BYTES
        )

    async def receive(self, request: Request) -> None:
        kind, parameters = parse_options_header(request.headers.get("content-type"))
        is_form = kind.lower() == b"multipart/form-data"
        self.is_json = kind.lower() == b"application/json"
        name = "json" if self.is_json else "file"
        limit = self._limit(name) + is_form * MAX_BESIDE_FILE_BYTES
        if declared_size(request) > limit:
            raise too_large(name, self._limit(name))
        admission.end_turn(request)
        try:
            form = _Form(self, parameters.get(b"boundary", b"")) if is_form else None
            write: Callable[[bytes], object] = form.parser.write if form else self.add(name).write
            received = 0
            async for batch in _batches(request):
                if (received := received + len(batch)) > limit:
                    raise too_large(name, self._limit(name))
                # It may have declared no size, or share the disk with others.
                disk.require_room(service_of(request).settings, received)
                await run_in_threadpool(write, batch)
        except FormParserError:
            raise HttpProblem(400, "bad_request", "The multipart body is malformed.") from None
        except OSError as error:
            raise UnavailableError(disk.FULL) from error
        if form and not form.ended:
            raise HttpProblem(400, "bad_request", "The multipart body ends too early.")

    def add(self, name: str, filename: str | None = None) -> Part:
        if name in self.parts or len(self.parts) == MAX_PARTS:
            raise BadInputError("The form repeats a part, or has too many; send one episode.")
        self.parts[name] = Part(name, self._limit(name), self.folder, filename)
        return self.parts[name]

    def close(self) -> None:
        for part in self.parts.values():
            with suppress(OSError):  # On a full disk, closing tries the failed write again.
                part.file.close()


class _Form:
    """Starlette's own form parser neither limits a file nor hashes it, and spools it to /tmp."""

    def __init__(self, body: Body, boundary: bytes) -> None:
        self.ended = False
        self._body = body
        self._name = self._value = self._disposition = b""
        self.parser = MultipartParser(
            boundary,
            {
                "on_header_field": self._on_header_name,
                "on_header_value": self._on_header_value,
                "on_header_end": self._on_header_end,
                "on_headers_finished": self._on_headers_finished,
                "on_part_data": lambda data, start, end: self._part.write(data[start:end]),
                "on_end": lambda: setattr(self, "ended", True),
            },
        )

    def _on_header_name(self, data: bytes, start: int, end: int) -> None:
        self._name += data[start:end]

    def _on_header_value(self, data: bytes, start: int, end: int) -> None:
        self._value += data[start:end]

    def _on_header_end(self) -> None:
        if self._name.lower() == b"content-disposition":
            self._disposition = self._value
        self._name = self._value = b""

    def _on_headers_finished(self) -> None:
        _, parameters = parse_options_header(self._disposition)
        self._disposition = b""
        name, filename = (
            parameters.get(key, b"").decode(errors="replace") for key in (b"name", b"filename")
        )
        self._part = self._body.add(name, filename)


def declared_size(request: Request) -> int:
    return int(request.headers.get("content-length", 0))


async def _batches(request: Request) -> AsyncIterator[bytes]:
    """The body in pieces large enough to be worth a thread."""
    chunks = request.stream()
    batch = bytearray()
    while True:
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                chunk = await anext(chunks, None)
        except TimeoutError:
            raise HttpProblem(408, "request_timeout", "The upload stalled.") from None
        batch += chunk or b""
        if batch and (chunk is None or len(batch) >= BATCH_BYTES):
            yield bytes(batch)
            batch.clear()
        if chunk is None:
            return
