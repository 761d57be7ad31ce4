"""Serves a finished trailer's files, the same from a folder and from a bucket."""

import re
from typing import Literal

from cachetools import LRUCache
from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from coldopen.edit_list import Trailer
from coldopen.errors import UnavailableError
from coldopen.formats.transcript_writer import write_transcript
from coldopen.service.db.rows import Rendition
from coldopen.service.episode_files import TRAILER_AUDIO, TRAILER_DOCUMENT, EpisodeFiles
from coldopen.storage import Files
from coldopen_app.problems import HttpProblem

Kind = Literal["mp3", "json", "vtt", "srt"]

MEDIA_TYPES = {
    "mp3": "audio/mpeg",
    "json": "application/json",
    "vtt": "text/vtt",
    "srt": "application/x-subrip",
    "txt": "text/plain",
}
CACHE_BYTES = 32 * 1024**2
# Several ranges at once are answered with the whole file, as RFC 9110 allows.
_ONE_RANGE = re.compile(r"bytes=(?:(\d{1,19})-(\d{0,19})|-(\d{1,19}))", re.ASCII | re.IGNORECASE)


def _asked_range(header: str, size: int) -> range | None:
    if not (match := _ONE_RANGE.fullmatch(header)):
        return None
    first, last, tail = match.groups()
    if tail:
        return range(max(size - int(tail), 0), size)
    return range(int(first), min(int(last) + 1, size) if last else size)


def wanted_range(
    request: Request, tag: str, size: int, headers: dict[str, str]
) -> tuple[int, range]:
    """The answer's status and bytes. A part is noted in `headers`."""
    wanted = _asked_range(request.headers.get("range", ""), size)
    if wanted is None or request.headers.get("if-range", tag) != tag:
        return 200, range(size)
    if not wanted:
        whole = {"Content-Range": f"bytes */{size}"}
        raise HttpProblem(416, "bad_range", "The range lies outside the file.", whole)
    headers["Content-Range"] = f"bytes {wanted.start}-{wanted.stop - 1}/{size}"
    return 206, wanted


def is_known(request: Request, tag: str) -> bool:
    known = request.headers.get("if-none-match", "")
    return tag in known or known == "*"


class Playback:
    """Callers find the trailer in the record first, so nothing that was deleted is served."""

    def __init__(self, files: Files) -> None:
        self._files = files
        # A player asks for one trailer in several ranges. Only the event loop touches this.
        self._recent: LRUCache[str, bytes] = LRUCache(CACHE_BYTES, getsizeof=len)

    def _read(self, made: Rendition, kind: Kind) -> bytes:
        files = EpisodeFiles.of(self._files, made.episode_id).trailer(made.id, made.attempt)
        if kind == "mp3":
            if data := files.read(TRAILER_AUDIO):
                return data
        elif trailer := files.load(TRAILER_DOCUMENT, Trailer):
            return write_transcript(trailer.captions, kind).encode()
        raise UnavailableError("The trailer's file is missing from the storage.")

    async def answer(
        self, request: Request, made: Rendition, kind: Kind, headers: dict[str, str]
    ) -> Response:
        revision = (made.result or {}).get("revision")  # Corrections change text and tags.
        tag = '"{}"'.format(".".join(filter(None, (made.id, revision, kind))))
        headers = headers | {
            "ETag": tag,
            "Accept-Ranges": "bytes",
            "X-Content-Type-Options": "nosniff",
        }
        if is_known(request, tag):
            return Response(status_code=304, headers=headers)
        if (data := self._recent.get(tag)) is None:
            data = await run_in_threadpool(self._read, made, kind)
            if len(data) <= CACHE_BYTES:
                self._recent[tag] = data
        status, wanted = wanted_range(request, tag, len(data), headers)
        part = memoryview(data)[wanted.start : wanted.stop]
        return Response(part, status, headers, MEDIA_TYPES[kind])
