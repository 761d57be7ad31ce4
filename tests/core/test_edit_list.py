import pytest

from coldopen.edit_list import clip_of_words
from episodes import analysis, unique


def test_a_clip_starts_and_ends_on_any_word():
    episode = analysis([(unique(row, words), {}) for row, words in enumerate([3, 1, 4, 2])])
    words = [(row, word) for row, s in enumerate(episode.sentences) for word in s.words]
    for first in range(10):
        for stop in range(first + 1, 11):
            clip = clip_of_words(episode, (first, stop))
            assert clip.words == tuple(word for _, word in words[first:stop])
            assert clip.sentences == (words[first][0], words[stop - 1][0] + 1)
            assert clip.room.start == (words[first - 1][1].end if first else 0)
            assert clip.room.end == (words[stop][1].start if stop < 10 else episode.duration)
    with pytest.raises(IndexError):
        clip_of_words(episode, (4, 11))
