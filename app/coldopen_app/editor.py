"""A finished episode on the editor's desk: its analysis, its sound and its edits.

Edits are rendered here, by the API's own child processes, so that they wait for no worker.
"""

import gzip
import json
import os
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from cachetools import TTLCache

from coldopen.analysis import Analysis
from coldopen.audio.decode import Media, probe
from coldopen.audio.export import copy_with_chapters, export_clip
from coldopen.audio.reader import Charted
from coldopen.audio.seek_index import Survey
from coldopen.audio.stitch import stitch
from coldopen.cache import key, latest_names
from coldopen.edit_list import EditList, Trailer, clip_of_sentences
from coldopen.errors import ConflictError, SourceGoneError, UnavailableError
from coldopen.results.trailer import describe_analysis
from coldopen.selection import manual_edit
from coldopen.service.db import edits
from coldopen.service.db.rows import Edit, Episode, Job, Rendition, Status, new_id, new_token
from coldopen.service.episode_files import SURVEY, TRAILER_AUDIO, TRAILER_DOCUMENT, EpisodeFiles
from coldopen.service.publishing import publish
from coldopen.spans import Range
from coldopen.storage import Files, reaching_storage
from coldopen.structure.arc.curves import MIN_WORDS, narrative_arc
from coldopen.structure.arc.dictionary import load_dictionary
from coldopen.structure.arc.plot import arc_svg
from coldopen.structure.chapters.outline import Chapter, timed_chapters
from coldopen.structure.stories import story_spans
from coldopen.transcript import Transcript
from coldopen_app import intake
from coldopen_app.context import Service
from coldopen_app.problems import HttpProblem, not_found

T = TypeVar("T")

MISSING = "One of the episode's files is missing from the storage."
# A four-hour analysis takes longer to parse than an edit to render. Its file never changes.
_recent: TTLCache[str, Any] = TTLCache(maxsize=8, ttl=900)
_using_recent = threading.Lock()


def _required(value: T | None) -> T:
    if value is None:
        raise UnavailableError(MISSING)
    return value


def _remembered(files: Files, name: str, kind: type[T]) -> T:
    with _using_recent:
        value: T | None = _recent.get(files.prefix + name)
    if value is None:
        value = _required(files.load(name, kind))
        with _using_recent:
            _recent[files.prefix + name] = value
    return value


