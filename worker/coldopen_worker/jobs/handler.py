"""The job function: what the engine does for one trailer. It touches files, never the record."""

import time
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from coldopen.audio.decode import probe
from coldopen.audio.seek_index import Survey, saved_survey, survey
from coldopen.cache import SURVEY, latest_analysis
from coldopen.edit_list import Trailer
from coldopen.errors import BadInputError, MisfitError, SourceGoneError, UnavailableError
from coldopen.limits import MAX_TITLE_CHARACTERS
from coldopen.progress import Progress, Stage
from coldopen.selection.exclusions import Avoid
from coldopen.service import boilerplate, correcting
from coldopen.service.deliverables import StoredTrailer
from coldopen.service.episode_files import (
    GIVEN_TRANSCRIPT,
    TRAILER_AUDIO,
    VIDEO,
    EpisodeFiles,
    open_files,
    require_mark,
)
from coldopen.service.publishing import publish
from coldopen.service.sounds import Loaded, SoundLibrary, ids_in
from coldopen.settings import Settings
from coldopen.storage import Files
from coldopen.structure.corrections import correct_analysis
from coldopen.transcript import Transcript
from coldopen_worker.jobs import feed_extras
from coldopen_worker.jobs.download_check import check_download
from coldopen_worker.jobs.feed_extras import Verdict
from coldopen_worker.jobs.messages import JobInput, JobOutput, VideoInput, VideoOutput
from coldopen_worker.pipeline.pipeline import Pipeline


@dataclass(frozen=True)
class JobHandler:
    settings: Settings
    pipeline: Pipeline
    folder: Path  # Empty at the start of each task.
    progress: Progress

    def make(self, order: JobInput) -> JobOutput:
        """Stores the trailer, and what an editor and the show's other episodes will need."""
        job, episode = order.job, order.episode
        assert episode.digest
        require_mark(store := open_files(self.settings))
        files = EpisodeFiles.of(store, episode.id)
        source = self.folder / "source" / (episode.filename or "episode")
        source.parent.mkdir()
        if not files.source.provide(episode.digest, source):
            raise SourceGoneError
        is_first = not files.checkpoints.names()
        doubts = check_download(source, episode) if is_first and episode.url else []
        if is_first and order.twin:
            EpisodeFiles.of(store, order.twin).checkpoints.copy_to(files.checkpoints)
        others = boilerplate.Neighbours(store, order.neighbours)

        output = self.folder / TRAILER_AUDIO
        try:
            began = time.perf_counter()
            avoid = Avoid(order.blocked_phrases, others.wording)
            used = SoundLibrary.of(store, job.client).load(ids_in(job.options))
            trailer = self._trailer(source, output, order, files, avoid, used)
            surveyed = self._survey(source, files.checkpoints)
        except BadInputError as error:
            # The decoder cannot tell a bad file from a disk that has gone from under it.
            if not source.exists():
                raise UnavailableError("The storage went away during the job.") from error
            raise
        # The survey and the check of a feed's transcript also listen to the episode.
        beside = time.perf_counter() - began - sum(trailer.timings.values())
        trailer.timings["transcribe"] = trailer.timings.get("transcribe", 0) + beside
        if not (
            analysis := latest_analysis(files.checkpoints)
        ):  # The episode was deleted meanwhile.
            raise SourceGoneError
        stored = files.trailer(job.id, job.attempt)
        result = publish(stored, trailer, output, used.ids)
        result["review"] = [*result["review"], *doubts]
        corrections = correcting.load(files)  # Afresh, since the job may have taken minutes.
        corrected = partial(correct_analysis, analysis, corrections)
        result = correcting.bring_up_to_date(stored, result, corrections, corrected)
        tagged = None if episode.title else probe(source).title
        title = tagged and " ".join(tagged.replace("\0", " ").split())[:MAX_TITLE_CHARACTERS]
        files.offered.clear()
        repetitive = []
        if episode.show_id and (job.main or job.remake):
            repetitive = others.join(files, analysis, trailer.edit)
        return JobOutput(
            result, result["timings"], analysis.duration, surveyed.duration, repetitive, title
        )

    def make_video(self, task: VideoInput) -> VideoOutput:
        job, order = task.job, task.job.video
        assert order
        require_mark(store := open_files(self.settings))
        output, progress = self.folder / VIDEO, partial(self.progress, "render")
        trailer = StoredTrailer(store, task.episode, order.rendition_id, order.attempt)
        result = trailer.write_video(output, order.aspect, order.picture, task.show, progress)
        EpisodeFiles.of(store, job.episode_id).trailer(job.id, job.attempt).write(VIDEO, output)
        return VideoOutput(result)

    def _survey(self, source: Path, files: Files, stage: Stage = "render") -> Survey:
        """Transcribing a whole episode in one go leaves it behind. Otherwise it takes a pass."""
        if not (made := saved_survey(files)):
            probe(source)  # A file that will be refused is not decoded first.
            done = float(stage == "render")
            files.save(SURVEY, made := survey(source, lambda: self.progress(stage, done)))
        return made

    def _trailer(
        self,
        source: Path,
        output: Path,
        order: JobInput,
        files: EpisodeFiles,
        avoid: Avoid,
        used: Loaded,
    ) -> Trailer:
        episode, options, settings = order.episode, order.job.options, self.settings
        cover, warnings = (
            feed_extras.artwork(episode.artwork_url, files, settings)
            if episode.artwork_url
            else (None, ())
        )

        def make(verdict: Verdict) -> Trailer:
            trailer = self.pipeline.trailer(
                source,
                output,
                options,
                files.checkpoints,
                self.progress,
                verdict.transcript,
                avoid,
                cover,
                correcting.load(files),
                sound=used.sound,
            )
            beside = (*verdict.warnings, *warnings, *used.warnings)
            return replace(trailer, warnings=trailer.warnings + beside)

        if not (episode.has_transcript or episode.transcript_url):
            return make(Verdict())
        duration = self._survey(source, files.checkpoints, "transcribe").duration
        if episode.has_transcript or not episode.transcript_url:
            return make(Verdict(files.root.load(GIVEN_TRANSCRIPT, Transcript)))
        align_transcript = partial(self.pipeline.align_transcript, source, duration=duration)
        language = options.language
        try:
            return make(
                feed_extras.transcript(
                    episode.transcript_url, language, files, settings, align_transcript
                )
            )
        except MisfitError:
            return make(feed_extras.reject_transcript(language, files))
