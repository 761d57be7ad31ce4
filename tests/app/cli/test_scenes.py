import shutil

import numpy as np
from click.testing import CliRunner

from coldopen.settings import Settings
from coldopen.structure.scenes import brat
from coldopen.structure.scenes.segments import Segment
from coldopen_app.cli import main
from coldopen_models.analyser import Analyser
from coldopen_models.datasets.corpus import OWN_CHECK
from coldopen_models.datasets.works import boundaries, from_brat

TEXTS = OWN_CHECK / "scenes"


def run(*arguments):
    return CliRunner().invoke(main, ["scenes", *map(str, arguments)])


def copied(folder, *names):
    for name in names:
        for suffix in (".txt", ".ann"):
            shutil.copy(TEXTS / f"{name}{suffix}", folder)
    return folder


def test_an_export_is_read_back_and_never_overwritten(tmp_path):
    result = run("export", TEXTS / "puss-in-boots.txt", "-o", tmp_path)
    assert result.exit_code == 0, result.output
    [work] = from_brat(tmp_path)
    assert sum(found.kind == "scene" for found in work.segments) > 2
    assert "Same-Scene-As" in (tmp_path / "annotation.conf").read_text()

    again = run("export", tmp_path / "puss-in-boots.txt", "-o", tmp_path)
    assert again.exit_code == 1
    assert "exists already" in again.output


def test_an_annotator_agrees_with_a_copy(tmp_path):
    result = run("evaluate", copied(tmp_path, "john-18"), "--against", TEXTS, "--tolerance", 1)
    assert "Kappa, within 1" in result.output
    assert "| All | 1.00 | 1.00 | 1.00 | 1.00 |" in result.output


def test_the_comparison_trains_every_detector(tmp_path):
    for name in ("Tom", "Anna", "Joe"):
        told = ["One day {} went into the garden.", "{} sat down.", "Then {} looked up."] * 4
        text, offsets = brat.lines([line.format(name) for line in told])
        scenes = [Segment("scene", first, first + 6, first, characters=(name,)) for first in (0, 6)]
        (tmp_path / f"{name}.txt").write_text(text)
        (tmp_path / f"{name}.ann").write_text(brat.write(text, offsets, scenes))
    result = run("evaluate", tmp_path, "--compare")
    assert result.exit_code == 0, result.output
    assert "| Majority class | 0.00 | 0.00 | 0.00 | 0.00 |" in result.output
    for name in ("Coldopen", "Characters", "CRF", "BERT", "BERT with context"):
        assert f"| {name} |" in result.output


def test_training_on_brat_files_teaches_the_scorer_their_boundaries(tmp_path):
    result = run("train", copied(tmp_path, "john-18"), "-o", tmp_path / "scorer")
    assert result.exit_code == 0, result.output
    work = from_brat(tmp_path)[0]
    real = boundaries(work.segments)

    def margin(settings):
        scores = Analyser(settings).score(work.sentences, "en")
        logits = np.log([score.boundary + 1e-6 for score in scores])
        return (logits[real].mean() - logits[~real].mean()) / logits.std()

    assert margin(Settings(scorer_dir=tmp_path / "scorer", cache_dir=tmp_path)) > margin(Settings())
