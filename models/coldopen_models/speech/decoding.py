"""One model hearing one language: batches of windows in, checked words out."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from statistics import fmean

from faster_whisper.tokenizer import Tokenizer

from coldopen.transcript import Word, text_of
from coldopen_models.speech import guards
from coldopen_models.speech.backend import Backend, Hypothesis
from coldopen_models.speech.songs import without_songs
from coldopen_models.speech.switching import passages
from coldopen_models.speech.windows import FRAME_SECONDS, Window
from coldopen_models.speech.words import words_of

# Whisper writes as the text before was written. After these it punctuates, and keeps the short
# answers and restarts that it otherwise tidies away, which would leave sound with no word on it.
INITIAL_PROMPTS = {
    "en": " Okay, so I, I mean, it's, it's like that, you know? Yeah. Okay.",
    "ja": "はい、そうですね。では、始めましょう。",
    # Whisper knows the narrow marks. It misspells the bytes of a wide comma as a wide letter.
    "zh": "好的,我们开始吧。你觉得呢?",
}
UNSTOPPED_LANGUAGES = {"bo", "km", "lo", "my", "th"}  # Written without the usual full stops.
LOST_STOPS_SECONDS = 1.5  # A window without punctuation is as bad as one that skips this much.
LAUGH_SECONDS = 3.0  # So little voice, which two readings both skipped, has no words to find.
SHORTEST_SPLIT_FRAMES = 200
MOST_SPLITS = 2
NAME_TOKENS = 160  # Of the prompt. The text must still fit the decoder's positions.


@dataclass(frozen=True)
class Advisers:
    """What a decoder asks of other models, which are loaded only when it does."""

    is_sung: Callable[[Window], bool]
    languages: Callable[[Window], dict[str, float]]
    decoder_for: Callable[[str], "Decoder | None"]  # None, where it may not switch to that one.


@dataclass(frozen=True)
class _Attempt:
    words: list[Word]
    fault: float  # In seconds of speech lost.

    @property
    def sureness(self) -> float:
        return fmean(word.confidence for word in self.words) if self.words else 0.0


def _better(earlier: _Attempt, later: _Attempt) -> _Attempt:
    return later if later.fault < earlier.fault else earlier


def _joined(attempts: Sequence[_Attempt]) -> _Attempt:
    return _Attempt([w for one in attempts for w in one.words], sum(a.fault for a in attempts))


class Decoder:
    def __init__(
        self,
        backend: Backend,
        language: str,
        lanes: Executor,
        names: Sequence[str] = (),
        advisers: Advisers | None = None,
    ) -> None:
        """`names` are spelled as given where they are heard. The first matter most."""
        self._backend, self._lanes, self._advisers = backend, lanes, advisers
        self._tokenizer = Tokenizer(
            backend.vocabulary, backend.multilingual, "transcribe", language
        )
        style = self._tokenizer.encode(INITIAL_PROMPTS.get(language, ""))
        self._lead_in = [*self._listed(names), *style]
        self.batching = backend.batching

    def _listed(self, names: Sequence[str]) -> list[int]:
        tokens: list[int] = []
        for name in names:
            # Text that spells one of the model's own markers must not become that marker.
            more = [t for t in self._tokenizer.encode(f" {name},") if t < self._tokenizer.eot]
            if len(tokens) + len(more) <= NAME_TOKENS:
                tokens += more
        return [*tokens[:-1], *self._tokenizer.encode(".")] if tokens else []

    def hear(
        self, windows: Sequence[Window], *, careful: bool = False, earlier: Sequence[Word] = ()
    ) -> Future[list[Word]]:
        """The words of one batch. Cancelling the future drops the work that has not begun.

        The words of an `earlier` hearing only make it quicker.
        """
        encodings = [self._lanes.submit(self._encode, window, careful) for window in windows]

        def finish() -> list[Word]:
            spoken = [pair for encoding in encodings if (pair := encoding.result())]
            if not spoken:
                return []
            kept, encoded = zip(*spoken, strict=True)
            drafts = [self._draft(earlier, window) for window in kept if earlier]
            hypotheses = self._backend.decode(encoded, self._tokenizer, self._lead_in, drafts)
            attempts = [*map(self._judge, hypotheses, kept)]
            switched = [*map(self._in_other_languages, attempts, hypotheses, kept)]
            rest = [index for index, attempt in enumerate(switched) if not attempt]
            settled = iter(self._settle([(attempts[i], *spoken[i]) for i in rest]))
            return _joined([attempt or next(settled) for attempt in switched]).words

        # Lanes take tasks in order, so this one waits only for encodings that have begun.
        heard = self._lanes.submit(finish)
        heard.add_done_callback(lambda _: [encoding.cancel() for encoding in encodings])
        return heard

    def _draft(self, words: Sequence[Word], window: Window) -> list[int]:
        start, end = window.positions[[0, -1]] * FRAME_SECONDS
        inside = (word for word in words if start < word.end and word.start < end)
        return [*self._tokenizer.encode(text_of(inside))]

    def _encode(self, window: Window, careful: bool) -> tuple[Window, object] | None:
        if self._advisers:
            window = without_songs(window, self._advisers.is_sung)
        if not window.voiced.any():
            return None
        return window, self._backend.encode(window, careful=careful)

    def _in_other_languages(
        self, attempt: _Attempt, hypothesis: Hypothesis, window: Window
    ) -> _Attempt | None:
        """The window with each passage in its own language, if that is the better reading."""
        if not self._advisers:
            return None
        doubtful = guards.doubtful_frames(guards.trimmed(hypothesis), window)
        own = self._tokenizer.language_code
        parts = passages(window, doubtful, own, self._advisers.languages)
        decoders = [self._advisers.decoder_for(language) or self for _, language in parts]
        if all(decoder._tokenizer.language_code == own for decoder in decoders):
            return None
        readings = []
        for decoder, (part, _) in zip(decoders, parts, strict=True):
            encoded = decoder._backend.encode(part)
            [first] = decoder._read([part], [encoded], decoder._lead_in)
            readings += decoder._settle([(first, part, encoded)])
        mixed = _joined(readings)
        return (
            mixed if (-mixed.fault, mixed.sureness) > (-attempt.fault, attempt.sureness) else None
        )

    def _settle(self, heard: list[tuple[_Attempt, Window, object]]) -> list[_Attempt]:
        """For each window the best of ever more careful attempts, up to one without a fault."""
        best = [attempt for attempt, _, _ in heard]
        if places := [place for place, attempt in enumerate(best) if attempt.fault]:
            _, windows, encoded = zip(*(heard[place] for place in places), strict=True)
            # It is mostly the lead-in that starts a loop or a skip.
            again = self._read(windows, encoded, [])
            for place, attempt, window in zip(places, again, windows, strict=True):
                best[place] = self._in_halves(_better(best[place], attempt), window, MOST_SPLITS)
        return best

    def _in_halves(self, best: _Attempt, window: Window, splits: int) -> _Attempt:
        unstopped = bool(best.fault) and guards.lacks_stops(best.words)
        worthwhile = unstopped or best.fault > min(LAUGH_SECONDS, window.speech_seconds / 2)
        if not worthwhile or not splits or len(window) < SHORTEST_SPLIT_FRAMES:
            return best
        middle = window.longest_pause(len(window) // 3, 2 * len(window) // 3)
        halves = [window[:middle], window[middle:]]
        lead_in = self._lead_in if unstopped else []
        encoded = [self._backend.encode(half, careful=True) for half in halves]
        attempts = self._read(halves, encoded, lead_in)
        pairs = zip(attempts, halves, strict=True)
        return _better(best, _joined([self._in_halves(*pair, splits - 1) for pair in pairs]))

    def _read(
        self, windows: Sequence[Window], encoded: Sequence[object], lead_in: list[int]
    ) -> list[_Attempt]:
        return [*map(self._judge, self._backend.decode(encoded, self._tokenizer, lead_in), windows)]

    def _judge(self, hypothesis: Hypothesis, window: Window) -> _Attempt:
        hypothesis = guards.trimmed(hypothesis)
        if guards.is_hallucination(hypothesis, window):
            return _Attempt([], window.speech_seconds if guards.has_clear_voice(window) else 0)
        words = words_of(hypothesis, window, self._tokenizer)
        fault = guards.skipped_seconds(hypothesis, window)
        if self._tokenizer.language_code not in UNSTOPPED_LANGUAGES and guards.lacks_stops(words):
            fault += LOST_STOPS_SECONDS
        return _Attempt(words, fault)
