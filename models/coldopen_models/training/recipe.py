"""What the shipped scorers learn from, and in what mix."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

import numpy as np

from coldopen.spans import true_runs
from coldopen.text.terms import terms
from coldopen_models.bertsum.inputs import HEADS
from coldopen_models.datasets import corpus
from coldopen_models.datasets.corpus import OWN_TRAIN, LabelledEpisode, Record
from coldopen_models.rouge import rouge_n
from coldopen_models.training.augmentation import scatter, swap_recurring
from coldopen_models.training.fitting import Example, examples
from coldopen_models.training.network import BertSum

HELD_OUT = "devtools.fm"  # Its cold opens are the yardstick.
OPENING_WORDS = 600
_PRE_ROLL_SHARE = 0.08
_WINDOW_SHIFTS = (0, 5)  # In sentences: each judged edge is seen twice, among other neighbours.
_FEWEST_EDGES = 3
_LONG_READ_PASSES = 2
_FROZEN_AD_WINDOWS, _FROZEN_OTHER_WINDOWS, _FROZEN_PASSES = 1700, 2600, 5
_DESCRIBED_EPISODES = 200
_MIN_DESCRIPTION_MATCH = 0.5  # ROUGE-1 plus ROUGE-2; below it the opening is about other things.


def schedule(network: BertSum, data: Path, random: Random) -> tuple[list[Example], set[str]]:
    """One shuffled pass over every signal, and the shows that it draws on."""
    train = data / "train"
    passages = [r for r in corpus.records(train / "passages.jsonl.gz") if r["show"] != HELD_OUT]
    transcripts = {
        record["id"]: record
        for name in ("changelog", "hpr", "irl")
        for record in corpus.records(train / f"{name}.jsonl.gz")
    }
    passages += [
        _with_sentences(labels, transcripts[labels["id"]])
        for labels in corpus.records(OWN_TRAIN / "passages.jsonl")
    ]
    labelled = [corpus.from_ranges(record) for record in passages]
    by_id = {record["id"]: episode for record, episode in zip(passages, labelled, strict=True)}
    _mark_edges(by_id, "edges.jsonl")
    others = [record for key, record in transcripts.items() if key not in by_id]
    random.shuffle(others)

    episodes = scatter(labelled, written_ads() * 2, random, _PRE_ROLL_SHARE)
    openings = [episode.opening(OPENING_WORDS) for episode in labelled]
    openings = [opening for opening in openings if opening["overview"].any()]
    described = list(_described(others))
    real_ads = [
        corpus.with_ads(record)
        for record in corpus.records(train / "ads_minuspod.jsonl.gz")
        if record["id"] not in by_id
    ]
    # Recorded ads are few, so they are heard again in other surroundings.
    recorded = [
        episode.part(*run) for episode in labelled for run in true_runs(episode["promo"] == 1)
    ]
    recorded = [ad for ad in recorded if len(ad.sentences) > 3]
    episodes = scatter(episodes, recorded, random, _PRE_ROLL_SHARE)
    chaptered = [
        *map(_with_chapters, corpus.records(train / "bitcoin.jsonl.gz")),
        *map(_with_scenes, corpus.records(train / "scenes_storylab.jsonl.gz")),
    ]

    mix = [
        *examples(network, episodes, random, keep_plain=0.5),
        *examples(network, swap_recurring(openings, random), random, keep_plain=0.3),
        *examples(network, corpus.written(OWN_TRAIN / "openings.txt") * 2, random),
        *examples(network, described, random, keep_plain=0.3),
        *examples(network, real_ads, random, keep_plain=0.25),
        *examples(network, chaptered, random, keep_plain=0.08),
    ]
    random.shuffle(mix)
    return mix, {e.show for e in (*labelled, *described, *real_ads, *chaptered) if e.show}


def polish(network: BertSum, data: Path, first: Sequence[Example], random: Random) -> list[Example]:
    """A short second pass: where clips may start and end, long ads, and some of the `first`."""
    records = corpus.records(data / "train" / "passages.jsonl.gz")
    by_id = {r["id"]: corpus.from_ranges(r) for r in records if r["show"] != HELD_OUT}
    _mark_edges(by_id, "dense_edges.jsonl")
    episodes = list(by_id.values())
    edges = [
        example
        for skipped in _WINDOW_SHIFTS
        for example in examples(
            network, (e.part(skipped, len(e.sentences)) for e in episodes), random, 0
        )
        if np.isfinite(example.labels[:, HEADS.index("independent")]).sum() >= _FEWEST_EDGES
    ]
    reads = []
    for read in corpus.written(OWN_TRAIN / "long_reads.txt") * _LONG_READ_PASSES:
        episode = random.choice(episodes)
        at = random.randrange(len(episode.sentences))
        # The whole episode is kept around it, so that its place and centrality are as in use.
        inserted = examples(network, [episode.spliced(at, at, read)], random)
        stop = at + len(read.sentences)
        reads += [e for e in inserted if e.rows.start < stop and at < e.rows.stop]
    mix = [*edges, *reads, *random.sample(first, len(edges) * 2 // 3)]
    return random.sample(mix, len(mix))


def for_frozen(mix: Sequence[Example], random: Random) -> list[Example]:
    """The sentence layers alone need several passes, and more ads than occur."""
    has_ad = [(example.labels[:, HEADS.index("promo")] == 1).any() for example in mix]
    chosen = [
        example
        for wanted, count in ((True, _FROZEN_AD_WINDOWS), (False, _FROZEN_OTHER_WINDOWS))
        for example in random.sample(
            [e for e, ad in zip(mix, has_ad, strict=True) if ad == wanted], count
        )
    ]
    return [e for _ in range(_FROZEN_PASSES) for e in random.sample(chosen, len(chosen))]


def _mark_edges(by_id: Mapping[str, LabelledEpisode], name: str) -> None:
    for record in corpus.records(OWN_TRAIN / name):
        for first, stop, independent, conclusive in record["passages"]:
            by_id[record["id"]]["independent"][first] = independent
            by_id[record["id"]]["conclusive"][stop - 1] = conclusive


def written_ads() -> list[LabelledEpisode]:
    """Ads and plugs, among talk in the same voice and on the same subjects that is neither."""
    names = ("sponsor_reads.txt", "spots_and_plugs.txt")
    return [passage for name in names for passage in corpus.written(OWN_TRAIN / name)]


def _with_sentences(labels: Record, transcript: Record) -> Record:
    """The project's own labels point into a transcript by turn and character offset."""
    sentences = corpus.body(transcript)

    def as_range(found: Record) -> Record:
        start, end = tuple(found["start"]), tuple(found["end"])
        inside = [i for i, s in enumerate(sentences) if start <= (s.turn, s.start) < end]
        return found | {"start": inside[0], "end": inside[-1] + 1}

    ranges = {key: [*map(as_range, value)] for key, value in labels.items() if key != "id"}
    return transcript | ranges | {"sentences": [sentence.text for sentence in sentences]}


