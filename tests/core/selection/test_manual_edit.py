"""Edits as values, and the landmarks by which they are cut."""

from dataclasses import replace

import numpy as np
import pytest

import recordings
from coldopen.analysis import Sentence
from coldopen.audio.decode import read_full_quality
from coldopen.audio.reader import Charted
from coldopen.audio.seek_index import survey
from coldopen.edit_list import EditList, clip_of_sentences
from coldopen.selection import manual_edit
from coldopen.spans import Span
from episodes import analysis, plain


def test_an_edit_keeps_its_sound_when_another_model_splits_the_sentences():
    old = analysis(plain(12), [0.3] * 6 + [9] + [0.3] * 5)
    automatic = EditList(
        (clip_of_sentences(old, (0, 2), "Best."),), (clip_of_sentences(old, (9, 10), "Next."),)
    )
    edit = manual_edit.revise(old, automatic, automatic.clips, [(9, 10), (4, 8)])
    assert [clip.sentences for clip in edit.clips] == [(4, 6), (6, 8), (9, 10)]
    assert edit.clips[-1].reason == "Next." and edit.runners_up == automatic.clips

    halves = [Sentence(part) for s in old.sentences for part in (s.words[:5], s.words[5:])]
    new = replace(old, sentences=tuple(halves))
    renumber_clips = manual_edit.renumber_clips(edit.clips, new)
    assert [clip.sentences for clip in renumber_clips] == [(8, 12), (12, 16), (18, 20)]
    again = manual_edit.revise(new, EditList(()), renumber_clips, [(8, 12), (1, 2)])
    assert again.clips[1].words == edit.clips[0].words


def test_neighbouring_clips_that_an_edit_leaves_alone_keep_their_cuts_and_reasons():
    cues = replace(analysis(plain(12)), timing="cues")
    automatic = EditList(
        tuple(clip_of_sentences(cues, r, "Best.") for r in [(0, 2), (2, 4), (8, 9)])
    )
    edit = manual_edit.revise(cues, automatic, automatic.clips, [(0, 2), (2, 4)])
    assert edit.clips == automatic.clips[:2] and not edit.warnings
    longer = manual_edit.revise(cues, automatic, edit.clips, [(0, 5)])
    assert [clip.sentences for clip in longer.clips] == [(0, 5)]


def test_a_clip_from_subtitles_moves_with_its_neighbour_past_an_inserted_ad():
    cues = replace(analysis(plain(30)), timing="cues")
    late = clip_of_sentences(cues, (20, 22), "")
    late = replace(late, words=tuple(replace(w, start=w.start + 30) for w in late.words))
    automatic = EditList((clip_of_sentences(cues, (0, 2), ""), late))
    edit = manual_edit.revise(cues, automatic, automatic.clips, [(3, 4), (24, 25)])
    shifts = [clip.start - cues.sentences[clip.sentences[0]].start for clip in edit.clips]
    assert shifts == pytest.approx([0, 30]) and edit.warnings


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