class EditSession:
    """For one request."""

    def __init__(self, service: Service, episode: Episode, main: Job) -> None:
        if main.status != Status.DONE:
            raise HttpProblem(
                409, "not_ready", f"This needs a trailer; the episode is {main.status}."
            )
        self.episode, self.main = episode, main
        self._service = service
        self._files = EpisodeFiles.of(service.files, episode.id)
        self.names = _required(latest_names(self._files.checkpoints))

    @cached_property
    def analysis(self) -> Analysis:
        return _remembered(self._files.checkpoints, self.names.analysis, Analysis)

    @cached_property
    def survey(self) -> Survey:
        return _remembered(self._files.checkpoints, SURVEY, Survey)

    @cached_property
    def edit(self) -> Edit | None:
        return edits.current(self._service.database, self.episode)

    def _folder(self, rendition: Rendition) -> Files:
        return self._files.trailer(rendition.id, rendition.attempt)

    def _edit_list(self, rendition: Rendition) -> EditList:
        found = _required(self._folder(rendition).load(TRAILER_DOCUMENT, Trailer)).edit
        if _required(rendition.result)["analysis"] == self.names.analysis_id:
            return found
        place = partial(manual_edit.renumber_clips, analysis=self.analysis)
        return replace(found, clips=place(found.clips), runners_up=place(found.runners_up))

    @cached_property
    def automatic(self) -> EditList:
        return self._edit_list(self.main)

    @cached_property
    def present(self) -> EditList:
        if self.edit is None:
            return self.automatic
        edited = self._edit_list(self.edit)
        return replace(edited, runners_up=manual_edit.spare(self.automatic, edited.clips))

    @cached_property
    def description_id(self) -> str:
        dictionary = self._service.settings.arc_dictionary
        changed = dictionary and dictionary.stat().st_mtime
        return key(self.names.analysis, self.main.id, version("coldopen"), dictionary, changed)

    @property
    def _description_name(self) -> str:
        return f"description-{self.description_id}.json.gz"

    def kept_description(self) -> bytes | None:
        return self._files.root.read(self._description_name)

    def description(self) -> bytes:
        """The analysis as gzipped JSON. Chapters and scenes are slow to find, so it is kept."""
        if stored := self.kept_description():
            return stored
        facts = {
            "id": self.names.analysis_id,
            "duration": self.survey.duration,
            "complete": self.names.complete,
        }
        dictionary = self._service.settings.arc_dictionary
        described = facts | describe_analysis(self.analysis, self.automatic, dictionary)
        text = json.dumps(described, ensure_ascii=False, separators=(",", ":"))
        self._files.root.write(self._description_name, data := gzip.compress(text.encode(), 4))
        return data

    def chapters(self) -> list[Chapter]:
        if not self.names.complete:
            detail = "Only the opening was transcribed; add a trailer of a style other than intro."
            raise HttpProblem(409, "incomplete", detail)
        return timed_chapters(self.analysis)

    def arc(self) -> str:
        """Its plot."""
        dictionary = load_dictionary(self._service.settings.arc_dictionary)
        if (arc := narrative_arc(self.analysis, dictionary)) is None:
            detail = f"An arc needs at least {MIN_WORDS} words of English outside promos."
            raise HttpProblem(409, "no_arc", detail)
        return arc_svg(arc)

    @cached_property
    def _digest(self) -> str:
        if self.episode.source_gone:
            raise SourceGoneError
        return _required(self.episode.digest)

    @property
    def audio(self) -> Charted:
        opener = partial(self._files.source.open, self._digest)
        return Charted(opener, self.survey.format, self.survey.landmarks)

    @contextmanager
    def _workspace(self) -> Iterator[Path]:
        with (
            reaching_storage(),
            tempfile.TemporaryDirectory(dir=self._service.workspace) as folder,
        ):
            yield Path(folder)

    def _media(self, folder: Path) -> Media:
        """The episode's title, tags and cover, which its trailer has and is quicker to read."""
        if not self._folder(self.main).provide(TRAILER_AUDIO, path := folder / "automatic.mp3"):
            raise UnavailableError(MISSING)
        media = probe(path)
        return replace(media, title=(media.title or "").partition(": ")[2])

    def revise(self, ranges: Sequence[Range], analysis_id: str | None) -> None:
        if analysis_id not in (None, self.names.analysis_id):
            raise HttpProblem(
                409, "stale_analysis", "The episode has been analysed again; reload it."
            )
        began, audio = time.perf_counter(), self.audio
        edit = manual_edit.revise(self.analysis, self.automatic, self.present.clips, ranges)
        edit_id = new_id()
        with self._workspace() as folder:
            media, output = self._media(folder), folder / TRAILER_AUDIO
            words, duration, clips = stitch(audio, media, edit.clips, output, media.title or "")
            edit = replace(edit, clips=clips)
            captions = Transcript(words, self.analysis.language, duration)
            timings = {"render": time.perf_counter() - began}
            trailer = Trailer(edit, captions, edit.warnings, timings, self.names.analysis_id)
            stored = self._files.trailer(edit_id, Edit.attempt)
            result = publish(stored, trailer, output)
        try:
            made = Edit(edit_id, self.episode.id, new_token(), result)
            edits.publish(self._service.database, self.episode.id, made)
        except ConflictError:  # Deleted meanwhile.
            self._files.root.clear()
            raise

    def write_story(self, number: int, output: Path) -> None:
        spans = story_spans(self.analysis.sentences)
        if not 1 <= number <= len(spans):
            raise not_found("story")
        clip, audio = clip_of_sentences(self.analysis, spans[number - 1], "story"), self.audio
        media = self._media(output.parent)
        export_clip(audio, media, clip, output, f"Story {number}: {media.title}")

    def write_with_chapters(self, output: Path) -> None:
        chapters, digest = self.chapters(), self._digest
        with self._files.source.open(digest) as file:
            intake.check_disk(self._service, file.seek(0, os.SEEK_END))
        source = output.with_name(f"episode{Path(self.episode.filename or '').suffix}")
        if not self._files.source.provide(digest, source):
            raise SourceGoneError
        copy_with_chapters(source, probe(source), chapters, output)
