import json
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.errors import BadInputError
from coldopen.structure.chapters.outline import chapters, chapters_json, timed_chapters
from coldopen.structure.chapters.starts import MAX_CHAPTERS, MIN_SECONDS, chapter_starts
from coldopen_models.evaluation.chapters import matches
from episodes import analysis, plain

SUBJECTS = [
    "bees honey hive queen flowers nectar wax swarm",
    "bread flour oven yeast dough crust baker wheat",
    "ships harbor sailors anchor storm captain sails ocean",
    "taxes budget income banks loans interest debt wages",
]
ENGLISH = ("So tell me, what about the {} and the {}?", "And the {} was there with the {} and {}.")
GERMAN = ("Und wie ist das mit {} und {}?", "Da war dann {} bei {} und auch noch {}.")


def interview(lengths, forms):
    random, lines = Random(0), []
    for subject, length in zip(SUBJECTS, lengths, strict=True):
        for row in range(length):
            lines.append((forms[row > 0].format(*random.sample(subject.split(), 3)), {}))
    return analysis(lines)


@pytest.mark.parametrize(("language", "forms"), [("en", ENGLISH), ("de", GERMAN)])
def test_chapters_start_where_the_subject_changes(language, forms):
    sentences = interview([35, 80, 45, 55], forms).sentences
    assert chapter_starts(sentences, language) == pytest.approx([0, 35, 115, 160], abs=1)


def test_a_long_silence_draws_a_start():
    pauses = [0.3] * 80
    pauses[57] = 8
    assert chapter_starts(analysis(plain(80), pauses).sentences, "en") == [0, 57]


def test_an_ad_is_a_chapter_and_a_brief_plug_is_not():
    promos = {f"s{row}": {"promo": 0.9} for row in (5, *range(20, 28))}
    found = chapters(analysis(plain(50, **promos)))
    assert [chapter.sentences for chapter in found] == [(0, 20), (20, 28), (28, 50)]
    assert found[1].title.startswith("Promo")


def test_talk_that_only_leans_to_an_ad_is_no_promo_chapter():
    doubtful = {f"s{row}": {"promo": 0.85} for row in range(40)}
    assert not any(c.title.startswith("Promo") for c in chapters(analysis(plain(50, **doubtful))))


def test_there_are_no_more_chapters_than_id3_can_list():
    lines = [("Word.", {"promo": row // 2 % 2}) for row in range(1200)]
    sentences = analysis(lines, [30] * len(lines)).sentences
    assert len(chapter_starts(sentences, "en")) == MAX_CHAPTERS


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(["?", "Why?", "東京です。", *SUBJECTS]), st.integers(0, 90)),
        min_size=1,
        max_size=30,
    ),
    st.sampled_from(["en", "ja", "xx"]),
)
def test_chapters_cover_the_episode(lines, language):
    made = analysis([(text, {}) for text, _ in lines], [pause for _, pause in lines])
    found = chapters(replace(made, language=language))
    assert [row for c in found for row in range(*c.sentences)] == list(range(len(lines)))
    assert (found[0].start, found[-1].end) == (0, made.duration)
    assert all(before.end == after.start for before, after in pairwise(found))
    assert len(found) == 1 or all(c.end - c.start > MIN_SECONDS - 1 for c in found)
    assert all(chapter.title for chapter in found)


def test_the_podcasting_file_needs_real_times():
    made = interview([35, 80, 45, 55], ENGLISH)
    document = json.loads(chapters_json(timed_chapters(made)))
    assert document["version"] == "1.2.0"
    assert [list(entry) for entry in document["chapters"]] == [["startTime", "title"]] * 4
    with pytest.raises(BadInputError, match="need times"):
        timed_chapters(replace(made, timing="none"))


def test_a_start_earns_one_match_and_the_opening_none():
    assert matches([0, 100, 110, 400, 700], [0, 105, 431, 670]) == (2, 4, 3)
