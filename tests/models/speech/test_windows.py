from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.transcript import Word
from coldopen_models.speech.dtw import token_starts
from coldopen_models.speech.windows import FRAME_SAMPLES, FRAME_SECONDS, WINDOW_FRAMES, Frame, pack
from coldopen_models.speech.word_timing import refine_word_times

SOUND = np.full(FRAME_SAMPLES, 0.1, np.float32)
seeded = settings(derandomize=True, deadline=None, max_examples=40)


def frames(*lengths):
    """Runs of frames: voice, pause, voice and so on."""
    voices = [1.0 - run % 2 for run, length in enumerate(lengths) for _ in range(length)]
    return [Frame(position, SOUND, voice) for position, voice in enumerate(voices)]


@seeded
@given(st.lists(st.integers(0, 1200), max_size=8))
def test_windows_hold_all_the_speech_once_and_in_order(lengths):
    windows = list(pack(frames(*lengths)))
    assert all(0 < len(window) <= WINDOW_FRAMES for window in windows)
    packed = [position for window in windows for position in window.positions[window.voiced]]
    assert packed == [frame.position for frame in frames(*lengths) if frame.voice]


def test_a_window_ends_in_the_longest_pause():
    first, _ = pack(frames(750, 5, 40, 15, 60, 8, 300))
    assert 795 < first.positions[-1] < 810


def test_long_pauses_are_left_out_but_keep_their_time():
    [window] = pack(frames(30, 3000, 30))
    assert len(window) < 100
    heard = [Word(" one", 0.0, 0.8), Word(" two", 0.8, 2.4)]  # Whisper gives "two" the pause.
    times = [(word.start, word.end) for word in refine_word_times(heard, window)]
    assert times == [(0, 0.96), (96.96, 97.92)]


@seeded
@given(
    st.lists(st.integers(1, 100), min_size=1, max_size=7), st.lists(st.floats(0, 30), max_size=25)
)
def test_placed_words_have_length_and_order(lengths, times):
    [window] = pack(frames(*lengths))
    heard = [Word(" a", start, end) for start, end in pairwise(sorted(times))]
    words = refine_word_times(heard, window)
    assert len(words) == len(heard)
    assert all(0 <= word.start < word.end <= sum(lengths) * FRAME_SECONDS + 0.001 for word in words)
    assert all(before.end <= after.start for before, after in pairwise(words))


def test_alignment_follows_the_attention_forward_past_a_stray_glance():
    attention = np.full((3, 1, 30), 0.01, np.float32)
    attention[0, 0, :8] = attention[1, 0, 8:20] = attention[2, 0, 20:] = attention[2, 0, 3] = 1
    assert token_starts(attention).tolist() == [0, 8, 20]
