from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.edit_list import EditList
from coldopen.results.trailer import describe_analysis
from coldopen.structure.scenes.mentions import narration
from coldopen.structure.scenes.segmentation import segment
from episodes import analysis, plain

STORY = {"story": 0.95, "boundary": 0.01}
KITCHEN = "One night Tom sat in the kitchen with my mother."


def scene(opening, who="Tom"):
    rest = ["{} looked up.", "Then {} dropped a cup.", "{} picked it up.", "{} laughed at it."] * 2
    return [(opening, STORY | {"boundary": 0.9}), *((line.format(who), STORY) for line in rest)]


def scenes(lines, language="en"):
    return [s for s in segment(analysis(lines).sentences, language) if s.kind == "scene"]


def test_a_talk_shows_anecdote_is_a_scene_and_the_rest_is_not():
    found = segment(analysis(plain(20) + scene(KITCHEN) + plain(20)).sentences, "en")
    assert [(s.kind, s.first) for s in found] == [
        ("non-scene", 0),
        ("scene", 20),
        ("non-scene", 29),
    ]
    assert found[1].characters == ("Tom", "my mother")
    assert (found[1].time, found[1].place) == ("One night", "the kitchen")


@pytest.mark.parametrize(
    ("opening", "relation"),
    [
        ("The next morning Anna came into the office.", "sequence"),
        ("Ten years earlier, Anna had lived in Paris.", "analepsis"),
        ("Three years later Anna stood on the bridge.", "prolepsis"),
        ("Meanwhile, Anna waited at the station.", "concurrence"),
    ],
)
def test_progression(opening, relation):
    found = scenes(scene(KITCHEN) + scene(opening, "Anna"))
    assert [(s.first, s.scene, s.relation) for s in found] == [(0, 1, None), (9, 2, relation)]


def test_a_scene_relates_only_to_one_of_its_own_story():
    story = scene(KITCHEN) + scene("The next morning Anna came into the office.", "Anna")
    found = scenes(plain(10) + story + plain(10) + scene(KITCHEN))
    assert [(s.first, s.scene, s.relation) for s in found] == [
        (10, 1, None),
        (19, 2, "sequence"),
        (38, 3, None),
    ]


def test_an_ad_that_tells_a_story_is_no_scene():
    assert not scenes([(text, scores | {"promo": 0.9}) for text, scores in scene(KITCHEN)])


def test_english_wording_means_nothing_in_another_language():
    found = scenes(scene(KITCHEN) + scene("Meanwhile, Anna waited at the station.", "Anna"), "de")
    assert [s.first for s in found] == [0, 9]
    assert {(s.characters, s.time, s.place, s.relation) for s in found} == {((), None, None, None)}


def test_what_a_character_says_does_not_set_the_scene():
    [found] = scenes(scene('"Last year Anna was in the garden," said Tom.'))
    assert (found.characters, found.time, found.place) == (("Tom",), None, None)


def test_an_unclosed_quotation_mark_hides_only_a_few_sentences():
    told = narration(['He said, "Go.', *["It rained."] * 30])
    assert told[1] == "_"
    assert told[-1] == "It rained."


def test_the_result_has_times_unless_the_text_has_none():
    made = analysis(plain(5) + scene(KITCHEN))
    edit = EditList((), method="made-up")
    result = describe_analysis(made, edit)
    [found] = result["scenes"]
    assert found["start"] == pytest.approx(made.sentences[5].start, abs=1e-3)
    assert found["sentences"] == [5, 14]
    assert [s["sentences"] for s in result["between_scenes"]] == [[0, 5]]
    [untimed] = describe_analysis(replace(made, timing="none"), edit)["scenes"]
    assert untimed["start"] is untimed["end"] is None


WORDS = st.sampled_from(
    ['"', "“Go", "_", "Tom", "Mr.", "went", "in the room", "Later", "東京", "."]
)
SCORES = st.fixed_dictionaries({"story": st.sampled_from([0, 1, 1]), "boundary": st.floats(0, 1)})


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(st.lists(WORDS, min_size=1).map(" ".join), SCORES), max_size=30),
    st.sampled_from(["en", "ja"]),
)
def test_segments_cover_every_sentence_once(lines, language):
    found = segment(analysis(lines).sentences, language)
    assert [row for s in found for row in range(s.first, s.stop)] == list(range(len(lines)))
    assert all((s.scene is not None) == (s.kind == "scene") for s in found)
