import shutil
from random import Random

import numpy as np
import pytest

from coldopen.settings import Settings
from coldopen.structure.chapters.features import Features
from coldopen.structure.chapters.network import start_logits
from coldopen.structure.chapters.ranker import ranked
from coldopen.text.english import CUES_FILE, USAGE_FILE, VECTORS_FILE
from coldopen.weights import CHAPTERS_FOLDER
from coldopen_models.datasets.bench import Bench
from coldopen_models.training import titles
from coldopen_models.training.chapters import fit_network, talk_of


def record(seed):
    """A chapter starts wherever someone says "zebra"."""
    random = Random(seed)
    marked = sorted(random.sample(range(1, 30), 3))
    words = ["tea", "cup", "rain", "door", "salt"]
    texts = [" ".join(random.choices(words, k=40)) + " zebra." * (n in marked) for n in range(30)]
    return {
        "turns": [{"speaker": n % 2, "text": text} for n, text in enumerate(texts)],
        "chapters": [{"turn": turn, "title": ""} for turn in marked],
    }


def test_the_network_learns_its_cue_and_runs_the_same_without_torch(tmp_path):
    for name in (USAGE_FILE, VECTORS_FILE):
        shutil.copy(CHAPTERS_FOLDER / name, tmp_path)
    talks = [talk_of(record(seed)) for seed in range(61)]
    network = fit_network(talks[:-1], tmp_path, Bench(tmp_path, Settings()))

    texts = talks[-1].texts
    logits = start_logits(texts, "en", tmp_path)
    assert all("zebra" in texts[row] for row in np.argsort(-logits)[:3])
    cues = {cue: row for row, cue in enumerate((tmp_path / CUES_FILE).read_text().splitlines())}
    in_torch = network(Features.of(texts, cues, tmp_path))[:, 0].tolist()
    assert logits.tolist() == pytest.approx(in_torch, abs=0.05)


def test_the_ranker_learns_which_phrase_titles_take(tmp_path, monkeypatch):
    """Here it is the one in a question, wherever that stands."""
    monkeypatch.setattr(titles, "_PASSES", 40)
    random = Random(0)

    def chapter():
        first, *others = (
            f"{random.choice(['red', 'old'])} n{random.getrandbits(30)}x" for _ in "1234"
        )
        lines = [f"You have the {first}?", *(f"You have the {other}." for other in others)]
        verdicts = {titles.checksum(phrase): phrase == first for phrase in (first, *others)}
        return titles.Titled(random.sample(lines, len(lines)), first, verdicts)

    *taught, unseen = ([chapter() for _ in range(6)] for _ in range(12))
    titles.fit(taught, tmp_path)
    found = ranked([chapter.sentences for chapter in unseen], tmp_path)
    assert [phrases[0].bare for phrases in found] == [chapter.title for chapter in unseen]
