"""A finished episode on the editor's desk: its analysis, its sound and its edits."""

import gzip
import json
import os
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from cachetools import TTLCache

from coldopen.analysis import Analysis
from coldopen.audio import id3
from coldopen.audio.decode import Media, probe
from coldopen.audio.export import copy_with_chapters, export_clip
from coldopen.audio.reader import Charted
from coldopen.audio.seek_index import Survey
from coldopen.cache import SURVEY, key, latest_names
from coldopen.edit_list import Clip, EditList, Trailer, clip_of_sentences, first_words
from coldopen.errors import SourceGoneError, UnavailableError
from coldopen.results.trailer import describe_analysis
from coldopen.selection import manual_edit
from coldopen.service import correcting, disk
from coldopen.service.db import edits, videos
from coldopen.service.db.rows import Edit, Episode, Job, Rendition, Status
from coldopen.service.deliverables import MISSING, trailer_media
from coldopen.service.episode_files import TRAILER_DOCUMENT, EpisodeFiles
from coldopen.storage import Files, reaching_storage
from coldopen.structure.arc.curves import MIN_WORDS, narrative_arc
from coldopen.structure.arc.dictionary import load_dictionary
from coldopen.structure.arc.plot import arc_svg
from coldopen.structure.chapters.outline import Chapter, timed_chapters
from coldopen.structure.chapters.written_titles import kept_titles, write_titles
from coldopen.structure.corrections import Corrections, correct_analysis, marked_chapters
from coldopen.structure.stories import story_spans
from coldopen_app.problems import HttpProblem, not_found
from coldopen_app.stores import Stores

T = TypeVar("T")

# A four-hour analysis takes longer to parse than an edit to render. Its file never changes.
_recent: TTLCache[str, Any] = TTLCache(maxsize=8, ttl=900)
_using_recent = threading.Lock()


def _required(value: T | None) -> T:
    if value is None:
        raise UnavailableError(MISSING)
    return value


def _packed(value: object) -> bytes:
    return gzip.compress(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(), 4)


def _remembered(name: str, make: Callable[[], T]) -> T:
    with _using_recent:
        value: T | None = _recent.get(name)
    if value is None:
        value = make()
        with _using_recent:
            _recent[name] = value
    return value


