"""Transcribes an episode piece by piece, with a checkpoint after each and a vote on its language.

This thread packs the speech into windows while the recognizer's lanes hear earlier pieces.
"""

import math
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from coldopen.errors import NoSpeechError
from coldopen.progress import Progress
from coldopen.storage import Files
from coldopen.transcript import Transcript, Word
from coldopen_models.speech.recognizer import Recognizer

if TYPE_CHECKING:
    from coldopen.audio.seek_index import Survey
    from coldopen_models.speech.decoding import Decoder
    from coldopen_models.speech.windows import Frame, Window

OPENING_VOTES = 4
OVERTURNING_LEAD = 2  # Before the end, a language must lead by this factor to replace another.
WINDOW_SECONDS = 28  # About how much of an episode a window covers.
STRETCHES_A_READER = 2  # Fewer do not repay the start of its process.


@dataclass(frozen=True)
class TranscriptChunk:
    """A checkpoint. All but `words` count from the start of the episode."""

    words: tuple[Word, ...] = ()
    frames: int = 0
    duration: float = 0.0
    speech_seconds: float = 0.0
    last: bool = False
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class LanguageVotes:
    votes: dict[str, float] = field(default_factory=dict)
    frames: int = 0  # Audio before this has voted.

    @property
    def leader(self) -> str | None:
        return max(self.votes, key=self.votes.__getitem__, default=None)

    def overturns(self, language: str) -> bool:
        return max(self.votes.values(), default=0) > OVERTURNING_LEAD * self.votes.get(language, 0)


def transcribe(
    source: Path,
    recognizer: Recognizer,
    files: Files,
    progress: Progress,
    *,
    language: str | None = None,
    names: Sequence[str] = (),
    until: float | None = None,
    on_survey: Callable[["Survey"], object] = lambda _: None,
    on_words: Callable[[Sequence[Word], str], object] = lambda *_: None,
) -> Transcript:
    """The episode's words, or those of about its first `until` seconds of speech.

    `files` holds this audio's checkpoints, from which a later call continues. `on_survey` is
    called if all of the audio was read, and `on_words` with those so far and their language, while
    more are on their way.
    """
    until = until or math.inf
    job = _Job(source, recognizer, files, progress, language, names, until, on_survey, on_words)
    pieces = job.run()
    # An opening in another language misled the first pieces: hear them again.
    while job.language != (winner := job.ballot.leader or job.language):
        job.language = winner
        pieces = job.run()
    words = tuple(word for piece in pieces for word in piece.words)
    if not words or not job.language:
        raise NoSpeechError
    progress("transcribe", 1.0)
    end = pieces[-1]
    return Transcript(words, job.language, end.duration, complete=end.last, warnings=end.warnings)


