"""One model hearing one language: batches of windows in, checked words out."""

from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass

from faster_whisper.tokenizer import Tokenizer

from coldopen.transcript import Word
from coldopen_models.speech import guards
from coldopen_models.speech.backend import Backend, Hypothesis
from coldopen_models.speech.windows import Window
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
SHORTEST_SPLIT_FRAMES = 200
MOST_SPLITS = 2
SUNG_CHANCE = 0.005  # Of opening with "♪": 0.03 and up for a song, 0.0002 for speech over one.


@dataclass(frozen=True)
class _Attempt:
    words: list[Word]
    fault: float  # In seconds of speech lost.


def _better(earlier: _Attempt, later: _Attempt) -> _Attempt:
    return later if later.fault < earlier.fault else earlier


class Decoder:
    def __init__(self, backend: Backend, language: str, lanes: Executor) -> None:
        self._backend = backend
        self._tokenizer = Tokenizer(
            backend.vocabulary, backend.multilingual, "transcribe", language
        )
        self._lead_in = self._tokenizer.encode(INITIAL_PROMPTS.get(language, ""))
        self._lanes = lanes

    def hear(self, windows: Sequence[Window]) -> Future[list[Word]]:
        """The words of one batch. Cancelling the future drops the work that has not begun."""
        encodings = [self._lanes.submit(self._backend.encode, window) for window in windows]

        def finish() -> list[Word]:
            if not windows:
                return []
            encoded = [encoding.result() for encoding in encodings]
            hypotheses = self._backend.decode(encoded, self._tokenizer, self._lead_in)
            return [
                word
                for states, hypothesis, window in zip(encoded, hypotheses, windows, strict=True)
                if not self._is_sung(states, window)
                for word in self._settle(hypothesis, window)
            ]

        # Lanes take tasks in order, so this one waits only for encodings that have begun.
        heard = self._lanes.submit(finish)
        heard.add_done_callback(lambda _: [encoding.cancel() for encoding in encodings])
        return heard

    def _is_sung(self, encoded: object, window: Window) -> bool:
        if guards.has_clear_voice(window):
            return False
        note = self._tokenizer.encode(" ♪")[0]
        return self._backend.first_token_chance(encoded, self._tokenizer, note) > SUNG_CHANCE

    def _settle(self, hypothesis: Hypothesis, window: Window) -> list[Word]:
        """The best of ever more careful attempts, stopping at the first without a fault."""
        best = self._judge(hypothesis, window)
        if best.fault:  # On hard audio it is often the lead-in that starts a loop.
            best = _better(best, self._redo(window, []))
        return self._in_halves(best, window, MOST_SPLITS).words

    def _in_halves(self, best: _Attempt, window: Window, splits: int) -> _Attempt:
        if not best.fault or not splits or len(window) < SHORTEST_SPLIT_FRAMES:
            return best
        middle = window.longest_pause(len(window) // 3, 2 * len(window) // 3)
        lead_in = self._lead_in if guards.lacks_stops(best.words) else []
        left, right = (
            self._in_halves(self._redo(half, lead_in), half, splits - 1)
            for half in (window[:middle], window[middle:])
        )
        return _better(best, _Attempt(left.words + right.words, left.fault + right.fault))

    def _redo(self, window: Window, lead_in: list[int]) -> _Attempt:
        encoded = self._backend.encode(window, careful=True)
        [hypothesis] = self._backend.decode([encoded], self._tokenizer, lead_in)
        return self._judge(hypothesis, window)

    def _judge(self, hypothesis: Hypothesis, window: Window) -> _Attempt:
        hypothesis = guards.trimmed(hypothesis)
        if guards.is_hallucination(hypothesis, window):
            return _Attempt([], window.speech_seconds if guards.has_clear_voice(window) else 0)
        words = words_of(hypothesis, window, self._tokenizer)
        fault = guards.skipped_seconds(hypothesis, window)
        if self._tokenizer.language_code not in UNSTOPPED_LANGUAGES and guards.lacks_stops(words):
            fault += LOST_STOPS_SECONDS
        return _Attempt(words, fault)
