from dataclasses import replace

import pytest

from coldopen.edit_list import EditList, Trailer, clip_of_words
from coldopen.results.trailer import describe_analysis
from coldopen.spans import Span
from coldopen.structure.corrections import (
    NONE,
    Corrections,
    Rewording,
    correct_analysis,
    correct_trailer,
    correct_words,
)
from coldopen.structure.stories import ad_spans
from coldopen.transcript import Transcript, Word, text_of
from episodes import analysis, plain, spoken

WORDS = spoken("Welcome to cold open today.", pace=1)


@pytest.mark.parametrize(
    ("start", "end", "text", "wanted"),
    [
        (2, 4, "Coldopen", "Welcome to Coldopen today."),
        (0, 1, "Well, come", "Well, come to cold open today."),
        (1, 2, "", "Welcome cold open today."),
        (2.1, 2.4, "gold", "Welcome to gold open today."),  # As another model timed it.
        (7, 8, "nothing", "Welcome to cold open today."),
    ],
)
def test_a_correction_keeps_every_words_number_and_times(start, end, text, wanted):
    corrected = correct_words(WORDS, NONE.with_words([Rewording(start, end, text)]))
    assert text_of(corrected) == wanted
    assert [(w.start, w.end) for w in corrected] == [(w.start, w.end) for w in WORDS]


def test_a_later_correction_wins_and_a_script_without_spaces_gets_none():
    twice = NONE.with_words([Rewording(1, 2, "x")]).with_words([Rewording(1, 2, "界")])
    assert len(twice.words) == 1
    assert text_of(correct_words([Word("世", 0, 1), Word("介", 1, 2)], twice)) == "世界"


def test_ads_are_those_given_and_an_emptied_sentence_does_no_harm():
    episode = analysis(plain(30, s3={"promo": 0.9}, s5={"promo": 0.6}))
    said = episode.sentences
    emptied = (Rewording(said[8].start, said[8].end, ""),)
    corrected = correct_analysis(
        episode, Corrections(emptied, ads=(Span(said[5].start, said[6].end),))
    )
    assert ad_spans(corrected.sentences) == [(5, 7)]
    assert describe_analysis(corrected, EditList(()))["sentences"][8]["text"] == ""


@pytest.mark.parametrize(("timing", "moved"), [("words", 0), ("cues", 30)])
def test_a_trailers_clips_and_captions_follow(timing, moved):
    episode = replace(analysis(plain(3)), timing=timing)
    clip = clip_of_words(episode, (15, 18))
    outside = episode.sentences[1].start  # The correction begins a word before the clip.
    corrections = NONE.with_words([Rewording(outside, clip.words[1].end, "not this, right")])
    words = tuple(replace(w, start=w.start + moved, end=w.end + moved) for w in clip.words)
    captions = Transcript(spoken(clip.text), "en", 2)
    trailer = Trailer(EditList((replace(clip, words=words),)), captions, (), {}, "")
    corrected = correct_trailer(trailer, corrections, correct_analysis(episode, corrections))
    assert corrected.edit.clips[0].text == text_of(corrected.captions.words) == "this, right W1x3"
