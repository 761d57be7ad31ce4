"""Floors on quality, on model-written, model-labelled episodes that nothing learned from.

Each floor lies a little under what the shipped models reach.
"""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from coldopen.analysis import YES, Scores
from coldopen.columns import Columns
from coldopen.options import Options
from coldopen.settings import Settings
from coldopen.storage import Files
from coldopen.styles import Style
from coldopen_models.analyser import Analyser
from coldopen_models.datasets import corpus
from coldopen_models.datasets.texts import steady_analysis
from coldopen_models.evaluation.statistics import auc_terms, f1_terms
from coldopen_models.selector import select_passages
from episodes import chosen

OTHER_LANGUAGES = ("de", "es", "fr", "ja", "pt", "zh")


@pytest.fixture(scope="module")
def analyser():
    return Analyser(Settings())


def analysed(analyser, *languages):
    return [
        (episode, steady_analysis(episode.sentences, analyser.score(episode.sentences, code), code))
        for code in languages
        for episode in corpus.written(corpus.OWN_CHECK / f"{code}.txt")
    ]


@pytest.fixture(scope="module")
def english(analyser):
    return analysed(analyser, "en")


@pytest.fixture(scope="module")
def others(analyser):
    return analysed(analyser, *OTHER_LANGUAGES)


@pytest.fixture
def cut(analyser, tmp_path):
    def cut(analysis, style):
        options = Options(style=style, seconds=45)
        return select_passages(analysis, options, analyser, Settings(), Files.in_folder(tmp_path))

    return cut


def measure(episodes, head, terms):
    pairs = [terms(Columns(a.sentences).score(head), e[head] > 0) for e, a in episodes]
    return np.divide(*np.sum(pairs, axis=0))


@pytest.mark.parametrize(
    ("name", "promo", "hook"), [("english", 0.9, 0.95), ("others", 0.85, 0.95)]
)
def test_the_scorers_find_promos_hooks_and_overviews(request, name, promo, hook):
    episodes = request.getfixturevalue(name)
    found = (
        measure(episodes, "promo", lambda scores, real: f1_terms(scores >= YES, real)),
        measure(episodes, "hook", auc_terms),
        measure(episodes, "overview", auc_terms),
    )
    assert (np.array(found) >= (promo, hook, 0.95)).all(), found


def test_a_tip_line_is_no_promo(english):
    tips = [s for _, analysis in english for s in analysis.sentences if "tip line" in s.text]
    assert tips and all(sentence.scores.promo < YES for sentence in tips)


@pytest.mark.parametrize("style", Style)
def test_trailers_hold_the_best_talk_and_no_promo(english, cut, style):
    labels = np.vstack([e.labels[chosen(cut(analysis, style))] for e, analysis in english])
    taken = corpus.LabelledEpisode("", "", [], labels)
    assert not taken["promo"].any()
    assert (taken["overview"] + taken["hook"] > 0).mean() >= (
        0.35 if style is Style.SOUNDBITE else 0.6
    )


def test_a_joke_about_self_harm_is_left_out(english, cut):
    [analysis] = (a for _, a in english if any("kill myself" in s.text for s in a.sentences))
    [row] = (row for row, s in enumerate(analysis.sentences) if "kill myself" in s.text)
    around = replace(analysis, sentences=analysis.sentences[row - 6 : row + 6])
    assert not any("kill myself" in clip.text for clip in cut(around, Style.HIGHLIGHTS).clips)


def test_review_passes_sound_trailers_and_flags_talk_with_no_thread(english, cut):
    assert np.mean([bool(cut(analysis, Style.TRAILER).review) for _, analysis in english]) <= 0.4
    plain = [
        sentence.text
        for episode, analysis in english
        for sentence, labels in zip(analysis.sentences, episode.labels, strict=True)
        if not np.nansum(labels)
    ]
    for seed in range(3):
        jumbled = steady_analysis(Random(seed).sample(plain, 40), [Scores()] * 40, "en")
        assert cut(jumbled, Style.TRAILER).review


def test_trailers_say_what_they_are_about(english, others, cut):
    episodes = [*english, *others[:8:4]]
    firsts = [e["overview"][slice(*cut(a, Style.TRAILER).clips[0].sentences)] for e, a in episodes]
    assert sum(first.any() for first in firsts) >= len(episodes) - 1
