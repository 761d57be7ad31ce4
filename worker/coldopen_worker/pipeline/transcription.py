"""Transcribes an episode piece by piece, with a checkpoint after each and a vote on its language.

This thread decodes the audio and finds the speech while the recognizer's lanes hear earlier pieces.
"""

from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future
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
    from coldopen_models.speech.windows import Floats, Window

OPENING_VOTES = 4
OVERTURNING_LEAD = 2  # Before the end, a language must lead by this factor to replace another.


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
    until: float | None = None,
) -> Transcript:
    """The episode's words, or those of about its first `until` seconds of speech.

    `files` holds this audio's checkpoints, from which a later call continues.
    """
    job = _Job(source, recognizer, files, progress, language, until or float("inf"))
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
        until: float,
    ) -> None:
        from coldopen.audio.decode import probe

        self._length = probe(source).duration  # First, so that a bad file loads no model.
        self._source, self._recognizer, self._files = source, recognizer, files
        self._progress, self._until, self._done = progress, until, 0.0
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

        try:
            for piece, windows in self._cut(pieces[-1] if pieces else TranscriptChunk()):
                self._vote(windows, piece)
                self.language = self.language or self.ballot.leader
                if not self.language or self.ballot.overturns(self.language):
                    break
                decoder = self._recognizer.decoder(self.language, self._progress)
                pending.append((piece, decoder.hear(windows)))
                ahead = 0 if piece.speech_seconds >= self._until else self._recognizer.lanes
                while pending and (len(pending) > ahead or pending[0][1].done()):
                    collect()
                if self._enough(pieces):
                    break
            while pending:
                collect()
        finally:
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

    def _cut(self, done: TranscriptChunk) -> Iterator[tuple[TranscriptChunk, list["Window"]]]:
        """The windows after `done`, in batches, each with its checkpoint still lacking words."""
        from coldopen.audio.decode import SpeechAudio
        from coldopen_models.speech.windows import (
            BATCH_WINDOWS,
            FRAME_SAMPLES,
            FRAME_SECONDS,
            RATE,
            pack,
        )

        audio = SpeechAudio(self._source)
        start, samples = done.frames * FRAME_SAMPLES, 0

        def unheard() -> Iterator["Floats"]:
            nonlocal samples
            for block in audio:
                yield block[max(start - samples, 0) :]
                samples += len(block)

        frames, speech = done.frames, done.speech_seconds
        batch: list[Window] = []
        for window in pack(self._recognizer.voice.frames(unheard(), frames)):
            # A batch leaves only when another window follows, so the last piece knows that it is.
            if len(batch) == BATCH_WINDOWS or (
                batch and done.speech_seconds < self._until <= speech
            ):
                done = TranscriptChunk(
                    (), frames, frames * FRAME_SECONDS, speech, False, (*audio.warnings,)
                )
                yield done, batch
                batch = []
            batch.append(window)
            frames = int(window.positions[-1]) + 1
            speech += len(window) * FRAME_SECONDS
        yield TranscriptChunk((), frames, samples / RATE, speech, True, (*audio.warnings,)), batch

    def _vote(self, windows: list["Window"], piece: TranscriptChunk) -> None:
        """Several windows of the opening, then one a piece, vote for the speech near them."""
        if not self._voting or not windows or piece.frames <= self.ballot.frames:
            return
        step = -(-len(windows) // (1 if self.ballot.votes else OPENING_VOTES))
        chances = cache(lambda index: self._recognizer.languages(windows[index], self._progress))
        groups = [range(len(windows))[at : at + step] for at in range(0, len(windows), step)]
        voters = [group[(len(group) - 1) // 2] for group in groups for _ in group]
        # Where they disagree, as after a foreign ad, none can speak for its neighbours.
        if len({LanguageVotes(chances(voter)).leader for voter in voters}) > 1:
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
