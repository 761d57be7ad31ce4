import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen import serialization
from coldopen.columns import Columns
from coldopen.edit_list import EditList
from coldopen.options import Options
from coldopen.selection.config import DEFAULT
from coldopen.selection.critic import VERDICTS
from coldopen.selection.exclusions import Avoid
from coldopen.selection.ranking import estimate
from coldopen.selection.select import select
from coldopen.styles import Style
from episodes import analysis, chosen, plain, unique

STRONG = {"hook": 0.99, "opens": 0.95, "closes": 0.95, "independent": 0.95}
ABOUT = {"overview": 0.9, "opens": 0.95, "closes": 0.95, "independent": 0.95}
AD = {"promo": 0.9, "hook": 0.99, "overview": 0.99}
# These episodes' sentences share no words, which would count against every cut.
FREE_CUTS = replace(DEFAULT, unrelated=0, distance=0.1, backward=0)


def passage(first, scores=STRONG, count=4):
    return {f"s{row}": scores for row in range(first, first + count)}


line = st.tuples(st.integers(3, 40), st.floats(0, 1), st.floats(0, 1), st.floats(0, 1.5))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(line, min_size=120, max_size=130),
    st.sets(st.integers(0, 40), max_size=12),
    st.sampled_from(Style),
    st.integers(15, 120),
)
def test_every_trailer_has_its_length_repeats_nothing_and_holds_no_ad(lines, ads, style, seconds):
    episode = analysis(
        [
            (unique(number, words), AD if number in ads else {"hook": hook, "overview": overview})
            for number, (words, hook, overview, _) in enumerate(lines)
        ],
        pauses=[pause for *_, pause in lines],
    )
    edit = select(episode, Options(style=style, seconds=seconds))
    rows = chosen(edit)
    assert edit.duration == pytest.approx(seconds, rel=0.1)
    assert len(rows) == len(set(rows))
    assert not ads & set(rows)
    assert style is not Style.SOUNDBITE or len(edit.clips) == 1
    assert all(c.room.start <= c.start and c.end <= c.room.end and c.reason for c in edit.clips)
    assert serialization.load(EditList, serialization.dump(edit)) == edit


@pytest.mark.parametrize(
    ("style", "wanted", "unwanted"),
    [
        (Style.TRAILER, {4, 5, 151, 152, 251, 252}, set()),
        (Style.HIGHLIGHTS, {151, 152, 251, 252}, {4, 5}),
        (Style.INTRO, {4, 5}, {150, 250, 280}),
    ],
)
def test_each_style_takes_what_it_promises(style, wanted, unwanted):
    about = ABOUT | {"hook": 0.01}
    strong = passage(150, count=5) | passage(250, count=5)
    episode = analysis(plain(300, s4=about, s5=about, s280={"overview": 0.5}, **strong))
    rows = set(chosen(select(episode, Options(style=style), config=FREE_CUTS)))
    assert wanted <= rows
    assert not unwanted & rows


def test_a_moment_that_is_played_twice_is_taken_once():
    lines = plain(100)
    lines[0:2] = lines[60:62] = [(unique(1000), STRONG), (unique(1001), STRONG)]
    edit = select(analysis(lines), Options(style=Style.HIGHLIGHTS))
    assert " ".join(clip.text for clip in edit.clips).count(unique(1000)) == 1


def test_no_cut_falls_where_speech_runs_on_if_there_is_a_choice():
    episode = analysis(plain(100), pauses=[0.3 if row % 4 == 0 else 0 for row in range(100)])
    clips = select(episode, Options(style=Style.HIGHLIGHTS)).clips
    assert all(edge % 4 == 0 for clip in clips for edge in clip.sentences)


def test_no_cut_falls_beside_a_doubtful_word_if_there_is_a_choice():
    episode = analysis(plain(100), pauses=[0] * 100)
    sentences = [
        replace(s, words=(replace(s.words[0], confidence=0.3 if row % 6 else 1), *s.words[1:]))
        for row, s in enumerate(episode.sentences)
    ]
    edit = select(replace(episode, sentences=tuple(sentences)), Options(style=Style.HIGHLIGHTS))
    assert all(edge % 6 == 0 for clip in edit.clips for edge in clip.sentences)


