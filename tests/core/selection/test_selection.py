import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen import serialization
from coldopen.edit_list import EditList
from coldopen.options import Options
from coldopen.selection import constraints
from coldopen.selection.exclusions import Avoid
from coldopen.selection.select import select
from coldopen.selection.suggestions import Suggestions
from coldopen.styles import Style
from episodes import analysis, chosen, plain, unique

STRONG = {"hook": 0.9}
ABOUT = {"overview": 0.9}
AD = {"promo": 0.9, "hook": 0.99, "overview": 0.99}

line = st.tuples(st.integers(3, 40), st.floats(0, 1), st.floats(0, 1), st.floats(0, 1.5))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(line, min_size=120, max_size=130),
    st.sets(st.integers(0, 40), max_size=12),
    st.sampled_from(Style),
    st.integers(30, 120),
)
def test_every_trailer_has_its_length_is_in_order_and_holds_no_ad(lines, ads, style, seconds):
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
    assert rows == sorted(set(rows))
    assert not ads & set(rows)
    assert style is not Style.SOUNDBITE or len(edit.clips) == 1
    assert all(c.room.start <= c.start and c.end <= c.room.end and c.reason for c in edit.clips)
    assert serialization.load(EditList, serialization.dump(edit)) == edit


@pytest.mark.parametrize(
    ("style", "wanted", "unwanted"),
    [
        (Style.TRAILER, {4, 5, 150, 151, 250, 251}, set()),
        (Style.HIGHLIGHTS, {150, 151, 250, 251}, {4, 5}),
        (Style.INTRO, {4, 5}, {150, 250, 280}),
    ],
)
def test_each_style_takes_what_it_promises(style, wanted, unwanted):
    about = ABOUT | {"hook": 0.01}
    strong = dict.fromkeys(["s150", "s151", "s250", "s251"], STRONG)
    episode = analysis(plain(300, s4=about, s5=about, s280={"overview": 0.5}, **strong))
    rows = set(chosen(select(episode, Options(style=style))))
    assert wanted <= rows
    assert not unwanted & rows


def test_a_moment_that_is_played_twice_is_taken_once():
    lines = plain(100)
    lines[0:2] = lines[60:62] = [(unique(1000), STRONG), (unique(1001), STRONG)]
    edit = select(analysis(lines), Options(style=Style.HIGHLIGHTS))
    assert " ".join(clip.text for clip in edit.clips).count(unique(1000)) == 1


def test_a_doubtful_sentence_beside_an_ad_is_left_out():
    lead_in = STRONG | {"promo": 0.05}
    episode = analysis(plain(100, s49=lead_in, s50=AD, s51=AD, s80=lead_in))
    rows = chosen(select(episode, Options(style=Style.HIGHLIGHTS)))
    assert 49 not in rows
    assert 80 in rows


@pytest.mark.parametrize("resumes", [False, True])
def test_talk_after_an_ad_is_left_out_until_the_show_resumes(resumes):
    back = {"housekeeping": float(resumes)}
    episode = analysis(plain(100, s50=AD, s53=back, s55=STRONG, s56=STRONG))
    assert (55 in chosen(select(episode, Options(style=Style.HIGHLIGHTS)))) == resumes


def test_the_lead_in_to_an_ad_is_left_out():
    episode = analysis(plain(100, s46=STRONG, s47=STRONG, s50=AD))
    assert not {46, 47} & set(chosen(select(episode, Options(style=Style.HIGHLIGHTS))))


def test_no_cut_falls_where_speech_runs_on_if_there_is_a_choice():
    episode = analysis(plain(100), pauses=[0.3 if row % 4 == 0 else 0 for row in range(100)])
    clips = select(episode, Options(style=Style.HIGHLIGHTS)).clips
    assert all(edge % 4 == 0 for clip in clips for edge in clip.sentences)


@pytest.mark.parametrize("again", [False, True])
def test_an_introduction_before_an_early_ad_gives_way_to_a_later_one(again):
    later = {"overview": 0.6 * again}
    episode = analysis(plain(100, s0=ABOUT, s1=ABOUT, s5=AD | {"overview": 0}, s8=later, s9=later))
    assert (0 in chosen(select(episode, Options()))) != again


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


