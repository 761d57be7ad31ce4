import json
from random import Random

import numpy as np
import pytest
import torch
from click.testing import CliRunner

from coldopen.settings import Settings
from coldopen_app.cli import main
from coldopen_models.analyser import ENGLISH, MULTILINGUAL, Analyser
from coldopen_models.bertsum.inputs import TokenizedEpisode
from coldopen_models.bertsum.scorer import Scorer
from coldopen_models.bertsum.weights import Weights
from coldopen_models.datasets import corpus
from coldopen_models.training.augmentation import swap_recurring
from coldopen_models.training.network import BertSum

TALK = ["We looked at the figures again.", "The soil was wet that year.", "It took a long time."]


@pytest.mark.parametrize("folder", [ENGLISH, MULTILINGUAL])
def test_scoring_computes_what_training_does(folder):
    weights = Weights.load(folder, Settings().cache_dir)
    sentences = [*TALK, "Subscribe today for half price!", "Yes."]
    document = TokenizedEpisode(sentences, weights.tokenizer, "en", "")
    with torch.no_grad():
        trained = BertSum.from_weights(weights)([document.window(range(5), weights.config.frozen)])
    assert np.abs(Scorer(weights, 1).logits(document) - trained.numpy()).mean() < 0.25


def test_a_users_own_labels_change_the_scores(tmp_path):
    episodes = tmp_path / "mine.jsonl"
    record = {"show": "Mine", "sentences": TALK * 10, "housekeeping": [{"start": 0, "end": 30}]}
    episodes.write_text((json.dumps(record) + "\n") * 6)
    result = CliRunner().invoke(main, ["train", "--episodes", episodes, "-o", tmp_path / "out"])
    assert result.exit_code == 0, result.output

    shipped, own = Analyser(Settings()), Analyser(Settings(scorer_dir=tmp_path / "out"))
    before, after = (analyser.scorer("en").score(TALK, "en")[1] for analyser in (shipped, own))
    assert after.housekeeping > 3 * before.housekeeping
    assert after.story == pytest.approx(before.story, abs=0.2)
    assert "Mine" in own.scorer("en").config.shows
    assert own.identity("en") != shipped.identity("en")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"sentences": ["One."], "hooks": [{"start": 0, "end": 5}]}', "the range 0 to 5"),
        ('{"sentences": ["One."]}', "no labelled passage"),
        ("sentences, hooks", "cannot be read as JSON lines"),
    ],
)
def test_faulty_labels_are_explained(tmp_path, line, message):
    (tmp_path / "mine.jsonl").write_text(line)
    result = CliRunner().invoke(
        main, ["train", "--episodes", tmp_path / "mine.jsonl", "-o", tmp_path]
    )
    assert result.exit_code == 1
    assert message in result.stderr


def test_augmentation_swaps_recurring_segments_and_keeps_the_rest():
    episodes = [
        corpus.from_ranges(
            {
                "sentences": [f"Ad {n}.", f"About {n}."],
                "promos": [{"start": 0, "end": 1}],
                "overview": [{"start": 1, "end": 2}],
            }
        )
        for n in range(8)
    ]
    swapped = swap_recurring(episodes, Random(0))
    assert [e.sentences[1] for e in swapped] == [e.sentences[1] for e in episodes]
    assert [e.sentences[0] for e in swapped] != [e.sentences[0] for e in episodes]
    assert all(e["promo"].tolist() == [1, 0] for e in swapped)
