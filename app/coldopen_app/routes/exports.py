"""What can be downloaded of an episode beside its trailers."""

import os
from collections.abc import Iterator
from typing import IO, Any

from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from coldopen.cache import latest_analysis, latest_transcript
from coldopen.formats.transcript_writer import Format, write_transcript
from coldopen.service.episode_files import GIVEN_TRANSCRIPT, EpisodeFiles
from coldopen.service.feeds.rss_writer import soundbites
from coldopen.structure.arc.curves import MIN_WORDS, narrative_arc
from coldopen.structure.arc.dictionary import load_dictionary
from coldopen.structure.arc.plot import arc_svg
from coldopen.structure.chapters import outline
from coldopen.structure.stories import without_promos
from coldopen.transcript import Transcript
from coldopen_app.auth import OwnEpisode, keyed_router, service_of
from coldopen_app.playback import MEDIA_TYPES
from coldopen_app.problems import HttpProblem, documented
from coldopen_app.routes.editing import OwnDesk
from coldopen_app.schemas.editing import SoundbiteList, SoundbiteView

router = keyed_router("Exports")
router.responses |= documented(409)

BLOCK_BYTES = 1024**2
SVG = "image/svg+xml"
# Opened by itself, an SVG file is a page of this site.
INERT = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}


def _file_of(*media_types: str) -> dict[str, Any]:
    content: dict[str, Any] = {media_type: {} for media_type in media_types}
    return {"response_class": Response, "responses": {200: {"content": content}}}


def _attachment(file: IO[bytes], name: str) -> Response:
    def blocks() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(BLOCK_BYTES), b"")

    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": str(os.fstat(file.fileno()).st_size),
    }
    return StreamingResponse(blocks(), headers=headers, media_type=MEDIA_TYPES["mp3"])


@router.get(
    "/v1/episodes/{id}/transcript.{format}",
    **_file_of(*(kind for name, kind in MEDIA_TYPES.items() if name != "mp3")),
)
def get_transcript(
    request: Request, found: OwnEpisode, format: Format, promos: bool = True
) -> Response:
    """The episode's transcript. JSON is Podcasting 2.0's, with a word in each segment.

    `promos=false` leaves out ads and plugs; the other words keep their times.
    """
    episode = found[0]
    files = EpisodeFiles.of(service_of(request).files, episode.id)
    if episode.has_transcript:
        transcript = files.root.load(GIVEN_TRANSCRIPT, Transcript)
    else:
        transcript = latest_transcript(files.checkpoints)
    if transcript is None:
        raise HttpProblem(409, "not_ready", "The episode has not been transcribed.")
    headers = {"Coldopen-Complete": str(transcript.complete).lower()}
    if not promos:
        if (analysis := latest_analysis(files.checkpoints)) is None:
            raise HttpProblem(409, "not_ready", "The episode has not been analysed.")
        transcript = without_promos(analysis)
    return Response(write_transcript(transcript, format), 200, headers, MEDIA_TYPES[format])


@router.get("/v1/episodes/{id}/chapters.json", **_file_of(outline.MEDIA_TYPE))
def get_chapters(desk: OwnDesk) -> Response:
    """Podcasting 2.0 chapters."""
    return Response(outline.chapters_json(desk.chapters()), media_type=outline.MEDIA_TYPE)


@router.get("/v1/episodes/{id}/chapters.mp3", **_file_of(MEDIA_TYPES["mp3"]))
def get_episode_with_chapters(desk: OwnDesk) -> Response:
    """The whole episode with ID3 chapters. Anything but an MP3 is encoded first, which is slow."""
    return _attachment(desk.with_chapters(), f"{desk.episode.id}.mp3")


@router.get("/v1/episodes/{id}/stories/{number}.mp3", **_file_of(MEDIA_TYPES["mp3"]))
def get_story(desk: OwnDesk, number: int) -> Response:
    """One of the analysis's `stories`, counted from 1."""
    return _attachment(desk.story(number), f"{desk.episode.id}.story-{number}.mp3")


@router.get("/v1/episodes/{id}/arc.svg", **_file_of(SVG))
def get_arc(request: Request, desk: OwnDesk) -> Response:
    """A plot of the narrative arc."""
    dictionary = load_dictionary(service_of(request).settings.arc_dictionary)
    if (arc := narrative_arc(desk.analysis, dictionary)) is None:
        detail = f"An arc needs at least {MIN_WORDS} words of English outside promos."
        raise HttpProblem(409, "no_arc", detail)
    return Response(arc_svg(arc), 200, INERT, SVG)


@router.get("/v1/episodes/{id}/soundbites")
def get_soundbites(desk: OwnDesk) -> SoundbiteList:
    """The present trailer's clips as `podcast:soundbite` tags, for the episode's item."""
    result = (desk.edit or desk.main).result
    assert result
    return SoundbiteList(
        soundbites=[
            SoundbiteView.model_validate(soundbite, from_attributes=True)
            for soundbite in soundbites(result["clips"])
        ]
    )
