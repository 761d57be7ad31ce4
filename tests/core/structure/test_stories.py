import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.edit_list import EditList
from coldopen.results.trailer import describe_analysis
from coldopen.structure.stories import ad_spans, narrativity, story_spans, without_promos
from episodes import analysis, unique

SCORES = {".": {}, "s": {"story": 0.9}, "p": {"promo": 0.9}, "b": {"story": 0.9, "promo": 0.9}}


def episode(marks):
    """A sentence of 14 words for each mark: story, promo, both or neither."""
    return analysis([(unique(number), SCORES[mark]) for number, mark in enumerate(marks)])


@pytest.mark.parametrize(
    ("marks", "spans"),
    [
        ("..sss..", [(2, 5)]),
        ("..ss...", []),
        ("ss.ss", [(0, 5)]),
        ("sss..sss", [(0, 3), (5, 8)]),
        ("s" * 11 + ".." + "s" * 11, [(0, 24)]),
        ("ssspsss", [(0, 3), (4, 7)]),
        ("bbbb", []),
        ("", []),
    ],
)
def test_a_story_runs_over_an_aside_but_not_over_an_ad(marks, spans):
    assert story_spans(episode(marks).sentences) == spans


@pytest.mark.parametrize(("marks", "share"), [("s...", 0.25), ("s.pb", 0.5), ("pp", 0), ("", 0)])
def test_narrativity_is_counted_without_the_promos(marks, share):
    assert narrativity(episode(marks).sentences) == share


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text("".join(SCORES), max_size=20))
def test_the_ad_spans_are_exactly_what_the_export_lacks(marks):
    made = episode(marks)
    ads = {row for span in ad_spans(made.sentences) for row in range(*span)}
    assert ads == {row for row, mark in enumerate(marks) if mark in "pb"}
    kept = [w for row, s in enumerate(made.sentences) if row not in ads for w in s.words]
    assert list(without_promos(made).words) == kept


def test_an_ad_is_cut_only_from_its_first_sure_sentence_to_its_last():
    scores = [0.8, 0.8, 0.1, 0.6, 0.95, 0.6, 0.95, 0.8, 0.1]
    made = analysis([("Have a look at it.", {"promo": score}) for score in scores])
    assert ad_spans(made.sentences) == [(4, 7)]


@pytest.mark.parametrize(("score", "count", "ads"), [(0.97, 2, 0), (1, 2, 1), (0.97, 12, 1)])
def test_a_helpline_is_no_ad_unless_it_is_marked_or_inside_a_long_one(score, count, ads):
    lines = [("Call or text the crisis line, which is free.", {"promo": score})] * count
    assert len(ad_spans(analysis(lines).sentences)) == ads


@pytest.mark.parametrize(
    ("text", "ads"),
    [
        ("If you have information, call the Denver police.", [(0, 13)]),
        ("If you are in crisis, call or text 988.", [(0, 13)]),
        ("Call our hotline and use code POD for 20% off.", [(0, 14)]),
    ],
)
def test_a_notice_beside_an_ad_is_no_part_of_it(text, ads):
    lines = [*["Have a look at it."] * 13, text]
    assert ad_spans(analysis([(line, {"promo": 0.97}) for line in lines]).sentences) == ads


def test_the_result_has_times_unless_the_text_has_none():
    made, edit = episode("pp...sss.."), EditList((), method="made-up")
    result = describe_analysis(made, edit)
    [story], [ad] = result["stories"], result["ads"]
    assert (story["sentences"], ad["sentences"]) == ([5, 8], [0, 2])
    assert story["start"] == pytest.approx(made.sentences[5].start, abs=1e-3)
    assert ad["end"] == pytest.approx(made.sentences[1].end, abs=1e-3)
    assert result["narrativity"] == 0.375

    untimed = describe_analysis(replace(made, timing="none"), edit)
    spans = untimed["stories"] + untimed["ads"] + untimed["chapters"]
    assert {span[edge] for span in spans for edge in ("start", "end")} == {None}


def test_a_trailer_loads_no_titles_arc_or_scene_details():
    code = (
        "import sys, coldopen.results.trailer, coldopen.selection.constraints; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    late = {
        "structure.chapters.titles",
        "structure.arc.curves",
        "structure.arc.dictionary",
        "results.scenes",
    }
    assert not {f"coldopen.{name}" for name in late} & set(loaded)
