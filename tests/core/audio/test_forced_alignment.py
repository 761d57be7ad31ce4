"""Cuts in English speech, whose words are aligned with the sound."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.analysis import Analysis, Sentence
from coldopen.audio.cuts import find_cut
from coldopen.audio.excerpts import find_cuts
from coldopen.edit_list import clip_of_words
from coldopen.transcript import Word
from recordings import RATE, silence

# From each word's first letter to its last in the sample, by wav2vec2.
SAID = [
    *[("Hello,", 0.36, 0.7), ("and", 1.5, 1.58), ("welcome", 1.66, 2.08), ("to", 2.16, 2.28)],
    *[("Small", 2.36, 2.78), ("Wonders.", 3.0, 3.42), ("This", 4.1, 4.28), ("is", 4.52, 4.6)],
    *[("a", 4.66, 4.68), ("sample", 4.8, 5.18), ("episode,", 5.4, 5.96), ("and", 6.72, 6.8)],
    *[("both", 6.84, 7.02), ("of", 7.14, 7.18), ("our", 7.28, 7.38), ("voices", 7.48, 7.88)],
]
WORDS = [Word(f" {text}", start, end) for text, start, end in SAID]


def clip_of(words, first, stop):
    """Each word is a sentence, so that a clip's neighbours come from many."""
    sentences = tuple(Sentence((word,)) for word in words)
    return clip_of_words(Analysis(sentences, "en", 189, ""), (first, stop))


def lies_before(number, time):
    return WORDS[number - 1].end - 0.06 < time < WORDS[number].start + 0.06


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.integers(1, 6), st.integers(7, 11), st.sampled_from([-0.35, 0.4]))
def test_times_that_are_a_word_off_gain_and_lose_nothing(sample, first, stop, error):
    moved = [replace(word, start=word.start + error, end=word.end + error) for word in WORDS]
    [clip] = find_cuts(sample, [clip_of(moved, first, stop)])
    assert lies_before(first, clip.cut_in) and lies_before(stop, clip.cut_out)


def test_a_last_word_that_is_reported_before_the_pause_that_precedes_it_is_kept(speech):
    paused = np.r_[speech[: int(2.9 * RATE)], silence(0.6), speech[int(2.9 * RATE) : 5 * RATE]]
    words = [*WORDS[:5], Word(" Wonders.", 2.78, 2.9), Word(" This", 4.7, 4.9)]
    assert 4.05 < find_cut(paused[np.newaxis], RATE, 0, clip_of(words, 2, 6), "out") < 4.6


def test_speech_that_the_transcript_lacks_is_left_outside(sample):
    words = [*WORDS[:6], *WORDS[9:]]
    [clip] = find_cuts(sample, [clip_of(words, 6, 8)])
    assert lies_before(9, clip.cut_in)


def test_words_that_a_correction_has_joined_are_aligned_as_one(sample):
    words = [*WORDS[:4], replace(WORDS[4], text=" SmallWonders."), replace(WORDS[5], text="")]
    [clip] = find_cuts(sample, [clip_of([*words, *WORDS[6:]], 2, 6)])
    assert lies_before(6, clip.cut_out)


@pytest.mark.parametrize("text", [" 你好", " ♪", ""])
def test_what_cannot_be_pronounced_is_cut_as_in_other_languages(sample, text):
    clip = clip_of([replace(word, text=text) for word in WORDS], 1, 6)
    english, other = find_cuts(sample, [clip, replace(clip, language="zh")])
    assert english.cut == other.cut


@pytest.mark.parametrize("seconds", [0.03, 4])
def test_digital_silence_is_cut_within_it(seconds):
    for edge in ("in", "out"):
        cut = find_cut(silence(seconds)[np.newaxis], RATE, 0, clip_of(WORDS, 0, 3), edge)
        assert 0 <= cut <= seconds
