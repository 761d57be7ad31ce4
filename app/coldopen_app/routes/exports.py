"""What can be downloaded of an episode beside its trailers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from coldopen.formats.transcript_writer import Format
from coldopen.limits import MAX_EPISODE_SECONDS
from coldopen.service.feeds.rss_writer import soundbites
from coldopen.structure.chapters import outline
from coldopen_app import heavy, kept_exports, transcripts
from coldopen_app.auth import OwnEpisode, keyed_router, service_of
from coldopen_app.editor import EditSession
from coldopen_app.exporting import Export
from coldopen_app.playback import MEDIA_TYPES
from coldopen_app.problems import documented
from coldopen_app.routes.editing import OwnDesk
from coldopen_app.schemas.editing import SoundbiteList, SoundbiteView

router = keyed_router("Exports")
router.responses |= documented(409, 429)

TRANSCRIPT_BYTES_A_SECOND = 50  # As subtitles.
SVG = "image/svg+xml"
# Opened by itself, an SVG file is a page of this site.
INERT = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}


def _file_of(*media_types: str) -> dict[str, Any]:
    content: dict[str, Any] = {media_type: {} for media_type in media_types}
    return {"response_class": Response, "responses": {200: {"content": content}}}


async def _mp3(
    request: Request, desk: EditSession, suffix: str, write: Callable[[Path], None], *more: object
) -> Response:
    content_id = await run_in_threadpool(lambda: desk.content_id)
    id, inputs = desk.episode.id, (content_id, desk.job.id, *more)
    export = Export(id, f"{id}{suffix}.mp3", MEDIA_TYPES["mp3"], inputs, write)
    return await kept_exports.download(request, export)


@router.get(
    "/v1/episodes/{id}/transcript.{format}",
    **_file_of(*(kind for name, kind in MEDIA_TYPES.items() if name != "mp3")),
)
async def get_transcript(
    request: Request, found: OwnEpisode, format: Format, promos: bool = True
) -> Response:
    """The episode's transcript. JSON is Podcasting 2.0's, with a word in each segment.

    `promos=false` leaves out ads and plugs; the other words keep their times.
    """
    service, episode = service_of(request), found[0]
    size = round((episode.duration or MAX_EPISODE_SECONDS) * TRANSCRIPT_BYTES_A_SECOND)
    write = partial(transcripts.exported, service, episode, format, promos)
    parse = service.parsers.of(episode.client)
    data, complete = await heavy.run(request, heavy.READS, lambda: parse(size, write))
    return Response(data, 200, {"Coldopen-Complete": str(complete).lower()}, MEDIA_TYPES[format])


async def _chapters(
    request: Request, desk: EditSession
) -> tuple[list[outline.Chapter], dict[str, str]]:
    """With the headers for their answer. No edit waits for a language model."""
    lane = heavy.EXPORTS if desk.service.settings.llm_url else heavy.EDITS
    chapters, warning = await heavy.run(request, lane, desk.chapters)
    return chapters, {"Coldopen-Warning": warning} if warning else {}


@router.get("/v1/episodes/{id}/chapters.json", **_file_of(outline.MEDIA_TYPE))
async def get_chapters(request: Request, desk: OwnDesk) -> Response:
    """Podcasting 2.0 chapters. If the language model fails, `Coldopen-Warning` says how."""
    chapters, warning = await _chapters(request, desk)
    return Response(outline.chapters_json(chapters), 200, warning, outline.MEDIA_TYPE)


@router.get(
    "/v1/episodes/{id}/chapters.mp3", dependencies=kept_exports.ROOM, **_file_of(MEDIA_TYPES["mp3"])
)
async def get_episode_with_chapters(request: Request, desk: OwnDesk) -> Response:
    """The whole episode with ID3 chapters. Anything but an MP3 is encoded first, which is slow."""
    # A language model's titles may differ from those of the kept copy. The local ones cannot.
    asks = desk.service.settings.llm_url
    chapters, warning = await _chapters(request, desk) if asks else (None, {})
    write = partial(desk.write_with_chapters, chapters)
    response = await _mp3(request, desk, ".chapters", write, chapters)
    response.headers.update(warning)
    return response


@router.get(
    "/v1/episodes/{id}/stories/{number}.mp3",
    dependencies=kept_exports.ROOM,
    **_file_of(MEDIA_TYPES["mp3"]),
)
async def get_story(request: Request, desk: OwnDesk, number: int) -> Response:
    """One of the analysis's `stories`, counted from 1."""
    return await _mp3(request, desk, f".story-{number}", partial(desk.write_story, number))


@router.get("/v1/episodes/{id}/arc.svg", **_file_of(SVG))
async def get_arc(request: Request, desk: OwnDesk) -> Response:
    """A plot of the narrative arc."""
    return Response(await heavy.run(request, heavy.EDITS, desk.arc), 200, INERT, SVG)


@router.get("/v1/episodes/{id}/soundbites")
def get_soundbites(desk: OwnDesk) -> SoundbiteList:
    """The present trailer's clips as `podcast:soundbite` tags, for the episode's item."""
    result = (desk.edit or desk.job).result
    assert result
    return SoundbiteList(
        soundbites=[
            SoundbiteView.model_validate(soundbite, from_attributes=True)
            for soundbite in soundbites(result["clips"])
        ]
    )
