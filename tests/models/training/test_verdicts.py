import json

import numpy as np

from coldopen.selection.critic import RATINGS, VERDICTS
from coldopen_models.datasets import verdicts

KNOWN = {"0": {"id": "0", "title": "Bees", "sentences": ["So, bees vote.", "How?", "They dance."]}}


def written(folder, monkeypatch, name, **verdict):
    (folder / f"{name}.jsonl").write_text(json.dumps({"id": "0", **verdict}))
    monkeypatch.setattr(verdicts, "OWN_TRAIN", folder)


def test_a_defect_counts_against_the_clips_at_fault_or_else_all(tmp_path, monkeypatch):
    clips, defects = [[0, 1, 1], [1, 3, 0]], {"dangling": [1], "unclear": []}
    written(tmp_path, monkeypatch, "trailers", clips=clips, grade=6, pull=3.5, defects=defects)
    [trailer] = verdicts.trailers(KNOWN)
    labels = dict(zip(VERDICTS, trailer.labels.T.tolist(), strict=True))
    assert trailer.clips == [["bees vote."], ["How?", "They dance."]]
    assert (labels["dangling"], labels["unclear"], labels["dull"]) == ([0, 1], [1, 1], [0, 0])
    assert 0 < labels["publish"][0] < 0.5 and labels["reject"] == [0, 0]


def test_a_lines_faults_mark_its_edges(tmp_path, monkeypatch):
    written(tmp_path, monkeypatch, "lines", lead=[0, 1, 0, 5, ""], lines=[[1, 3, 0, 4, "so"]])
    [shortlist] = verdicts.shortlists(KNOWN)
    labels = dict(zip(RATINGS, shortlist.lines[0].labels.T, strict=True))
    found = [labels[name] for name in ("starts", "lands", "appeal")]
    np.testing.assert_equal(found, [[0, np.nan], [np.nan, 1], [0.5, 0.5]])
