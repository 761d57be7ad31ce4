import gzip
import json
import shutil
from random import Random

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from transformers import RobertaConfig, RobertaModel

from coldopen.selection.critic import RATINGS
from coldopen.settings import Settings
from coldopen_app.cli import main
from coldopen_models.analyser import Analyser
from coldopen_models.bertsum.pretrained import ENGLISH_ENCODER, download
from coldopen_models.bertsum.runtime import OnnxNetwork
from coldopen_models.bertsum.scorer import sentence_logits
from coldopen_models.bertsum.weights import Weights
from coldopen_models.critic import BertSumCritic
from coldopen_models.datasets import corpus, verdicts
from coldopen_models.training import critics, recipe, scorers
from coldopen_models.training.augmentation import swap_recurring
from coldopen_models.training.fitting import Rates
from coldopen_models.training.network import BertSum

HOOK = "Then the queen bee walked out and never came back!"
TALK = ["We looked at the figures again.", "The soil was wet that year.", "It took a long time."]


def test_scoring_computes_what_training_does():
    analyser, sentences = Analyser(Settings()), [*TALK, "Subscribe today for half price!", "Yes."]
    trained = BertSum.from_weights(Weights.load(analyser.folder("en")), exact=True)
    ours, exact = (sentence_logits(one, sentences) for one in (analyser.scorer("en"), trained))
    assert np.abs(ours - exact).mean() < 0.2


@pytest.fixture
def tiny_encoder(tmp_path):
    """An untrained RoBERTa, with the real one's tokenizer."""
    sizes = {"hidden_size": 32, "intermediate_size": 64, "max_position_embeddings": 514}
    config = RobertaConfig(num_hidden_layers=1, num_attention_heads=2, **sizes)
    torch.manual_seed(0)
    RobertaModel(config).save_pretrained(tmp_path / "encoder")
    shutil.copy(download(ENGLISH_ENCODER) / "tokenizer.json", tmp_path / "encoder")
    return tmp_path / "encoder"


def write_data(folder, episodes):
    (folder / "train").mkdir()
    for name in ("changelog", "hpr", "irl", "passages", "scenes_storylab", "genres"):
        lines = "".join(json.dumps(episode) + "\n" for episode in episodes * (name == "genres"))
        (folder / f"train/{name}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))


def labelled(number):
    """The hook is always the same sentence, in another place."""
    sentences, at = TALK * 8, number % 20
    sentences[at] = HOOK
    hook = {"start": at, "end": at + 1, "grade": 3, "role": "hook"}
    lists = {"hooks": [hook], "trailer": [hook], "promos": [], "names": [], "chapters": []}
    return {"id": str(number), "show": "Hives", "sentences": sentences, **lists}


def test_the_recipe_makes_a_scorer_and_then_a_critic(tmp_path, tiny_encoder, monkeypatch):
    write_data(tmp_path, [labelled(number) for number in range(20)])
    monkeypatch.setattr(recipe, "PASSES", 8)
    whole = corpus.written  # Whole ads would outweigh these short episodes.
    monkeypatch.setattr(corpus, "written", lambda path: [whole(path)[0].part(0, 3)])
    monkeypatch.setitem(scorers._RECIPES, "english", ("", Rates(3e-3, 1e-3, 512)))
    arguments = ["train", "--data", tmp_path, "--encoder", tiny_encoder, "-o", tmp_path / "scorer"]
    assert CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code == 0
    settings = Settings(scorer_dir=tmp_path / "scorer", cache_dir=tmp_path)
    hooks = [score.hook for score in Analyser(settings).score([*TALK, HOOK, *TALK], "en")]
    assert hooks.pop(3) > 2 * max(hooks)
    assert Analyser(settings).scorer("en").config.shows == ("Hives",)

    judged = {"id": "0", "clips": [[0, 3, 1]], "grade": 2, "pull": 3, "defects": {"dull": [0]}}
    graded = {"id": "0", "lead": [0, 1, 0, 3, ""], "lines": [[1, 2, 0, 5, ""], [2, 3, 0, 1, "s"]]}
    stretch = {"id": "0", "kind": "moment", "sentences": [0, 6], "best": [0, 2], "grade": 5}
    stretch |= {"rest": 1, "starts": [0], "ends": [1]}
    for name, verdict in (("trailers", judged), ("stretches", stretch), ("lines", graded)):
        (tmp_path / f"{name}.jsonl").write_text(f"{json.dumps(verdict)}\n" * 10)
    monkeypatch.setattr(verdicts, "OWN_TRAIN", tmp_path)
    monkeypatch.setattr(critics, "RATES", Rates(1e-3, 1e-3, 256))
    arguments = ["train", "--data", tmp_path, "--part", "english-critic", "-o", tmp_path / "critic"]
    environment = {"COLDOPEN_SCORER_DIR": str(tmp_path / "scorer")}
    CliRunner().invoke(main, arguments, env=environment, catch_exceptions=False)
    critic = BertSumCritic(lambda: OnnxNetwork(tmp_path / "critic", tmp_path, 1), "")
    sentences = labelled(0)["sentences"]
    [verdict] = critic.judge([[sentences[:3]]])
    assert {name for name, odds in verdict.items() if odds > 0} - {"pull"} == {"reject", "dull"}
    assert critic.rate([sentences[:6]])[0][:, RATINGS.index("starts")].argmax() == 0


def test_a_users_own_labels_change_the_scores_in_place_of_an_outdated_scorer(tmp_path):
    (tmp_path / "scorer.safetensors").touch()
    episodes, sentences = tmp_path / "mine.jsonl", [{"text": text} for text in TALK * 10]
    record = {"show": "Mine", "sentences": sentences, "housekeeping": [{"start": 0, "end": 30}]}
    episodes.write_text((json.dumps(record) + "\n") * 3)
    runner = CliRunner(env={"COLDOPEN_SCORER_DIR": str(tmp_path)})
    result = runner.invoke(main, ["train", "--episodes", episodes, "-o", tmp_path / "out"])
    assert result.exit_code == 0, result.output

    shipped = Analyser(Settings())
    own = Analyser(Settings(scorer_dir=tmp_path / "out", cache_dir=tmp_path))
    before, after = (analyser.score(TALK, "en")[1] for analyser in (shipped, own))
    assert after.housekeeping > 3 * before.housekeeping
    assert after.story == pytest.approx(before.story, abs=0.2)
    assert "Mine" in own.scorer("en").config.shows
    assert own.identity("en") != shipped.identity("en")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"sentences": ["One."], "hooks": [{"start": 0, "end": 5}]}', "the range 0 to 5"),
        ('{"sentences": ["One."]}', "no list of labelled passages"),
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