def test_a_passage_starts_where_a_newcomer_can_follow_and_ends_on_a_finished_thought():
    episode = analysis(
        plain(
            100,
            s39={"hook": 0.5, "independent": 0.95, "conclusive": 0.05},
            s40=STRONG | {"independent": 0.01, "conclusive": 0.05},
            s41=STRONG | {"independent": 0.01, "conclusive": 0.05},
            s42={"hook": 0.5, "independent": 0.01, "conclusive": 0.99},
        )
    )
    rows = chosen(select(episode, Options(style=Style.HIGHLIGHTS, seconds=30)))
    assert {39, 40, 41, 42} <= set(rows)


@pytest.mark.parametrize("damage", [str.lower, lambda text: text.rstrip(".")])
def test_no_cut_falls_inside_a_sentence_that_a_pause_divided(damage):
    lines = plain(100, **passage(50, count=3))
    options = Options(style=Style.HIGHLIGHTS, seconds=16)
    assert chosen(select(analysis(lines), options)) == [50, 51, 52]
    everywhere = [(damage(text), scores) for text, scores in lines]
    assert chosen(select(analysis(everywhere), options)) == [50, 51, 52]
    lines[49:51] = everywhere[49:51]
    assert all(clip.sentences[0] != 50 for clip in select(analysis(lines), options).clips)


@pytest.mark.parametrize("end", ["after the break", "in the show notes", "presented by Acme"])
def test_an_announcement_is_left_out(end):
    lines = plain(100, s4=ABOUT, s6=ABOUT)
    lines[5] = (f"Why the bees left, and who is to blame, {end}.", ABOUT)
    assert 5 not in chosen(select(analysis(lines), Options()))


def test_a_long_silence_is_cut_out():
    pauses = [20 if number == 31 else 0.3 for number in range(60)]
    episode = analysis(plain(60, **passage(27, count=8)), pauses)
    edit = select(episode, Options(style=Style.HIGHLIGHTS, seconds=42), config=FREE_CUTS)
    assert {30, 31} <= set(chosen(edit))
    assert not any(first < 31 < stop for first, stop in (c.sentences for c in edit.clips))


@pytest.mark.parametrize("style", Style)
def test_a_short_episode_gives_its_speech_and_says_so(style):
    edit = select(analysis(plain(4, s0={"housekeeping": 0.9})), Options(style=style))
    assert [clip.sentences for clip in edit.clips] == [(0, 4)]
    assert "shorter than the 60 s asked for" in edit.warnings[0]


def test_a_file_that_is_only_an_ad_is_marked_for_review():
    edit = select(analysis(plain(2, s0=AD, s1=AD)), Options())
    assert "This file may be only an advertisement." in edit.review


def test_runners_up_are_other_passages():
    edit = select(analysis(plain(200)), Options())
    spare = [row for clip in edit.runners_up for row in range(*clip.sentences)]
    assert len(edit.runners_up) == 5
    assert len(set(spare + chosen(edit))) == len(spare) + len(chosen(edit))


def test_top_k_is_the_k_best_sentences_in_time_order():
    scores = {f"s{row}": {"overview": 0.5 + row / 200} for row in (70, 3, 40, 41, 1)}
    assert chosen(select(analysis(plain(80, **scores)), Options(top_k=4))) == [3, 40, 41, 70]
    assert chosen(select(analysis(plain(3)), Options(top_k=12))) == [0, 1, 2]


def test_a_moment_that_repeats_the_overview_is_left_out():
    lines = plain(100)
    lines[3:5] = [(unique(1000), ABOUT), (unique(1001), ABOUT)]
    lines[60:62] = [(unique(1000), STRONG), (unique(1001), STRONG)]
    rows = set(chosen(select(analysis(lines), Options())))
    assert {3, 4} <= rows
    assert not {60, 61} & rows


