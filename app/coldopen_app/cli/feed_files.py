"""What `feed` takes from files, and what it saves as files."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coldopen.audio.mp3_writer import atomic_write
from coldopen.audio.show_sound import PARTS
from coldopen.errors import BadInputError, ConflictError
from coldopen.formats.decoding import with_strays_read
from coldopen.limits import DEFAULT_HANDLE_SECONDS
from coldopen.service.db import published, videos
from coldopen.service.db.database import Database
from coldopen.service.db.rows import Episode, Rendition, Show, Status
from coldopen.service.deliverables import StoredTrailer
from coldopen.service.episode_files import TRAILER_AUDIO, VIDEO, EpisodeFiles
from coldopen.service.sounds import SoundLibrary
from coldopen.storage import Files

_NAME_BYTES = 150


def store_sounds(library: SoundLibrary, given: dict[str, Any]) -> dict[str, str]:
    """The ids that the files among these options get."""
    ids = {}
    for part in PARTS:
        try:
            if path := given[part]:
                ids[str(part)] = library.add(path, with_strays_read(path.name)).id
        except BadInputError as error:
            raise BadInputError(f"The {part} cannot be used. {error}") from error
    return ids


def _name(episode: Episode) -> str:
    title = re.sub(r"\W+", "-", episode.title or "").encode()[:_NAME_BYTES]
    # Titles repeat, so part of the id keeps the names apart.
    return f"{title.decode(errors='ignore').strip('-') or 'episode'}-{episode.id[-6:]}"


@dataclass(frozen=True)
class Saver:
    database: Database
    store: Files
    folder: Path
    format: str
    handoff: bool

    def save(self, show: Show) -> dict[str, Any]:
        trailers = [
            self._trailer(trailer.episode, made)
            for trailer in published.of_show(self.database, show)
            if (made := published.rendition(self.database, trailer.token))
        ]
        return {"files": [t["file"] for t in trailers if t["file"]], "trailers": trailers}

    def _copy(self, made: Rendition, name: str, path: Path) -> str:
        folder = EpisodeFiles.of(self.store, made.episode_id).trailer(made.id, made.attempt)
        with folder.open(name) as stored, atomic_write(path) as draft, draft.open("wb") as file:
            shutil.copyfileobj(stored, file)
        return str(path)

    def _trailer(self, episode: Episode, made: Rendition) -> dict[str, Any]:
        result, name = made.result or {}, _name(episode)
        saved: dict[str, Any] = {"file": None, "review": result.get("review", [])}
        warnings = saved["warnings"] = list(result.get("warnings", []))
        stored = StoredTrailer(self.store, episode, made.id, made.attempt)
        path = self.folder / f"{name}.trailer.{self.format}"
        try:
            if self.format == "mp3":
                self._copy(made, TRAILER_AUDIO, path)
            else:
                stored.write_sound(result, path)
            saved["file"] = str(path)
            if self.handoff:
                parts = self.folder / f"{name}.handoff.zip"
                stored.write_handoff(DEFAULT_HANDLE_SECONDS, parts)
                saved["handoff"] = str(parts)
        except ConflictError as error:  # The episode's audio is gone, say. Others may have theirs.
            warnings.append(str(error))
        for job in videos.of_episode(self.database, episode.id):
            if not (job.video and job.video.shows(made)):
                continue
            if job.status == Status.DONE and job.result:
                path = self.folder / f"{name}.{job.video.aspect.replace(':', 'x')}.mp4"
                saved.setdefault("videos", []).append(self._copy(job, VIDEO, path))
                warnings += job.result["warnings"]
            elif job.status == Status.FAILED:
                warnings.append(f"Its {job.video.aspect} video failed: {job.error}")
        return saved