def test_a_long_silence_is_cut_out():
    pauses = [20 if number == 31 else 0.3 for number in range(60)]
    episode = analysis(plain(60, s29=STRONG, s30=STRONG, s31=STRONG, s32=STRONG), pauses)
    edit = select(episode, Options(style=Style.HIGHLIGHTS))
    assert {30, 31} <= set(chosen(edit))
    assert not any(first < 31 < stop for first, stop in (c.sentences for c in edit.clips))


@pytest.mark.parametrize("style", Style)
def test_a_short_episode_gives_its_speech_and_says_so(style):
    edit = select(analysis(plain(4, s0={"housekeeping": 0.9})), Options(style=style))
    assert [clip.sentences for clip in edit.clips] == [(0, 4)]
    assert "shorter than the 60 s asked for" in edit.warnings[0]


def test_a_file_that_is_only_an_ad_is_marked_for_review():
    edit = select(analysis(plain(2, s0=AD, s1=AD)), Options())
    assert "A clip may be an advertisement." in edit.review


def test_a_weak_result_is_marked_and_a_strong_one_is_not():
    weak = select(analysis(plain(100)), Options())
    strong = select(analysis(plain(100, s3=ABOUT, s4=ABOUT, s50=STRONG, s51=STRONG)), Options())
    assert len(weak.review) == 2
    assert strong.review == ()


def test_runners_up_are_other_passages():
    edit = select(analysis(plain(200)), Options())
    spare = [row for clip in edit.runners_up for row in range(*clip.sentences)]
    assert len(edit.runners_up) == 5
    assert len(set(spare + chosen(edit))) == len(spare) + len(chosen(edit))


def test_top_k_is_the_k_best_sentences_in_time_order():
    scores = {f"s{row}": {"overview": 0.5 + row / 200} for row in (70, 3, 40, 41, 1)}
    assert chosen(select(analysis(plain(80, **scores)), Options(top_k=4))) == [3, 40, 41, 70]
    assert chosen(select(analysis(plain(3)), Options(top_k=12))) == [0, 1, 2]


def test_suggestions_are_followed_within_the_rules():
    episode = analysis(plain(200, s100=AD, s101=AD, s10=STRONG, s11=STRONG))
    suggested = Suggestions(overview=((20, 23),), moments=((100, 102), (150, 154), (60, 120)))
    edit = select(episode, Options(), suggested)
    assert {20, 21, 22, 150, 151, 152, 153} <= set(chosen(edit))
    assert not {100, 101} & set(chosen(edit))
    assert edit.duration == pytest.approx(60, rel=0.1)
    assert edit.method == "language model, checked by made-up"


def test_a_moment_that_repeats_the_overview_is_left_out():
    lines = plain(100)
    lines[3:5] = [(unique(1000), ABOUT), (unique(1001), ABOUT)]
    lines[60:62] = [(unique(1000), STRONG), (unique(1001), STRONG)]
    rows = set(chosen(select(analysis(lines), Options())))
    assert {3, 4} <= rows
    assert not {60, 61} & rows


@pytest.mark.parametrize("style", [Style.HIGHLIGHTS, Style.SOUNDBITE])
@pytest.mark.parametrize("change", ["chapter_starts", "scene_starts"])
def test_no_clip_straddles_a_chapter_or_scene(style, change, monkeypatch):
    start = 100
    monkeypatch.setattr(constraints, change, lambda *_: [start])
    episode = analysis(plain(200, **{f"s{row}": STRONG for row in range(start - 2, start + 2)}))
    clips = [clip.sentences for clip in select(episode, Options(style=style)).clips]
    assert any(start in edges for edges in clips)
    assert not any(first < start < stop for first, stop in clips)


def test_a_story_is_not_cut_before_its_point():
    told = {f"s{row}": STRONG | {"story": 0.9, "conclusive": 0.45} for row in range(50, 54)}
    episode = analysis(plain(100, s54={"story": 0.9, "hook": 0.001, "conclusive": 0.45}, **told))
    edit = select(episode, Options(style=Style.HIGHLIGHTS))
    assert not any(50 < clip.sentences[1] <= 54 for clip in edit.clips)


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
