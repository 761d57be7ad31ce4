"""Scenes: the detectors compared in folds, and the product on texts that it has not seen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from typing import get_args

import numpy as np

from coldopen.structure.scenes.mentions import head
from coldopen.structure.scenes.segmentation import peaks, segment, start_logits
from coldopen.structure.scenes.segments import Kind, Relation, Segment
from coldopen.text.languages import ENGLISH
from coldopen.text.terms import terms
from coldopen_models.datasets import corpus, works
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.corpus import OWN_CHECK
from coldopen_models.datasets.works import Work, boundaries, partition
from coldopen_models.evaluation import agreement
from coldopen_models.evaluation.agreement import Pair
from coldopen_models.evaluation.scene_models import LEARNERS
from coldopen_models.evaluation.statistics import markdown
from coldopen_models.training.scenes import level

TOLERANCE = 3
_FOLDS = 3
_SHARED_BY = 0.3  # Of EventRecall's readers, for a boundary to count.


def scenes(bench: Bench) -> str:
    storylab = [*map(works.from_storylab, bench.sample(bench.records("train/scenes_storylab")))]
    labelled = bench.sample(works.from_brat(OWN_CHECK / "scenes"))
    taught = works.from_brat(corpus.OWN_TRAIN / "scenes")
    tables = [comparison(bench, storylab, TOLERANCE, taught), readers(bench)]
    return "\n\n".join([*tables, product(bench, labelled, TOLERANCE)])


def comparison(
    bench: Bench, marked: Sequence[Work], tolerance: int, taught: Sequence[Work] = ()
) -> str:
    """Every detector marks the share of sentences that the other folds' works do.

    The shipped scorer may know these works, so a BERT trained in the fold takes its place.
    Every fold also learns from `taught`.
    """
    if len(marked) < _FOLDS:
        return f"The comparison in folds needs {_FOLDS} texts."
    by_length = sorted(marked, key=lambda work: len(work.sentences))
    results: dict[str, list[Pair]] = defaultdict(list)
    for fold in bench.each(range(_FOLDS)):
        test = [work.opening() for work in by_length[fold::_FOLDS]]
        train = [work for place, work in enumerate(by_length) if place % _FOLDS != fold]
        share = float(np.concatenate([boundaries(w.opening().segments) for w in train]).mean())
        results["Majority class"] += [(partition([], len(w.sentences)), w.segments) for w in test]
        logits = {name: [*map(learn([*train, *taught]), test)] for name, learn in LEARNERS.items()}
        both = map(start_logits, logits["Coldopen's cues"], logits["BERT with context"])
        logits["Coldopen's method: the last two together"] = [*both]
        for name, found in logits.items():
            threshold = level(found, share)
            for work, own in zip(test, found, strict=True):
                starts = np.flatnonzero(peaks(own - threshold)).tolist()
                results[name].append((partition(starts, len(own)), work.segments))
    size = _size([work.opening() for work in marked])
    caption = f"{size}, each left out of training, in {_FOLDS} folds."
    return agreement.table(caption, results.items(), tolerance)


def _size(marked: Sequence[Work]) -> str:
    count = sum(boundaries(work.segments).sum() for work in marked)
    sentences = sum(len(work.sentences) for work in marked)
    return f"{len(marked)} texts with {count} boundaries in {sentences:,} sentences"


def _methods(bench: Bench, marked: Sequence[Work]) -> dict[str, list[Pair]]:
    methods: dict[str, list[Pair]] = defaultdict(list)
    for work in marked:
        sentences, count = bench.analysis(work.text).sentences, len(work.sentences)
        for name, language in (("Coldopen", ENGLISH), ("Coldopen without English cues", "xx")):
            methods[name].append((segment(sentences, language), work.segments))
        even = np.linspace(0, count, boundaries(work.segments).sum() + 2).astype(int).tolist()
        methods["An even split, told how many"].append((partition(even, count), work.segments))
    return methods


def readers(bench: Bench) -> str:
    marked, people = [], []
    for record in bench.sample(bench.records("check/scenes_eventrecall")):
        work = Work.unmarked(record["id"], record["text"])
        own = [work.cut_at(s["start"] for s in spans) for spans in record["annotators"].values()]
        votes = np.array([boundaries(reader.segments) for reader in own])

        def agreed(among: np.ndarray, work: Work = work) -> Work:
            rows = np.flatnonzero(among.mean(axis=0) >= _SHARED_BY).tolist()
            return work.cut_at(work.offsets[row][0] for row in rows)

        marked.append(agreed(votes))
        people += [(r.segments, agreed(np.delete(votes, n, 0)).segments) for n, r in enumerate(own)]
    methods = _methods(bench, marked) | {"One reader against the others": people}
    return agreement.table(f"EventRecall: {_size(marked)}.", methods.items(), TOLERANCE)


def product(bench: Bench, marked: Sequence[Work], tolerance: int) -> str:
    methods = _methods(bench, marked)
    counts: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for pair in methods["Coldopen"]:
        for name, found, real in _parts(*pair):
            counts[name].append((len(found & real), len(found), len(real)))
    rows = []
    for name, each in counts.items():
        right, given, marks = np.sum(each, axis=0)
        if marks:
            rows.append(
                [name, *map(str, (marks, given, right)), f"{2 * right / (given + marks):.2f}"]
            )
    return "\n\n".join(
        [
            agreement.table(f"SceneML: {_size(marked)}.", methods.items(), tolerance),
            markdown("Each part.", ["Part", "Labelled", "Found", "Right", "F1"], rows),
        ]
    )


def _parts(
    found: Sequence[Segment], real: Sequence[Segment]
) -> Iterator[tuple[str, Set[object], Set[object]]]:
    """A labelled scene is compared with the segment that shares the most sentences with it."""

    def rows(segments: Sequence[Segment], kind: Kind) -> set[object]:
        return {*np.flatnonzero(works.of_kind(segments, kind)).tolist()}

    kinds: tuple[Kind, ...] = ("scene", "non-scene")
    for kind in kinds:
        yield f"Sentences: {kind}", rows(found, kind), rows(real, kind)
    ours, theirs = ([s for s in side if s.kind == "scene"] for side in (found, real))
    for scene in theirs:
        twin = max(found, key=lambda s: min(s.stop, scene.stop) - max(s.first, scene.first))
        yield "Characters", {*map(head, twin.characters)}, {*map(head, scene.characters)}
        for name, one, other in (
            ("Time", twin.time, scene.time),
            ("Place", twin.place, scene.place),
        ):
            alike = bool(one and other and head(one) in terms(other))
            yield name, {other if alike else one} - {None}, {other} - {None}

    def place(scene: Segment) -> int:
        """The start of the labelled scene that starts near it, if any does."""
        near = min(theirs, key=lambda s: abs(s.first - scene.first), default=scene).first
        return near if abs(near - scene.first) <= TOLERANCE else scene.first

    for relation in get_args(Relation):
        yield (
            relation.title(),
            {place(scene) for scene in ours if scene.relation == relation},
            {scene.first for scene in theirs if scene.relation == relation},
        )
