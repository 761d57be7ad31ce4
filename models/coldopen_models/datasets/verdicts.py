"""The project's model-made verdicts on stretches and trailers, which point into the episodes."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from coldopen.selection.critic import DEFECTS, RATINGS
from coldopen_models.bertsum.inputs import Floats
from coldopen_models.datasets.corpus import OWN_TRAIN, Record, from_ranges, records, title_of


@dataclass(frozen=True)
class Stretch:
    episode: Record
    rows: range
    labels: Floats  # (sentences, RATINGS); NaN where nothing is known.

    @property
    def sentences(self) -> list[str]:
        return [self.episode["sentences"][row] for row in self.rows]


@dataclass(frozen=True)
class JudgedTrailer:
    title: str
    clips: list[list[str]]
    labels: list[float]  # By VERDICTS.


def episodes(data: Path) -> dict[str, Record]:
    files = (data / "train" / f"{name}.jsonl.gz" for name in ("passages", "genres"))
    return {record["id"]: record for file in files for record in records(file)}


def _verdicts(name: str, known: dict[str, Record]) -> list[tuple[Record, Record]]:
    return [(one, known[one["id"]]) for one in records(OWN_TRAIN / name) if one["id"] in known]


def _share(grade: float) -> float:
    return (grade - 1) / 4


def stretches(known: dict[str, Record]) -> list[Stretch]:
    labelled = {name: from_ranges(episode) for name, episode in known.items()}
    found = []
    for verdict, episode in _verdicts("stretches.jsonl", known):
        rows = range(*verdict["sentences"])
        best, grade = np.isin(rows, range(*verdict["best"])), _share(verdict["grade"])
        unknown = np.full(len(rows), np.nan)
        # A moment may introduce too, unless the episode's overview is known to lie elsewhere.
        whole = labelled[episode["id"]].part(rows.start, rows.stop)
        elsewhere = np.where(whole["overview"] == 0, 0, unknown)
        labels = {
            "starts": np.isin(rows, verdict["starts"]),
            "lands": np.isin(rows, verdict["ends"]),
            "appeal": np.where(best, grade, _share(verdict["rest"])),
            "introduces": best * grade if verdict["kind"] == "intro" else elsewhere,
            "advertises": whole["promo"],
        }
        columns = np.column_stack([labels[name] for name in RATINGS]).astype(np.float32)
        found.append(Stretch(episode, rows, columns))
    return found


def trailers(known: dict[str, Record]) -> list[JudgedTrailer]:
    found = []
    for verdict, episode in _verdicts("trailers.jsonl", known):
        clips = [episode["sentences"][first:stop] for first, stop, _ in verdict["clips"]]
        for clip, (*_, skipped) in zip(clips, verdict["clips"], strict=True):
            clip[0] = " ".join(clip[0].split()[skipped:])
        outcome = [verdict["verdict"] == "publish", verdict["verdict"] == "no"]
        defects = [defect in verdict["defects"] for defect in DEFECTS]
        labels = [*outcome, _share(verdict["pull"]), *defects]
        found.append(JudgedTrailer(title_of(episode), clips, labels))
    return found
