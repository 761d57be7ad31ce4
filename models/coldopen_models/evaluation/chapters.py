"""Chapter starts and titles, measured against those of the episodes' creators."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from coldopen.analysis import Analysis
from coldopen.columns import Columns
from coldopen.formats.transcript_reader import SECONDS_PER_WORD
from coldopen.structure.chapters.starts import USUAL_SECONDS, chapter_starts, starts_by_logits
from coldopen.structure.chapters.titles import titles
from coldopen.text.english import EMPTY_WORDS
from coldopen.text.languages import ENGLISH
from coldopen.text.terms import terms
from coldopen_models.datasets import texts
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.corpus import Record
from coldopen_models.evaluation import ad_spans
from coldopen_models.evaluation.agreement import matched
from coldopen_models.evaluation.statistics import interval, markdown, ratio

TOLERANCE_SECONDS = 30
_EPISODES = 70


def creator_chapters(record: Record) -> list[tuple[float, str]]:
    """Starts and titles, on the steady timeline of `texts.from_turns`."""
    teaser = record.get("cold_open_turns") or ()
    lengths = (
        0 if index in teaser else len(texts.from_turns({"id": "", "turns": [turn]}).words)
        for index, turn in enumerate(record["turns"])
    )
    times = [words * SECONDS_PER_WORD for words in accumulate(lengths, initial=0)]
    return sorted({times[c["turn"]]: c["title"] for c in record["chapters"]}.items())


def matches(found: Sequence[float], real: Sequence[float]) -> tuple[int, int, int]:
    """Starts paired one to one, found, and real. The opening earns nothing."""
    found, real = (sorted(t for t in times if t > TOLERANCE_SECONDS) for times in (found, real))
    return matched(found, real, TOLERANCE_SECONDS), len(found), len(real)


def _methods(analysis: Analysis) -> dict[str, list[float]]:
    sentences = analysis.sentences
    alone = starts_by_logits(sentences, Columns(sentences).logits("boundary"))
    parts = max(1, round(analysis.duration / USUAL_SECONDS))
    return {
        "Coldopen": [sentences[index].start for index in chapter_starts(sentences, ENGLISH)],
        "Coldopen without English cues": [
            sentences[index].start for index in chapter_starts(sentences, "xx")
        ],
        "The `boundary` score alone": [sentences[index].start for index in alone],
        "An even split": [analysis.duration * part / parts for part in range(parts)],
    }


def _shares_a_word(one: str, other: str) -> bool:
    ours, theirs = ({w[:5] for w in terms(t) if w not in EMPTY_WORDS} for t in (one, other))
    return not ours.isdisjoint(theirs)


def _title_hits(analysis: Analysis, real: list[tuple[float, str]]) -> tuple[int, int, int]:
    """On the creator's own chapters: hits, hits by the title half an episode away, and chapters."""
    times = [sentence.start for sentence in analysis.sentences]
    edges = [*np.searchsorted(times, [time - SECONDS_PER_WORD / 2 for time, _ in real]), len(times)]
    parts = [
        (analysis.sentences[a:b], t) for a, b, (_, t) in zip(edges, edges[1:], real, strict=False)
    ]
    theirs = [title for sentences, title in parts if sentences]
    ours = titles([sentences for sentences, _ in parts if sentences], analysis.language)
    far = ours[len(ours) // 2 :] + ours[: len(ours) // 2]
    return sum(map(_shares_a_word, ours, theirs)), sum(map(_shares_a_word, far, theirs)), len(ours)


def chapters(bench: Bench) -> str:
    records = bench.sample(bench.unseen("check/datatalks"), _EPISODES)
    counts: dict[str, list[tuple[int, int, int]]] = {}
    named = []
    for record in bench.each(records):
        analysis, real = bench.analysis(texts.from_turns(record)), creator_chapters(record)
        for method, found in _methods(analysis).items():
            counts.setdefault(method, []).append(matches(found, [time for time, _ in real]))
        named.append(_title_hits(analysis, real))

    def share(terms: Sequence[tuple[int, int]]) -> str:
        return interval(terms, ratio, ".2f")

    starts = markdown(
        f"Chapter starts within {TOLERANCE_SECONDS} s, on {len(records)} DataTalks.Club episodes.",
        ["Method", "F1", "Precision", "Recall"],
        (
            [
                method,
                share([(2 * paired, found + real) for paired, found, real in rows]),
                share([(paired, found) for paired, found, _ in rows]),
                share([(paired, real) for paired, _, real in rows]),
            ]
            for method, rows in counts.items()
        ),
    )
    words = markdown(
        "Titles for the creator's own chapters of those episodes.",
        ["Title", "Shares a content word with the creator's"],
        [
            ["Coldopen's", share([(hits, total) for hits, _, total in named])],
            ["Coldopen's for a chapter far away", share([(far, total) for _, far, total in named])],
        ],
    )
    return f"{starts}\n\n{words}\n\n{ad_spans.table(bench)}"
