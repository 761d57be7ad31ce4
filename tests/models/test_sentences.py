import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.errors import TooLargeError
from coldopen.limits import MAX_SENTENCES
from coldopen.transcript import Word, text_of
from coldopen_models.sentences import MAX_SECONDS, split
from episodes import spoken


def texts(words, language="en"):
    return [text_of(sentence) for sentence in split(words, language)]


def test_punctuation_ends_sentences_and_abbreviations_do_not():
    words = spoken('Dr. Lee paid $3.50 for it. "Why?" Nobody knows.')
    assert texts(words) == ["Dr. Lee paid $3.50 for it.", '"Why?"', "Nobody knows."]


@pytest.mark.parametrize(("pause", "count"), [(1.9, 1), (2.1, 2)])
def test_a_pause_of_over_two_seconds_ends_a_sentence(pause, count):
    before = spoken("we waited and")
    assert len(split(before + spoken("then it came.", before[-1].end + pause), "en")) == count


def test_unpunctuated_speech_is_cut_at_its_clearest_pause():
    before = spoken("word " * 40)
    sentences = split(before + spoken("more " * 50, before[-1].end + 0.6), "en")
    assert [len(sentence) for sentence in sentences] == [40, 50]


@pytest.mark.parametrize("language", ["ja", "zh", "ko", "th", "vi", "haw"])
def test_languages_that_spacy_cannot_load_are_split_too(language):
    words = [
        Word(text, n, n + 1) for n, text in enumerate(["今日", "は。", "明日", "も？", "はい"])
    ]
    assert texts(words, language) == ["今日は。", "明日も？", "はい"]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from([" so", " it,", " end.", "-ish", " ?"]), st.floats(0, 3)),
        max_size=200,
    )
)
def test_no_word_is_lost_and_no_sentence_is_too_long(drawn):
    words, time = [], 0.0
    for text, pause in drawn:
        words.append(Word(text, time + pause, time := time + pause + 0.9))
    sentences = split(words, "en")
    assert [word for sentence in sentences for word in sentence] == words
    assert all(sentence[-1].end - sentence[0].start <= MAX_SECONDS for sentence in sentences)


def test_too_many_sentences_are_refused_before_any_is_scored():
    words = [Word(" No.", n, n + 0.5) for n in range(MAX_SENTENCES + 1)]
    assert len(split(words[1:], "en")) == MAX_SENTENCES
    with pytest.raises(TooLargeError, match="25,000 sentences"):
        split(words, "en")
