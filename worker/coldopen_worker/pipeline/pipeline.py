"""From an episode to its trailer: the one path of the command line, the server and the workers.

Each step keeps its result in the episode's `Files`, so a retry resumes, and another length or
style transcribes and scores nothing again.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from coldopen import serialization
from coldopen.analysis import Analysis
from coldopen.audio.decode import Cover, probe
from coldopen.audio.seek_index import saved_survey
from coldopen.audio.show_sound import NO_SOUND, ShowSound, speech_seconds
from coldopen.audio.stitch import stitch
from coldopen.cache import SURVEY, Latest, cached, key, remember
from coldopen.edit_list import EditList, Trailer
from coldopen.errors import ModelUnavailableError, UntimedError
from coldopen.options import Options
from coldopen.progress import Progress, Stage, silent
from coldopen.selection.clip_requests import Wanted
from coldopen.selection.config import OPENING_SECONDS
from coldopen.selection.constraints import is_banned
from coldopen.selection.exclusions import NOTHING, Avoid
from coldopen.selection.manual_edit import Editor
from coldopen.settings import Settings
from coldopen.storage import Files
from coldopen.structure.corrections import NONE, Corrections, correct_analysis
from coldopen.styles import Style
from coldopen.text import languages
from coldopen.text.names import hints, listed
from coldopen.text.scripts import in_script
from coldopen.transcript import Transcript, Word
from coldopen_models.analyser import Analyser
from coldopen_models.memory import trim_heap
from coldopen_models.selector import select_passages
from coldopen_models.speech.recognizer import Recognizer
from coldopen_worker.pipeline.captions import hear_again, recaptioned, with_words_of
from coldopen_worker.pipeline.lookahead import Lookahead
from coldopen_worker.pipeline.realign import drift, relisten
from coldopen_worker.pipeline.transcript_fit import align_transcript, ends_on_time
from coldopen_worker.pipeline.transcription import transcribe

# Seconds of speech. Most episodes have said what they are about by then; the rest get more.
FIRST_LISTEN_SECONDS = 270
_CLEAR_OVERVIEW = 0.4
_MOST_SELECTIONS = 4


class Pipeline:
    """Holds the warm models. One job at a time."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._recognizer = Recognizer(settings)
        self._analyser = Analyser(settings)

    def warm(self, progress: Progress = silent) -> None:
        self._recognizer.warm(progress)
        self._analyser.warm("en", progress)

    def _look_ahead(self, words: Sequence[Word], language: str, progress: Progress) -> None:
        self._analyser.warm(language, progress)
        if self._recognizer.clip_model(language):
            self._recognizer.clip_decoder(language, progress=progress)
        # Where Whisper has every core, scoring early would only take them from it.
        if words and self._recognizer.device == "cuda":
            self._analyser.anticipate(words, language)

    def transcribe(
        self,
        source: Path,
        language: str | None,
        files: Files,
        progress: Progress = silent,
        until: float | None = None,
        vocabulary: str | None = None,
        on_words: Callable[[Sequence[Word], str], object] = lambda *_: None,
    ) -> Transcript:
        spoken, names = language and languages.normalise(language), listed(vocabulary)
        heard = transcribe(
            source,
            self._recognizer,
            files.under(f"speech-{key(self._recognizer.name, spoken, names)}"),
            progress,
            language=spoken,
            names=names,
            until=until,
            on_survey=partial(files.save, SURVEY),
            on_words=on_words,
        )
        trim_heap()
        return replace(heard, words=in_script(heard.words, language))

    def analyse(
        self, transcript: Transcript, title: str, files: Files, progress: Progress = silent
    ) -> Analysis:
        return self._analyse(transcript, title, files, progress)[0]

    def _analyse(
        self, transcript: Transcript, title: str, files: Files, progress: Progress
    ) -> tuple[Analysis, Latest]:
        words = key(serialization.dump(transcript))
        name = f"analysis-{key(words, title, self._analyser.identity(transcript.language))}.json"
        latest = Latest(f"transcript-{words}.json", name, transcript.complete)

        def make() -> Analysis:
            files.save(latest.transcript, transcript)
            return self._analyser.analyse(transcript, title, progress)

        analysis = cached(files, latest.analysis, Analysis, make)
        remember(files, latest)
        return analysis, latest

    def select(
        self, analysis: Analysis, options: Options, files: Files, avoid: Avoid = NOTHING
    ) -> EditList:
        return select_passages(analysis, options, self._analyser, self._settings, files, avoid)

    def align_transcript(
        self, source: Path, transcript: Transcript, duration: float
    ) -> Transcript | None:
        return align_transcript(source, transcript, duration, self._recognizer)

    def _checked(self, source: Path, transcript: Transcript, files: Files) -> Transcript:
        """Word times from other audio are no better than cues, whose clips are heard again."""
        name = f"on-time-{key(serialization.dump(transcript), self._recognizer.name)}.json"
        on_time = cached(
            files, name, bool, lambda: ends_on_time(source, transcript, self._recognizer)
        )
        return transcript if on_time else replace(transcript, timing="cues")

    def trailer(
        self,
        source: Path,
        output: Path,
        options: Options,
        files: Files,
        progress: Progress = silent,
        transcript: Transcript | None = None,
        avoid: Avoid = NOTHING,
        cover: Cover | None = None,
        corrections: Corrections = NONE,
        wanted: Sequence[Wanted] = (),
        sound: ShowSound = NO_SOUND,
    ) -> Trailer:
        """Of the `wanted` clips, if there are any, and else of those that it selects."""
        if transcript and transcript.timing == "none":
            raise UntimedError
        if not wanted:
            left = speech_seconds(options.seconds, *sound.lengths)
            options = options.model_copy(update={"seconds": left})
        timings: dict[str, float] = defaultdict(float)

        @contextmanager
        def stage(name: Stage) -> Iterator[None]:
            progress(name, 0.0)
            began = time.perf_counter()
            yield
            timings[name] += time.perf_counter() - began
            progress(name, 1.0)

        media = probe(source)
        media = replace(media, cover=cover or media.cover)
        title = options.title or media.title or ""
        if transcript and transcript.timing == "words":
            transcript = self._checked(source, transcript, files)
        hear = partial(self.transcribe, source, options.language, files, progress)
        opening = (FIRST_LISTEN_SECONDS, OPENING_SECONDS)
        for until in opening if options.style is Style.INTRO and not wanted else (None,):
            if transcript is None:
                with stage("transcribe"), Lookahead(self._look_ahead, progress) as ahead:
                    heard = hear(until, options.vocabulary, ahead.heard)
            else:
                heard = transcript
            with stage("analyze"):
                analysis, names = self._analyse(heard, title, files, progress)
            best = max(sentence.scores.overview for sentence in analysis.sentences)
            if heard.complete or best >= _CLEAR_OVERVIEW:
                break
        analysis, language = correct_analysis(analysis, corrections), analysis.language
        survey, likely = saved_survey(files), hints(options.vocabulary, title, options.description)
        audio = survey.charted(lambda: source.open("rb")) if survey else source
        for _ in range(_MOST_SELECTIONS):
            with stage("select"):
                if wanted:
                    edit = Editor(analysis).revise(wanted)
                else:
                    edit = self.select(analysis, options, files, avoid)
            with stage("render"):
                clips = relisten(audio, edit.clips, self._recognizer, language, analysis.timing)
                better, unchecked = None, []
                if transcript is None and self._recognizer.clip_model(language):
                    try:
                        better = hear_again(
                            audio, clips, self._recognizer, language, likely, files, progress
                        )
                    except ModelUnavailableError as error:
                        unchecked = [f"The captions were not checked by a second hearing. {error}"]
                words, duration, clips = stitch(
                    audio, media, clips, output, title or source.stem, sound
                )
                if better:
                    clips, words = recaptioned(
                        clips, words, better(), likely, options.language, corrections
                    )
            # The second hearing may find what the first, on which the clips were chosen, missed.
            banned = [is_banned(own, language, avoid) for own in (edit.clips, clips)]
            if wanted or not better or banned != [False, True]:
                break
            analysis = with_words_of(clips, analysis)
        drifted = () if wanted else drift(edit.duration + sound.seconds, duration)
        return Trailer(
            edit=replace(edit, clips=clips),
            captions=Transcript(words, language, duration),
            warnings=(*analysis.warnings, *edit.warnings, *unchecked, *drifted),
            timings=dict(timings),
            analysis_id=names.analysis_id,
        )