@pytest.mark.parametrize(("story", "taken"), [(0.9, False), (0.1, True)])
def test_only_a_narrative_episode_keeps_its_ending_back(story, taken):
    lines = [
        (text, scores | {"story": story}) for text, scores in plain(100, s90=STRONG, s91=STRONG)
    ]
    assert (90 in chosen(select(analysis(lines), Options(style=Style.HIGHLIGHTS)))) is taken


@pytest.mark.parametrize("top_k", [None, 3])
def test_a_blocked_phrase_is_never_taken(top_k):
    episode = analysis(plain(6, s2=STRONG | ABOUT))
    edit = select(episode, Options(top_k=top_k), avoid=Avoid(phrases=("w2x3 w2x4",)))
    assert 2 not in chosen(edit)
    assert 1 in chosen(edit)


def test_a_doubtful_sentence_and_an_ads_neighbours_are_left_out():
    doubtful = STRONG | {"promo": 0.2}
    episode = analysis(plain(100, s20=doubtful, s49=STRONG, s50=AD, s51=STRONG, s80=STRONG))
    rows = set(chosen(select(episode, Options(style=Style.HIGHLIGHTS))))
    assert rows & {20, 49, 50, 51, 80} == {80}


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("count", [8, 100])
def test_unsafe_talk_is_left_out_even_of_a_short_episode(style, count):
    lines = plain(count)
    lines[3] = ("I laughed so hard that I wanted to kill myself.", STRONG | ABOUT)
    assert not {2, 3, 4} & set(chosen(select(analysis(lines), Options(style=style))))


def test_unsafe_talk_is_left_out_of_the_top_k():
    lines = plain(20)
    lines[3] = ("I wanted to kill myself.", ABOUT)
    assert 3 not in chosen(select(analysis(lines), Options(top_k=4)))


def test_what_scores_as_unsafe_is_left_out_or_else_marked_for_review():
    risky, options = STRONG | {"unsafe": 0.6}, Options(style=Style.HIGHLIGHTS)
    assert 50 not in chosen(select(analysis(plain(100, s50=risky)), options))
    assert "not fit to autoplay" in select(analysis(plain(3, s1=risky)), options).review[0]


@pytest.mark.parametrize(("first", "taken"), [(100, False), (4, True)])
def test_talk_between_two_close_promos_is_left_out_except_in_the_opening(first, taken):
    ends = {f"s{first}": AD, f"s{first + 16}": AD}
    episode = analysis(plain(200, **ends, **passage(first + 4, count=9)))
    assert (first + 8 in chosen(select(episode, Options(style=Style.HIGHLIGHTS)))) is taken


def test_a_file_with_nothing_but_unsafe_talk_is_marked_for_review():
    edit = select(analysis([("He had made up his mind to end it all.", {})]), Options())
    assert "A clip may hold talk that is not fit to autoplay." in edit.review


def test_of_two_takes_the_last_is_used():
    lines = plain(100)
    lines[40:43] = [
        ("Today we ask why bees dance in the dork.", ABOUT),
        ("Sorry, let me say that again.", ABOUT),
        ("Today we ask why bees dance in the dark.", ABOUT),
    ]
    assert set(chosen(select(analysis(lines), Options()))) & {40, 41, 42} == {42}


def test_a_clip_loses_the_filler_at_its_start():
    lines = plain(100)
    lines[50] = ("And so, um, bees vote on where they will live next.", STRONG | {"opens": 0.99})
    edit = select(analysis(lines), Options(style=Style.HIGHLIGHTS))
    [clip] = (clip for clip in edit.clips if clip.sentences[0] == 50)
    assert clip.text.startswith("bees vote")
    assert clip.room.start == clip.start


@pytest.mark.parametrize("field", ["title", "description"])
def test_the_subject_decides_between_moments_and_leaves_the_introduction(field):
    lines = plain(200, s4=ABOUT, s5=ABOUT, **passage(60), **passage(150))
    for row in (60, 150):
        options = Options(seconds=32, **{field: f"W{row}x1 and W{row}x2"})
        assert {4, 5, row} <= set(chosen(select(analysis(lines), options, config=FREE_CUTS)))


