"""Faults are injected into a real model's first reading, which the listener must put right."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import jiwer
import numpy as np
import pytest
from faster_whisper.tokenizer import Tokenizer

from coldopen.transcript import text_of
from coldopen_models.speech import guards
from coldopen_models.speech.backend import Hypothesis
from coldopen_models.speech.decoding import Decoder
from coldopen_models.speech.songs import without_songs
from coldopen_models.speech.switching import passages
from coldopen_models.speech.windows import RATE, pack
from coldopen_models.speech.words import words_of


@pytest.fixture(scope="module")
def window(english, speech):
    return next(pack(english.voice.frames(speech[: 25 * RATE])))


@pytest.fixture(scope="module")
def backend(english):
    return english._backend("tiny.en", lambda *_: None)


class Faulty:
    def __init__(self, backend, fault=None, times=1):
        self.backend, self.fault, self.times, self.decodes = backend, fault, times, 0

    def __getattr__(self, name):
        return getattr(self.backend, name)

    def decode(self, *arguments):
        self.decodes += 1
        hypotheses = self.backend.decode(*arguments)
        spoil = self.fault and self.decodes <= self.times
        return [self.fault(hypothesis) if spoil else hypothesis for hypothesis in hypotheses]

    def hear(self, window):
        with ThreadPoolExecutor(1) as lanes:
            return text_of(Decoder(self, "en", lanes).hear([window]).result())


def only(hypothesis, indices):
    return Hypothesis(
        [hypothesis.tokens[i] for i in indices],
        [hypothesis.probabilities[i] for i in indices],
        [hypothesis.times[i] for i in indices] + [hypothesis.times[indices[-1] + 1]],
        hypothesis.no_speech,
    )


def loops(hypothesis):
    tokens = hypothesis.tokens[:12] + hypothesis.tokens[8:12] * 20
    return Hypothesis(tokens, [1.0] * 92, np.linspace(0, hypothesis.times[-1], 93).tolist(), 0)


def stops_early(hypothesis):
    return only(hypothesis, range(20))


def skips_the_middle(hypothesis):
    return only(hypothesis, [*range(10), *range(40, len(hypothesis.tokens))])


def loses_punctuation(hypothesis):
    marks = {0, 11, 13, 30}  # ! , . ?
    return only(hypothesis, [i for i, token in enumerate(hypothesis.tokens) if token not in marks])


@pytest.fixture(scope="module")
def clean(backend, window):
    sound = Faulty(backend)
    text = sound.hear(window)
    assert sound.decodes == 1
    return text


@pytest.mark.parametrize(
    ("fault", "times"),
    [(loops, 1), (stops_early, 1), (skips_the_middle, 1), (loses_punctuation, 1), (loops, 2)],
)
def test_a_bad_window_is_heard_again(backend, window, clean, fault, times):
    faulty = Faulty(backend, fault, times)
    text = faulty.hear(window)
    assert faulty.decodes == times + 1
    assert jiwer.cer(clean.lower(), text.lower()) < 0.1
    assert text.count(".") > 2


def test_a_loop_that_will_not_go_away_is_cut_off(backend, window):
    text = Faulty(backend, loops, 9).hear(window)
    assert "welcome" in text
    assert text.count("This is") <= 2


def test_guesses_are_dropped(backend, window):
    def guesses(hypothesis):
        return replace(hypothesis, probabilities=[0.2] * len(hypothesis.tokens), no_speech=0.9)

    assert Faulty(backend, guesses, 9).hear(window) == ""


def test_a_song_is_taken_out_and_the_speech_beside_it_kept(window):
    assert without_songs(window, lambda _: True) is window
    half = window.phrases()[3].start
    voice = np.concatenate([window.voice[:half].clip(max=0.6), window.voice[half:]])
    opening_unclear = replace(window, voice=voice)
    assert without_songs(opening_unclear, lambda _: False) is opening_unclear
    kept = without_songs(opening_unclear, lambda _: True)
    assert kept.positions.tolist() == window.positions[half:].tolist()


def test_a_passage_in_another_language_is_set_apart(window):
    foreign = np.zeros(len(window), bool)
    foreign[window.phrases()[2].start : window.phrases()[5].start] = True
    asked = []

    def languages(part):
        asked.append(part)
        share = np.isin(part.positions, window.positions[foreign]).mean()
        return {"de": share, "en": 1 - share}

    assert passages(window, np.zeros(len(window), bool), "en", languages) == asked == []
    assert passages(window, ~foreign, "en", languages) == []
    parts = passages(window, foreign, "en", languages)
    assert [language for _, language in parts] == ["en", "de", "en"]
    assert parts[1][0].positions.tolist() == window.positions[foreign].tolist()


def test_english_is_not_translated_into_the_shows_language(multilingual, window, clean):
    heard = multilingual.decoder("fr").hear([window]).result()
    assert jiwer.cer(clean.lower(), text_of(heard).lower()) < 0.1


def test_emphasis_is_not_a_loop():
    assert guards.loop_start([1, 2, 3] + [7, 8] * 6) is None
    assert guards.loop_start([1, 2, 3] + [7, 8] * 12) == 5


def test_an_ending_that_took_no_time_is_dropped():
    hypothesis = Hypothesis(list(range(9)), [1.0] * 9, [0, 1, 2] + [3.0] * 7, 0)
    assert guards.trimmed(hypothesis).tokens == [0, 1, 2]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "en",
            ' It\'s $3.50, "really" well-known.',
            [" It's", " $3.50,", ' "really"', " well-known."],
        ),
        ("fr", " Ça va ? Oui.", [" Ça", " va ?", " Oui."]),
        ("es", "Hola. ¿Qué tal?", [" Hola.", " ¿Qué", " tal?"]),
        ("zh", "我用iPhone。好", ["我", "用", "iPhone。", "好"]),
        ("zh", "好,是吗?3,000", ["好，", "是", "吗？", "3,000"]),
    ],
)
def test_tokens_become_words(multilingual, window, language, text, expected):
    vocabulary = multilingual._backend("tiny", lambda *_: None).vocabulary
    tokenizer = Tokenizer(vocabulary, True, "transcribe", language)
    tokens = tokenizer.encode(text)
    hypothesis = Hypothesis(tokens, [1.0] * len(tokens), [i / 4 for i in range(len(tokens) + 1)], 0)
    assert [word.text for word in words_of(hypothesis, window, tokenizer)] == expected


def test_a_laugh_that_two_readings_skip_is_not_split(backend, window):
    def skips_a_little(hypothesis):
        times = hypothesis.times
        return only(hypothesis, [i for i in range(len(times) - 1) if not 8 < times[i] < 10])

    faulty = Faulty(backend, skips_a_little, 9)
    faulty.hear(window)
    assert faulty.decodes == 2
