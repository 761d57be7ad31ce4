import gzip
import json

import numpy as np
import pytest
from click.testing import CliRunner

from coldopen_app.cli import main
from coldopen_models.datasets import texts
from coldopen_models.evaluation.statistics import auc_terms, interval, ratio
from coldopen_models.rouge import rouge_l, rouge_n


def evaluate(folder, cache, show, script):
    """One episode whose first turn is a teaser cut from the start of the second."""
    record = {
        "id": "one",
        "show": show,
        "turns": [{"text": "A teaser."}, {"text": script}],
        "cold_open_turns": [0],
        "cold_open_located": 1,
        "highlight_spans": [{"turn": 1, "from": 0, "to": len(script) // 2}],
    }
    (folder / "train").mkdir()
    (folder / "train/devtoolsfm.jsonl.gz").write_bytes(gzip.compress(json.dumps(record).encode()))
    arguments = ["evaluate", "--data", folder, "--table", "teasers"]
    return CliRunner().invoke(main, arguments, env={"COLDOPEN_CACHE_DIR": str(cache)})


def test_the_teaser_table_sets_the_scorer_beside_the_baselines(tmp_path, cache):
    script = " ".join(f"The keeper of hive {n} counted {n * 7} bees that day." for n in range(60))
    result = evaluate(tmp_path, cache, "A new show", script)
    assert "| First minute | 100.0% (100.0% to 100.0%) |" in result.stdout
    assert all(name in result.stdout for name in ("TextRank", "Random", "Coldopen, `highlights`"))


def test_a_show_that_was_trained_on_is_refused(tmp_path, cache):
    result = evaluate(tmp_path, cache, "The Changelog", "Some words.")
    assert result.exit_code == 1
    assert "trained on The Changelog" in result.stderr


def test_marks_follow_words_and_detached_punctuation_is_joined():
    text = texts.from_spans({"id": "x", "text": "Hi , all . Buy now !"}, [{"start": 11, "end": 20}])
    assert text.words == ["Hi,", "all.", "Buy", "now!"]
    assert text.marked.tolist() == [False, False, True, True]


def test_rouge_matches_lins_worked_example():
    reference = ["police", "killed", "the", "gunman"]
    assert rouge_l(["police", "kill", "the", "gunman"], reference) == 0.75
    assert rouge_l(["the", "gunman", "kill", "police"], reference) == 0.5
    assert rouge_n(["the", "gunman", "kill", "police"], reference, 2) == pytest.approx(1 / 3)


def test_intervals_and_auc():
    assert interval([0, 1] * 50, form=".1f") == "0.5 (0.4 to 0.6)"
    assert auc_terms(np.array([0.9, 0.5, 0.5, 0.1]), np.array([1, 1, 0, 0], bool)) == (3.5, 4)


def test_a_ratio_to_nothing_has_no_upper_bound():
    assert interval([(1, 0), (1, 1)], ratio, ".1f") == "2.0 (1.0 to inf)"