def test_the_introduction_plays_first_wherever_it_was_said():
    episode = analysis(plain(200, s150=ABOUT, s151=ABOUT, **passage(20, count=6)))
    rows = chosen(select(episode, Options(), config=FREE_CUTS))
    assert rows.index(150) < rows.index(20)


def test_a_soundbites_runners_up_are_whole_soundbites():
    edit = select(analysis(plain(200)), Options(style=Style.SOUNDBITE))
    assert [clip.end - clip.start for clip in edit.runners_up] == pytest.approx([60] * 5, rel=0.1)


class Disliking:
    """A critic who finds every trailer with that word dangling, and rates as the scorer does."""

    def __init__(self, word, episode):
        self.word = word
        columns = Columns(episode.sentences)
        self.ratings = dict(zip(columns.texts, estimate(columns), strict=True))

    def rate(self, passages):
        return [np.array([self.ratings[text] for text in sentences]) for sentences in passages]

    def judge(self, trailers):
        bad = (self.word in str(clips) for clips in trailers)
        fine = dict.fromkeys(VERDICTS, -4.0) | {"publish": 3.0}
        return [fine | {"publish": -4, "reject": 2, "dangling": 2} if b else fine for b in bad]


def test_the_critic_chooses_among_drafts_and_says_when_none_is_good():
    moments = passage(60, count=9) | passage(150, {"hook": 0.9}, 9)
    episode = analysis(plain(200, s4=ABOUT, s5=ABOUT, **moments))
    liked, disliked = (
        select(episode, Options(), Disliking(word, episode)) for word in ("none", "W64x")
    )
    assert 64 in chosen(liked) and 64 not in chosen(disliked)
    assert liked.review == disliked.review == ()
    hopeless = select(episode, Options(), Disliking("W", episode))
    assert hopeless.review == ("A clip may not make sense on its own.",)


def test_each_soundbite_has_its_own_review():
    episode = analysis(plain(200, **passage(60, count=11)))
    first, second = (Options(style=Style.SOUNDBITE, soundbite=number) for number in (1, 2))
    best = select(episode, first, Disliking("none", episode))
    critic = Disliking(best.runners_up[0].words[0].text.strip(), episode)
    other = select(episode, second, critic)
    assert other.clips == best.runners_up[:1] and other.runners_up[0] == best.clips[0]
    assert other.review and not select(episode, first, critic).review


def test_an_intro_holds_the_introduction_whatever_the_critic_prefers():
    episode = analysis(plain(120, s4=ABOUT, s5=ABOUT, **passage(60, count=12)))
    assert 4 in chosen(select(episode, Options(style=Style.INTRO), Disliking("W4x", episode)))


def test_the_critic_can_turn_down_an_introduction_that_would_fill_the_trailer():
    long = passage(4, ABOUT | STRONG, 30)
    episode = analysis(plain(200, **long, **passage(150, {"hook": 0.9}, 9)))

    class WantingACut(Disliking):
        def judge(self, trailers):
            return super().judge(["uncut" if len(clips) == 1 else "" for clips in trailers])

    assert len(select(episode, Options()).clips) == 1
    assert len(select(episode, Options(), WantingACut("uncut", episode)).clips) > 1


def test_thousands_of_one_word_sentences_take_little_memory():
    episode = analysis([(f"Word{n}.", {}) for n in range(12_000)])
    tracemalloc.start()
    edit = select(episode, Options(seconds=120))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert edit.duration == pytest.approx(120, rel=0.1)
    assert peak < 100e6


@pytest.mark.parametrize("row", [60, 150])
def test_the_moment_that_goes_with_the_introduction_is_taken(row):
    lines = plain(200, s4=ABOUT, s5=ABOUT, **passage(60), **passage(150))
    for at, text in (
        (4, "Bees swarm hives queens honey drones"),
        (row, "Drones honey queens bees"),
    ):
        lines[at] = (f"{text} {unique(at, 9)}", lines[at][1])
    assert {4, row} <= set(chosen(select(analysis(lines), Options(seconds=32))))