def _described(transcripts: Iterable[Record]) -> Iterator[LabelledEpisode]:
    """Openings whose overview is the sentences that best match the creator's description."""
    found = 0
    for record in transcripts:
        if not record.get("description") or record["show"] == "Changelog News":
            continue  # A news bulletin's description lists its items; nothing in it does.
        start = corpus.body(record | {"turns": record["turns"][:25]})
        episode = LabelledEpisode.unlabelled(
            record["show"], "", [sentence.text for sentence in start]
        )
        episode = episode.opening(OPENING_WORDS)
        chosen, match = _oracle(episode.sentences, terms(record["description"]))
        if match >= _MIN_DESCRIPTION_MATCH:
            # A description is shorter than an overview, so what lies beside it stays unknown.
            rows = np.arange(len(episode.sentences))
            episode["overview"][np.abs(rows[:, None] - chosen).min(axis=1) > 3] = 0
            episode["overview"][chosen] = 1
            yield episode
            if (found := found + 1) == _DESCRIBED_EPISODES:
                return


def _oracle(sentences: Sequence[str], reference: Sequence[str]) -> tuple[list[int], float]:
    """PreSumm's labels: add sentences greedily while unigram plus bigram F1 rises."""
    words = [terms(text) for text in sentences]

    def match(rows: list[int]) -> float:
        summary = [word for row in sorted(rows) for word in words[row]]
        return rouge_n(summary, reference, 1) + rouge_n(summary, reference, 2)

    chosen: list[int] = []
    while True:
        options = ([*chosen, row] for row in range(len(words)) if row not in chosen)
        best = max(options, key=match, default=chosen)
        if match(best) <= match(chosen):
            return chosen, match(chosen)
        chosen = best


def _with_chapters(record: Record) -> LabelledEpisode:
    sentences = corpus.body(record)
    starts = {chapter["turn"] for chapter in record.get("chapters") or ()} - {0}
    episode = LabelledEpisode.unlabelled(
        record["show"], "", [sentence.text for sentence in sentences]
    )
    if not starts:
        return episode.part(0, 0)
    episode["boundary"][:] = [s.turn in starts and s.start == 0 for s in sentences]
    return episode


def _with_scenes(record: Record) -> LabelledEpisode:
    sentences = [record["text"][start:end] for start, end in record["sentences"]]
    episode = LabelledEpisode.unlabelled("", "", sentences)
    episode["promo"][:] = episode["boundary"][:] = 0
    episode["boundary"][record["boundary_sentences"][1:]] = 1
    return episode
