import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.audio.cuts import find_cut
from coldopen.edit_list import Clip
from coldopen.spans import Span
from coldopen.transcript import Word
from recordings import RATE, silence, tone


def cut(parts, words, room, noise=0.001, **more):
    """`parts` are the seconds of sound and of quiet in turn."""
    samples = np.concatenate([silence(s) if n % 2 else tone(s) for n, s in enumerate(parts)])
    samples += np.random.default_rng(0).normal(0, noise, len(samples)).astype(np.float32)
    clip = Clip(tuple(Word(" word.", *times) for times in words), Span(*room), **more)
    return Span(*(find_cut(samples[np.newaxis], RATE, 0, clip, edge) for edge in ("in", "out")))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.floats(-0.3, 0.2), st.floats(-0.4, 0.3), st.sampled_from([0.001, 0.03]))
def test_cuts_by_guessed_times_land_in_the_pauses_and_not_in_a_consonant(
    start_error, end_error, noise
):
    # The clip runs from 2.3 to 5.3 s, and its last word holds the closure of a "t".
    start, end = 2.3 + start_error, 5.3 + end_error
    words = [(start, 2.7), (4.7, end)]
    found = cut(
        [2, 0.3, 2.75, 0.07, 0.18, 0.3, 2], words, (1.9, max(end, 5.55)), noise, guessed=True
    )
    assert 2 < found.start < 2.3
    assert 5.3 < found.end < 5.6


def test_a_first_word_reported_seconds_early_brings_no_dead_air_or_cough():
    found = cut([1, 1, 0.3, 2.7, 3, 2], [(1, 5.3), (7.6, 7.9)], (1, 10))
    assert found.start == pytest.approx(4.88, abs=0.03)
    assert found.end == pytest.approx(8.18, abs=0.03)


def test_speech_that_runs_on_is_cut_at_the_dip():
    found = cut([2, 0.04, 3, 0.04, 2], [(2.15, 2.5), (4.7, 5.15)], (2.15, 5.15))
    assert 2 <= found.start <= 2.04
    assert 5.04 <= found.end <= 5.08


def test_a_pause_inside_the_next_word_does_not_draw_the_cut_there():
    # "interesting. The sec-ond": the sentence ends in a dip at 2 s, and a "c" closes at 2.4 s.
    words = (Word(" very", 1, 1.4), Word(" interesting.", 1.4, 2.15))
    after = (Word(" The", 2.15, 2.25), Word(" second", 2.25, 2.8))
    samples = np.concatenate([tone(2), tone(0.04, level=0.05), tone(0.36), silence(0.12), tone(1)])
    clip = Clip(words, Span(1, 2.15), after=after)
    assert find_cut(samples[np.newaxis], RATE, 0, clip, "out") == pytest.approx(2.02, abs=0.03)


def test_speech_at_the_edges_of_the_recording_is_kept():
    found = cut([0.2, 0.06, 2, 0.06, 0.2], [(0.1, 0.5), (2, 2.3)], (0, 2.52))
    assert (found.start, found.end) == pytest.approx((0, 2.52))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.floats(0, 3.5), st.floats(0, 1))
def test_any_single_word_is_cut_within_the_recording(start, length):
    found = cut([1, 1, 0.2, 0.3, 1, 0.5], [(start, start + length)], (start, start + length))
    assert 0 <= found.start <= 4 and 0 <= found.end <= 4
