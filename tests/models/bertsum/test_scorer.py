import shutil
from itertools import pairwise

import numpy as np
import pytest

from coldopen.analysis import YES
from coldopen.errors import ModelUnavailableError
from coldopen.settings import Settings
from coldopen_models.analyser import _CODE, SHIPPED, Analyser
from coldopen_models.bertsum.inputs import HEADS, WINDOW_TOKENS, TokenizedEpisode, as_spoken
from coldopen_models.bertsum.smoothing import probabilities
from coldopen_models.critic import BertSumCritic
from episodes import transcript

EPISODES = {
    "en": (
        "Hello and welcome to Hive Minds.",
        "Today I talk with a beekeeper about why her hives survived the hardest winter on record.",
        "This episode is sponsored by Nimbrel. Go to nimbrel.com and use code BEES for 20% off.",
        "Now, back to the show.",
        "I opened the first hive in March and I was sure that they were all dead. Then I heard a "
        "faint hum from the bottom of the box. They had moved down to where the sun hit the wood.",
    ),
    "de": (
        "Hallo und willkommen bei Bienenstock.",
        "Heute spreche ich mit einer Imkerin darüber, wie ihre Bienen den Winter überlebt haben.",
        "Diese Folge wird präsentiert von Nimbrel. Geht auf nimbrel.de und spart mit dem Code "
        "BIENE zwanzig Prozent.",
        "Und jetzt zurück zur Sendung.",
        "Im März öffnete ich den ersten Stock und war sicher, dass alle tot sind. Dann hörte ich "
        "ein leises Summen. Sie waren dorthin gezogen, wo die Sonne das Holz wärmte.",
    ),
}


@pytest.fixture(scope="module")
def analyser():
    return Analyser(Settings())


@pytest.fixture(scope="module")
def document(analyser):
    sentences = [f"Sentence {n} " + "goes on " * (n * 7 % 60) + "and ends." for n in range(50)]
    return TokenizedEpisode(sentences, analyser.scorer("en").tokenizer)


@pytest.mark.parametrize(("language", "method"), [("en", "english"), ("de", "multilingual")])
def test_the_shipped_scorers_tell_the_parts_of_an_episode_apart(analyser, language, method):
    analysis = analyser.analyse(transcript(" ".join(EPISODES[language]), language), "")
    scores = [sentence.scores for sentence in analysis.sentences]
    assert analysis.method == f"bertsum-{method}"
    assert [scores[at].promo >= YES for at in (2, 3, 5, 6, 7)] == [True, True, False, False, False]
    assert max(scores, key=lambda score: score.overview) is scores[1]
    assert scores[6].story > scores[1].story


def test_the_shipped_weights_are_under_60_mb():
    assert 1e7 < sum(file.stat().st_size for file in SHIPPED.rglob("*") if file.is_file()) < 60e6


def test_a_folder_without_a_scorer_is_explained(tmp_path):
    with pytest.raises(ModelUnavailableError, match="not a scorer"):
        Analyser(Settings(scorer_dir=tmp_path)).scorer("en")


def test_windows_overlap_and_cover_the_whole_episode(document):
    ranges = list(document.ranges(overlap=128))
    assert (ranges[0].start, ranges[-1].stop) == (0, 50)
    assert all(one.start < other.start < one.stop for one, other in pairwise(ranges))
    assert all(len(document.window(rows).ids) <= WINDOW_TOKENS for rows in ranges)


def test_each_sentence_has_its_own_marker_and_segments_alternate(document):
    window = document.window(range(3))
    starts = np.flatnonzero(window.ids == window.ids[0])
    assert window.segments[starts].tolist() == [0, 1, 0]
    assert window.pooling.argmax(axis=1).tolist() == starts.tolist()
    assert window.pooling.sum(axis=1) == pytest.approx(2)


def test_a_scorer_from_the_first_release_is_explained(tmp_path):
    (tmp_path / "config.json").write_text('{"encoder": "x", "frozen": false, "layers": 12}')
    (tmp_path / "scorer.safetensors").touch()
    with pytest.raises(ModelUnavailableError, match=r"0\.1\.0.*train it again"):
        Analyser(Settings(scorer_dir=tmp_path)).identity("en")


def test_a_critic_is_not_taken_for_a_scorer():
    with pytest.raises(ModelUnavailableError, match="not a scorer"):
        Analyser(Settings(scorer_dir=SHIPPED / "english-critic")).scorer("en")


def test_typed_text_is_made_to_look_recognised():
    assert as_spoken("Um, it’s “fine” -- [laughs] really...") == "it's fine, really."


def test_a_quiet_sentence_inside_a_story_is_part_of_it_and_a_lone_plug_stands():
    logits = np.zeros((9, len(HEADS)), np.float32)
    heads = [HEADS.index("story"), HEADS.index("promo")]
    logits[:, heads] = np.array([[4, 4, -1, 4, -5, -5, 1, -5, -5]]).T
    story, promo = probabilities(logits)[:, heads].T >= YES
    assert story.tolist() == [True] * 4 + [False] * 5
    assert promo[6]


def test_an_analysis_is_named_by_its_weights_and_its_code(tmp_path, monkeypatch):
    def identity():
        return Analyser(Settings(scorer_dir=tmp_path)).identity("en")

    assert {"smoothing.py", "sentences.py"} <= {file.name for file in _CODE}
    shutil.copy(SHIPPED / "english/config.json", tmp_path)
    first = identity()
    (tmp_path / "adapters.safetensors").write_text("other")
    second = identity()
    monkeypatch.setattr("coldopen_models.analyser._CODE", _CODE[1:])
    assert len({first, second, identity()}) == 3


def test_the_critic_reads_a_text_once(analyser, files):
    def rate(network, title="Bees"):
        return BertSumCritic(network, title, files).rate([EPISODES["en"][:2]])

    first = rate(lambda: analyser.critic("en"))
    np.testing.assert_equal(rate(None), first)
    assert not np.array_equal(rate(lambda: analyser.critic("en"), "Taxes"), first)