class EditSession:
    """For one request, about the episode's main trailer or an added one."""

    def __init__(self, service: Stores, episode: Episode, job: Job) -> None:
        if job.status != Status.DONE:
            what = "episode" if job.main else "trailer"
            raise HttpProblem(
                409, "not_ready", f"This needs a trailer; the {what} is {job.status}."
            )
        self.service, self.episode, self.job = service, episode, job
        self.holder: Episode | Job = episode if job.main else job  # Of its edits.
        self.files = EpisodeFiles.of(service.files, episode.id)
        self.names = _required(latest_names(self.files.checkpoints))

    def __getstate__(self) -> dict[str, Any]:
        """A child process reads what is big for itself, and only if it needs it."""
        return {name: value for name, value in vars(self).items() if name != "analysis"}

    def _checkpoint(self, name: str, kind: type[T]) -> T:
        files = self.files.checkpoints
        return _remembered(files.prefix + name, lambda: _required(files.load(name, kind)))

    @cached_property
    def corrections(self) -> Corrections:
        return correcting.load(self.files)

    @cached_property
    def content_id(self) -> str:
        """Changes with the analysis, and with every correction."""
        return key(self.episode.id, self.names.analysis, self.corrections)

    @cached_property
    def analysis(self) -> Analysis:
        """As corrected."""
        found = self._checkpoint(self.names.analysis, Analysis)
        if not self.corrections.words and self.corrections.ads is None:
            return found
        return _remembered(self.content_id, lambda: correct_analysis(found, self.corrections))

    @cached_property
    def survey(self) -> Survey:
        return self._checkpoint(SURVEY, Survey)

    @cached_property
    def edit(self) -> Edit | None:
        return edits.current(self.service.database, self.holder)

    def _folder(self, rendition: Rendition) -> Files:
        return self.files.trailer(rendition.id, rendition.attempt)

    def _edit_list(self, rendition: Rendition) -> EditList:
        found = _required(self._folder(rendition).load(TRAILER_DOCUMENT, Trailer)).edit
        if _required(rendition.result)["analysis"] == self.names.analysis_id:
            return found
        place = manual_edit.Editor(self.analysis).renumber
        return replace(found, clips=place(found.clips), runners_up=place(found.runners_up))

    @cached_property
    def automatic(self) -> EditList:
        return self._edit_list(self.job)

    def spare(self, chosen: Sequence[Clip]) -> tuple[Clip, ...]:
        return manual_edit.spare(self.analysis, self.automatic, chosen)

    @cached_property
    def present(self) -> EditList:
        if self.edit is None:
            return self.automatic
        edited = self._edit_list(self.edit)
        return replace(edited, runners_up=self.spare(edited.clips))

    def bring_up_to_date(self) -> None:
        """Carries the corrections into the automatic trailer and the published edit.

        The show's videos then follow whatever has changed.
        """
        published: list[Rendition] = [self.job, self.edit] if self.edit else [self.job]
        for made in published:
            result = correcting.bring_up_to_date(
                self._folder(made), _required(made.result), self.corrections, lambda: self.analysis
            )
            if result != made.result:
                edits.set_result(self.service.database, self.episode.show_id, made, result)
        if self.job.main and self.episode.show_id:
            videos.follow_change(self.service.database, self.episode.id)

    @cached_property
    def titles(self) -> dict[str, str]:
        """What the language model has written. Only a download of the chapters asks it."""
        return kept_titles(self.service.settings, self.files.checkpoints)

    @cached_property
    def description_id(self) -> str:
        dictionary = self.service.settings.arc_dictionary
        changed = dictionary and dictionary.stat().st_mtime
        return key(
            self.content_id, self.job.id, version("coldopen"), dictionary, changed, self.titles
        )

    @property
    def _description_name(self) -> str:
        return f"description-{self.description_id}.json.gz"

    def kept_description(self) -> bytes | None:
        return self.files.root.read(self._description_name)

    def description(self) -> bytes:
        """The analysis as gzipped JSON. Chapters and scenes are slow to find, so it is kept."""
        if stored := self.kept_description():
            return stored
        facts = {
            "id": self.names.analysis_id,
            "duration": self.survey.duration,
            "complete": self.names.complete,
        }
        dictionary = self.service.settings.arc_dictionary
        described = facts | describe_analysis(
            self.analysis, self.automatic, dictionary, self.titles
        )
        if self.corrections.chapters:
            marked = marked_chapters(self.analysis, self.corrections.chapters)
            described["chapters"] = [*map(asdict, marked)]
        self.files.root.write(self._description_name, data := _packed(described))
        return data

    def words(self) -> bytes:
        """As gzipped JSON, in columns, which are a third of the size of a list of objects."""
        said = [word for sentence in self.analysis.sentences for word in sentence.words]
        return _packed(
            {
                "analysis": self.names.analysis_id,
                "sentences": first_words(self.analysis),
                "text": [word.text for word in said],
                "start": [round(word.start, 3) for word in said],
                "end": [round(word.end, 3) for word in said],
            }
        )

    def chapters(self) -> tuple[list[Chapter], str | None]:
        """With a warning, if the language model failed."""
        if not self.names.complete:
            detail = "Only the opening was transcribed; add a trailer of a style other than intro."
            raise HttpProblem(409, "incomplete", detail)
        if self.corrections.chapters:
            return marked_chapters(self.analysis, self.corrections.chapters), None
        found, files = timed_chapters(self.analysis), self.files.checkpoints
        return write_titles(found, self.analysis, self.service.settings, files)

    def arc(self) -> str:
        """Its plot."""
        dictionary = load_dictionary(self.service.settings.arc_dictionary)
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
        opener = partial(self.files.source.open, self._digest)
        return self.survey.charted(opener)

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        with (
            reaching_storage(),
            tempfile.TemporaryDirectory(dir=self.service.workspace) as folder,
        ):
            yield Path(folder)

    def media(self, folder: Path) -> Media:
        """The episode's title, tags and cover, which its trailer has and is quicker to read."""
        return trailer_media(self._folder(self.job), folder / "automatic.mp3")

    def write_story(self, number: int, output: Path) -> None:
        spans = story_spans(self.analysis.sentences)
        if not 1 <= number <= len(spans):
            raise not_found("story")
        clip, audio = clip_of_sentences(self.analysis, spans[number - 1], "story"), self.audio
        media = self.media(output.parent)
        export_clip(audio, media, clip, output, f"Story {number}: {media.title}")

    def write_with_chapters(self, chapters: Sequence[Chapter] | None, output: Path) -> None:
        chapters, digest = chapters or self.chapters()[0], self._digest
        with self.files.source.open(digest) as file:
            disk.require_room(self.service.settings, 2 * file.seek(0, os.SEEK_END))
        source = output.with_name(f"episode{Path(self.episode.filename or '').suffix}")
        if not self.files.source.provide(digest, source):
            raise SourceGoneError
        copy_with_chapters(source, probe(source), chapters, output)
        if self.corrections.title:
            id3.set_title(output, self.corrections.title)
