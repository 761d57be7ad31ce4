"""What is made of a stored trailer: its video, its sound in another format, an editor's files."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from coldopen.audio.decode import Media, probe
from coldopen.audio.handoff import write_handoff
from coldopen.audio.reader import Charted
from coldopen.audio.seek_index import Survey
from coldopen.audio.stitch import stitch
from coldopen.cache import SURVEY
from coldopen.edit_list import Trailer
from coldopen.errors import ConflictError, SourceGoneError, UnavailableError
from coldopen.service.db.rows import Episode
from coldopen.service.episode_files import TRAILER_AUDIO, TRAILER_DOCUMENT, EpisodeFiles
from coldopen.service.sounds import SoundLibrary
from coldopen.storage import Files, reaching_storage
from coldopen.styles import Aspect, Picture

MISSING = "One of the episode's files is missing from the storage."


def trailer_media(folder: Files, path: Path) -> Media:
    """The episode's title, tags and cover, from its trailer, which is left at `path`."""
    if not folder.provide(TRAILER_AUDIO, path):
        raise UnavailableError(MISSING)
    media = probe(path)
    return replace(media, title=(media.title or "").partition(": ")[2])


@dataclass(frozen=True)
class StoredTrailer:
    store: Files
    episode: Episode
    id: str  # With `attempt`, of the job or edit that made it.
    attempt: int

    @cached_property
    def _files(self) -> EpisodeFiles:
        return EpisodeFiles.of(self.store, self.episode.id)

    @cached_property
    def _folder(self) -> Files:
        return self._files.trailer(self.id, self.attempt)

    @cached_property
    def _trailer(self) -> Trailer:
        if not (trailer := self._folder.load(TRAILER_DOCUMENT, Trailer)):
            raise ConflictError("The trailer has been deleted.")
        return trailer

    @property
    def _source(self) -> Charted:
        if self.episode.source_gone or not self.episode.digest:
            raise SourceGoneError
        if not (survey := self._files.checkpoints.load(SURVEY, Survey)):
            raise UnavailableError(MISSING)
        opener = partial(self._files.source.open, self.episode.digest)
        return survey.charted(opener)

    def write_sound(self, result: dict[str, Any], output: Path) -> None:
        """Cut again from the episode, so that it has been through no MP3 encoder of ours."""
        used = SoundLibrary.of(self.store, self.episode.client).load(result.get("sounds", {}))
        if used.warnings:
            raise ConflictError("One of this trailer's sounds has been deleted; make it again.")
        with reaching_storage(), TemporaryDirectory() as scratch:
            media = trailer_media(self._folder, Path(scratch, TRAILER_AUDIO))
            clips = self._trailer.edit.clips
            stitch(self._source, media, clips, output, media.title or "", used.sound)

    def write_handoff(self, handles: float, output: Path) -> None:
        with reaching_storage():
            write_handoff(self._source, self._trailer.edit.clips, handles, output)

    def write_video(
        self,
        output: Path,
        aspect: Aspect,
        picture: Picture,
        show: str,
        progress: Callable[[float], None],
    ) -> dict[str, Any]:
        """Returns its description. It has the MP3's sound, so only footage needs the episode."""
        from coldopen.video.render import render_video  # Only workers need the fonts' libraries.

        trailer, sound = self._trailer, output.with_name(TRAILER_AUDIO)
        title = trailer_media(self._folder, sound).title or ""
        filmed = picture is Picture.SOURCE and not self.episode.source_gone
        with reaching_storage():
            source = self._source if filmed else None
            warnings = render_video(
                trailer, sound, output, aspect, title, show, episode=source, progress=progress
            )
        return {
            "bytes": output.stat().st_size,
            "duration": round(trailer.captions.duration, 3),
            "warnings": list(warnings),
        }
