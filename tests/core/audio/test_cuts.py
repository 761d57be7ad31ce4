import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.audio.cuts import find_cut
from coldopen.edit_list import Clip
from coldopen.spans import Span
from coldopen.transcript import Word
from recordings import RATE, silence, tone


def cut(parts, words, room, noise=0.001):
    """`parts` are the seconds of sound and of quiet in turn."""
    samples = np.concatenate([silence(s) if n % 2 else tone(s) for n, s in enumerate(parts)])
    samples += np.random.default_rng(0).normal(0, noise, len(samples)).astype(np.float32)
    clip = Clip(tuple(Word(" word", *times) for times in words), Span(*room))
    return find_cut(samples[np.newaxis], RATE, Span(0, len(samples) / RATE), clip)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.floats(-0.3, 0.2), st.floats(-0.4, 0.3), st.sampled_from([0.001, 0.03]))
def test_cuts_land_in_the_pauses_and_not_in_a_consonant(start_error, end_error, noise):
    # The clip runs from 2.3 to 5.3 s, and its last word holds the closure of a "t".
    start, end = 2.3 + start_error, 5.3 + end_error
    words = [(start, 2.7), (4.7, end)]
    found = cut([2, 0.3, 2.75, 0.07, 0.18, 0.3, 2], words, (1.9, max(end, 5.55)), noise)
    assert 2 < found.start < 2.3
    assert 5.3 < found.end < 5.6


def test_a_first_word_reported_seconds_early_brings_no_dead_air_or_cough():
    found = cut([1, 1, 0.3, 2.7, 3, 2], [(1, 5.3), (7.6, 7.9)], (1, 10))
    assert found.start == pytest.approx(4.88, abs=0.03)
    assert found.end == pytest.approx(8.18, abs=0.03)


def test_speech_that_runs_on_is_cut_at_the_dip():
    found = cut([2, 0.04, 3, 0.04, 2], [(2.15, 2.5), (4.6, 4.9)], (2.15, 4.9))
    assert 2 <= found.start <= 2.04
    assert 5.04 <= found.end <= 5.08


def test_speech_at_the_edges_of_the_recording_is_kept():
    found = cut([0.2, 0.06, 2, 0.06, 0.2], [(0.1, 0.5), (2, 2.3)], (0, 2.52))
    assert (found.start, found.end) == pytest.approx((0, 2.52))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.floats(0, 3.5), st.floats(0, 1))
def test_any_single_word_gives_an_ordered_cut(start, length):
    found = cut([1, 1, 0.2, 0.3, 1, 0.5], [(start, start + length)], (start, start + length))
    assert 0 <= found.start <= found.end <= 4
