"""The project's model-made verdicts on stretches, lines and trailers. They point into episodes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from coldopen.selection.critic import DEFECTS, RATINGS, VERDICTS
from coldopen_models.bertsum.inputs import Floats
from coldopen_models.datasets.corpus import OWN_TRAIN, Record, from_ranges, records, title_of

# Grades from 7 mean publish, and up to 3 reject. Beside those edges another judge often differs.
_PUBLISH = {6: 0.3, 7: 0.7, 8: 1.0, 9: 1.0}
_REJECT = {1: 1.0, 2: 1.0, 3: 0.8, 4: 0.4}


@dataclass(frozen=True)
class Stretch:
    episode: Record
    rows: range
    labels: Floats  # (sentences, RATINGS); NaN where nothing is known.

    @property
    def sentences(self) -> list[str]:
        return [self.episode["sentences"][row] for row in self.rows]


@dataclass(frozen=True)
class Line:
    sentences: list[str]
    labels: Floats  # (sentences, RATINGS); NaN where nothing is known.


@dataclass(frozen=True)
class Shortlist:
    """Short clips of one episode, each graded as if heard straight after the lead."""

    title: str
    lead: Line
    lines: list[Line]


@dataclass(frozen=True)
class JudgedTrailer:
    title: str
    clips: list[list[str]]
    labels: Floats  # (clips, VERDICTS)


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


def _clip(episode: Record, first: int, stop: int, skipped: int) -> list[str]:
    opening, *rest = episode["sentences"][first:stop]
    return [" ".join(opening.split()[skipped:]), *rest]


def shortlists(known: dict[str, Record]) -> list[Shortlist]:
    def line(episode: Record, graded: list[Any], rating: str) -> Line:
        first, stop, skipped, grade, faults = graded
        labels = np.full((stop - first, len(RATINGS)), np.nan, np.float32)
        labels[0, RATINGS.index("starts")] = "s" not in faults
        labels[-1, RATINGS.index("lands")] = "e" not in faults
        labels[:, RATINGS.index(rating)] = _share(max(grade - ("o" in faults), 1))
        labels[:, RATINGS.index("advertises")] = "p" in faults
        return Line(_clip(episode, first, stop, skipped), labels)

    return [
        Shortlist(
            title_of(episode),
            line(episode, verdict["lead"], "introduces"),
            [line(episode, graded, "appeal") for graded in verdict["lines"]],
        )
        for verdict, episode in _verdicts("lines.jsonl", known)
    ]


def trailers(known: dict[str, Record]) -> list[JudgedTrailer]:
    found = []
    for verdict, episode in _verdicts("trailers.jsonl", known):
        clips = [_clip(episode, *clip) for clip in verdict["clips"]]
        outcome = [chances.get(verdict["grade"], 0.0) for chances in (_PUBLISH, _REJECT)]
        labels = np.zeros((len(clips), len(VERDICTS)), np.float32)
        labels[:, : -len(DEFECTS)] = *outcome, _share(verdict["pull"])
        for defect, at_fault in verdict["defects"].items():
            labels[at_fault or slice(None), VERDICTS.index(defect)] = 1
        found.append(JudgedTrailer(title_of(episode), clips, labels))
    return found