class _Job:
    def __init__(
        self,
        source: Path,
        recognizer: Recognizer,
        files: Files,
        progress: Progress,
        language: str | None,
        names: Sequence[str],
        until: float,
        on_survey: Callable[["Survey"], object],
        on_words: Callable[[Sequence[Word], str], object],
    ) -> None:
        from coldopen.audio.decode import probe

        self._length = probe(source).duration or 0  # First, so that a bad file loads no model.
        self._source, self._recognizer, self._files = source, recognizer, files
        self._progress, self._until, self._done = progress, until, 0.0
        self._names, self._on_survey, self._on_words = names, on_survey, on_words
        self._decoder: Decoder | None = None
        fixed = language or recognizer.only_language(progress)
        self._voting = fixed is None
        self.ballot = (
            LanguageVotes()
            if fixed
            else files.load("ballot.json", LanguageVotes) or LanguageVotes()
        )
        self.language = fixed or self.ballot.leader

    def run(self) -> list[TranscriptChunk]:
        """Continues in the present language, until there is enough or the vote overturns it."""
        pieces = list(self._saved())
        if pieces and (pieces[-1].last or self._enough(pieces)):
            return pieces
        pending: deque[tuple[TranscriptChunk, Future[list[Word]]]] = deque()

        def collect() -> None:
            piece, heard = pending.popleft()
            pieces.append(replace(piece, words=tuple(heard.result())))
            self._files.save(self._name(len(pieces)), pieces[-1])
            self._report(piece)
            if self.language and not piece.last:
                self._on_words([word for done in pieces for word in done.words], self.language)

        self._decoder = None
        batches = self._cut(pieces[-1] if pieces else TranscriptChunk())
        try:
            for piece, windows in batches:
                self._vote(windows, piece)
                self.language = self.language or self.ballot.leader
                if not self.language or self.ballot.overturns(self.language):
                    break
                decoder = self._decoder = self._decoder or self._recognizer.decoder(
                    self.language, self._progress, self._names, insist=not self._voting
                )
                pending.append((piece, decoder.hear(windows)))
                if not pieces and len(pending) == 1:
                    self._on_words((), self.language)
                ahead = 0 if piece.speech_seconds >= self._until else decoder.batching.at_once
                while pending and (len(pending) > ahead or pending[0][1].done()):
                    collect()
                if self._enough(pieces):
                    break
            while pending:
                collect()
        finally:
            batches.close()
            for _, heard in pending:
                heard.cancel()
        return pieces

    def _name(self, number: int) -> str:
        return f"{self.language}-piece-{number:04}.json"

    def _saved(self) -> Iterator[TranscriptChunk]:
        for number in count(1):
            if (piece := self._files.load(self._name(number), TranscriptChunk)) is None:
                return
            yield piece

    def _enough(self, pieces: list[TranscriptChunk]) -> bool:
        # A song can pass for speech until it is heard, so only pieces with words count.
        starts = [0.0, *(piece.speech_seconds for piece in pieces)]
        spoken = (p.speech_seconds - at for p, at in zip(pieces, starts, strict=False) if p.words)
        return sum(spoken) >= self._until

    def _cut(
        self, done: TranscriptChunk
    ) -> Generator[tuple[TranscriptChunk, list["Window"]], None, None]:
        """The windows after `done`, in batches, each with its checkpoint still lacking words."""
        from coldopen.audio.seek_index import Surveyor
        from coldopen.audio.stretches import STRETCH_SAMPLES
        from coldopen_models.speech.windows import (
            FRAME_SAMPLES,
            FRAME_SECONDS,
            RATE,
            frames_of,
            pack,
        )

        recognizer, surveyor = self._recognizer, Surveyor()
        frames, speech, samples = done.frames, done.speech_seconds, 0
        warnings = dict.fromkeys(done.warnings)
        first = frames * FRAME_SAMPLES // STRETCH_SAMPLES
        stretches = int(min(self._length, self._until) * RATE / STRETCH_SAMPLES) - first
        readers = min(recognizer.reader_count, stretches // STRETCHES_A_READER)
        recognizer.readers.start(readers)
        scored = recognizer.readers.scored(self._source, recognizer.voice, first, readers)

        def unheard(position: int) -> Iterator["Frame"]:
            nonlocal samples
            for stretch, voice in scored:
                samples = stretch.end
                warnings.update(dict.fromkeys(stretch.warnings))
                if survey := surveyor.add(stretch):
                    self._on_survey(survey)
                found = frames_of(stretch.samples, voice, stretch.start // FRAME_SAMPLES)
                yield from (frame for frame in found if frame.position >= position)

        expected = math.ceil(self._length / WINDOW_SECONDS)
        batch: list[Window] = []
        with closing(scored):
            for window in pack(unheard(frames)):
                # A batch leaves only when a window follows, so the last piece knows that it is.
                if len(batch) >= recognizer.batch_size(self._decoder, expected) or (
                    batch and done.speech_seconds < self._until <= speech
                ):
                    seconds = frames * FRAME_SECONDS
                    done = TranscriptChunk((), frames, seconds, speech, False, (*warnings,))
                    yield done, batch
                    batch = []
                batch.append(window)
                frames = int(window.positions[-1]) + 1
                speech += len(window) * FRAME_SECONDS
        yield TranscriptChunk((), frames, samples / RATE, speech, True, (*warnings,)), batch

    def _vote(self, windows: list["Window"], piece: TranscriptChunk) -> None:
        """Several windows of the opening, then one a piece, vote for the speech near them."""
        if not self._voting or not windows or piece.frames <= self.ballot.frames:
            return
        step = -(-len(windows) // (1 if self.ballot.votes else OPENING_VOTES))
        detect, leader = self._recognizer.languages, self.ballot.leader
        chances = cache(lambda index: detect(windows[index], self._progress, leader))
        groups = [range(len(windows))[at : at + step] for at in range(0, len(windows), step)]
        voters = [group[(len(group) - 1) // 2] for group in groups for _ in group]
        # Where they disagree, as after a foreign ad, none can speak for its neighbours.
        leaders = {LanguageVotes(chances(voter)).leader for voter in voters}
        if len({leader, *leaders} - {None}) > 1:
            voters = list(range(len(windows)))
        votes: Counter[str] = Counter(self.ballot.votes)
        for window, voter in zip(windows, voters, strict=True):
            votes.update({name: window.speech_seconds * p for name, p in chances(voter).items()})
        self.ballot = LanguageVotes(dict(votes), piece.frames)
        self._files.save("ballot.json", self.ballot)

    def _report(self, piece: TranscriptChunk) -> None:
        # The length is an estimate, and a change of language goes back to the start.
        heard = piece.duration / self._length if self._length else 0.0
        self._done = min(max(self._done, heard, piece.speech_seconds / self._until), 0.99)
        self._progress("transcribe", self._done)
