"""Edits as values, and the landmarks by which they are cut."""

from dataclasses import replace

import numpy as np
import pytest

import recordings
from coldopen.analysis import Sentence
from coldopen.audio.decode import read_full_quality
from coldopen.audio.reader import Charted
from coldopen.audio.seek_index import survey
from coldopen.edit_list import EditList, clip_of_sentences, clip_of_words
from coldopen.errors import BadInputError
from coldopen.options import Options
from coldopen.results.trailer import describe_clip
from coldopen.selection.clip_requests import ClipRequest
from coldopen.selection.exclusions import Avoid
from coldopen.selection.fill import fill
from coldopen.selection.manual_edit import Editor
from coldopen.selection.select import select
from coldopen.spans import Span
from episodes import analysis, chosen, plain


def cut(clip):
    """As rendering leaves it."""
    return replace(clip, cut_in=clip.start - 0.1, cut_out=clip.end + 0.1)


def test_clips_keep_their_order_and_stay_apart():
    episode = analysis(plain(12), [0.3] * 6 + [9] + [0.3] * 5)
    edit = Editor(episode).revise([(9, 10), (4, 8), (8, 9), (9, 10)])
    assert [clip.sentences for clip in edit.clips] == [(9, 10), (4, 6), (6, 8), (8, 9), (9, 10)]


def test_a_words_own_time_stands_for_the_word_and_any_other_is_the_cut():
    episode = analysis(plain(3))
    words = episode.sentences[1].words
    clip = Editor(episode).clip(ClipRequest(start=words[2].start, end=words[5].end + 0.05))
    assert clip.words == words[2:6] and clip.numbers == (16, 20)
    assert (clip.cut_in, clip.cut_out) == (None, words[5].end + 0.05)


def test_a_clip_that_is_sent_back_keeps_its_cuts_and_reason():
    episode = analysis(plain(12))
    known = cut(clip_of_words(episode, (17, 40), "Best."))
    sent = describe_clip(known)
    for wanted in (sent, {"words": (17, 40)}):
        assert Editor(episode, [known]).clip(ClipRequest(**wanted)) == replace(
            known, cut_in=pytest.approx(known.cut_in), cut_out=pytest.approx(known.cut_out)
        )
    assert Editor(episode).clip(ClipRequest(**sent)).words == known.words


@pytest.mark.parametrize(
    ("wanted", "complaint"),
    [
        ([ClipRequest(start=500, end=510)], "No word is said"),
        ([ClipRequest(words=(3, 3))], "first < stop"),
        ([ClipRequest(words=(0, 5), start=30, end=40)], "not said"),
        ([ClipRequest(words=(0, 5), end=200)], "limit is 132"),
        ([ClipRequest(words=(0, 1), joined=True)] * 201, "200 clips"),
    ],
)
def test_clips_that_cannot_be_cut_are_refused(wanted, complaint):
    with pytest.raises(BadInputError, match=complaint):
        Editor(analysis(plain(12))).revise(wanted)


def test_a_trim_keeps_the_words_of_a_second_hearing():
    episode = analysis(plain(3))
    clip = cut(clip_of_words(episode, (14, 18)))
    better = replace(clip, words=tuple(replace(word, text=" better") for word in clip.words))
    trimmed = Editor(episode, [better]).clip(ClipRequest(words=(16, 19)))
    assert trimmed.text == "better better W1x4"


def test_an_ad_is_warned_of():
    editor = Editor(analysis(plain(4, s2={"promo": 0.9})))
    assert not editor.revise([(0, 2)]).warnings
    assert "an ad" in editor.revise([ClipRequest(words=(20, 29))]).warnings[0]


def test_an_edit_keeps_its_sound_when_another_model_splits_the_sentences():
    old = analysis(plain(12))
    halves = [Sentence(part) for s in old.sentences for part in (s.words[1:5], s.words[5:])]
    new = replace(old, sentences=tuple(halves))
    [moved] = Editor(new).renumber([before := cut(clip_of_sentences(old, (4, 6)))])
    assert (moved.sentences, moved.numbers) == ((8, 12), (52, 78))
    [again] = Editor(new, [moved]).revise([(8, 12)]).clips
    assert (again.words, again.cut) == (before.words, before.cut)


def test_a_clip_from_subtitles_moves_with_its_neighbour_past_an_inserted_ad():
    cues = replace(analysis(plain(30)), timing="cues")
    late = clip_of_sentences(cues, (20, 22))
    moved = tuple(replace(w, start=w.start + 30, end=w.end + 30) for w in late.words)
    editor = Editor(cues, [cut(clip_of_sentences(cues, (0, 2))), cut(replace(late, words=moved))])
    assert not editor.revise([(20, 22)]).warnings
    edit = editor.revise([(3, 4), (24, 25), (21, 22)])
    shifts = [clip.start - cues.sentences[clip.sentences[0]].start for clip in edit.clips]
    assert shifts == pytest.approx([0, 30, 30]) and edit.warnings
    by_time = ClipRequest(start=edit.clips[1].start, end=edit.clips[1].end)
    assert editor.clip(by_time) == edit.clips[1]


@pytest.mark.parametrize("seconds", [30, 60, 120])
def test_filling_keeps_the_pins_and_meets_the_length_without_ads_or_what_was_turned_down(seconds):
    episode = analysis(plain(200, **{f"s{row}": {"promo": 0.9} for row in range(40, 50)}))
    automatic = select(episode, Options())
    own, ad = clip_of_words(episode, (2103, 2120)), clip_of_sentences(episode, (41, 43))
    first, *rest = automatic.clips
    draft = [(first, False), (own, True), *((clip, False) for clip in rest)]
    offered = replace(automatic, runners_up=(ad, *automatic.runners_up))
    clips = fill(episode, Options(seconds=seconds), offered, draft, [first], Avoid())
    assert clips.index(own) <= 1
    assert EditList(tuple(clips)).duration == pytest.approx(seconds, rel=0.1)
    rows = chosen(EditList(tuple(clips)))
    assert len(rows) == len(set(rows))
    assert not set(rows) & {*range(*first.sentences), *range(40, 50)}


@pytest.mark.parametrize("suffix", [*recordings.CODECS, "+.mp3", "+.opus"])
def test_a_jump_to_a_landmark_lands_where_counting_does(sample, tmp_path, suffix):
    rate = 48_000 if suffix.endswith(("opus", "webm")) else 24_000
    speech = np.tile(
        recordings.read(sample)[: 24 * recordings.RATE * (2 - ("+" in suffix))], (2, 1)
    )
    path = recordings.write(tmp_path / f"a{suffix}", speech, file_rate=rate)
    if "+" in suffix:  # Joined files, whose timestamps start again.
        path.write_bytes(path.read_bytes() * 2)
    found = survey(path, lambda: None)
    assert found.duration == pytest.approx(48, abs=0.3) and len(found.landmarks) == 5
    spans = [Span(1, 2), Span(19.5, 20.5), Span(21, 22), Span(44, 46)]
    jumped = read_full_quality(
        Charted(lambda: path.open("rb"), found.format, found.landmarks), spans
    )
    for counted, excerpt in zip(read_full_quality(path, spans), jumped, strict=True):
        assert np.std(counted - excerpt) < 0.1 * np.std(counted)
