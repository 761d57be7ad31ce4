"""Whole trailers, measured against creators' teasers and descriptions, and against ads."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from random import Random

import numpy as np

from coldopen.columns import Indices
from coldopen.formats.transcript_reader import SECONDS_PER_WORD
from coldopen.selection.config import OPENING_SECONDS
from coldopen.styles import Style
from coldopen.text.terms import terms
from coldopen_models.datasets import texts
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.texts import Text
from coldopen_models.evaluation.baselines import BASELINES
from coldopen_models.evaluation.statistics import interval, markdown, ratio
from coldopen_models.rouge import rouge_n

DESCRIBED_SHOWS = ("check/awsbites", "check/virtualcoffee", "check/hopeinsource")
CHECK_SHOWS = (*DESCRIBED_SHOWS, "check/datatalks")
_AD_EPISODES = 300
_SHORTEST_AD_WORDS = 20


def _measured(
    bench: Bench,
    episodes: list[Text],
    styles: Iterable[Style],
    measure: Callable[[Text, Indices], float],
) -> dict[str, list[float]]:
    results = defaultdict(list)
    for text in bench.each(episodes):
        analysis = bench.analysis(text)
        picks = {name: pick(analysis) for name, pick in BASELINES.items()}
        for style in styles:
            picks |= bench.picks(analysis, style, text.title)
        for name, words in picks.items():
            results[name].append(measure(text, words))
    return results


def _table(
    bench: Bench, caption: str, measure: str, form: str, results: dict[str, list[float]], base: str
) -> str:
    if bench.fallbacks:
        caption += f" The local model made {bench.fallbacks} of the language model's picks."
    rows = (
        [name, interval(row, form=form), interval(np.c_[row, results[base]], ratio, ".2f")]
        for name, row in results.items()
    )
    return markdown(caption, ["Method", measure, f"Ratio to: {base}"], rows)


def teasers(bench: Bench) -> str:
    episodes = bench.sample(texts.with_cold_opens(bench.unseen("train/devtoolsfm")))
    results = _measured(
        bench, episodes, [Style.HIGHLIGHTS], lambda text, words: float(text.marked[words].mean())
    )
    caption = f"Against the cold opens of {len(episodes)} devtools.fm episodes."
    return _table(bench, caption, "Teaser share", ".1%", results, "TextRank")


def descriptions(bench: Bench) -> str:
    records = bench.sample([r for r in bench.unseen(*DESCRIBED_SHOWS) if r.get("description")])
    written = {record["id"]: terms(record["description"]) for record in records}

    def rouge_1(text: Text, words: Indices) -> float:
        return rouge_n(terms(" ".join(text.words[at] for at in words)), written[text.id], 1)

    opening = round(OPENING_SECONDS / SECONDS_PER_WORD)
    episodes = [texts.from_turns(record).part(0, opening) for record in records]
    results = _measured(bench, episodes, [Style.INTRO], rouge_1)
    caption = f"Openings of {len(episodes)} episodes, against their creators' descriptions."
    return _table(bench, caption, "ROUGE-1", ".3f", results, "First minute")


def with_ad_reads(bench: Bench) -> list[Text]:
    """Episodes with one recorded ad before them and another at a sentence end halfway."""
    reads = [
        texts.from_spans(record, [span]).marked_part()
        for record in bench.unseen("check/ads_addetection")
        for span in record["spans"]
    ]
    reads = [read for read in reads if len(read.words) >= _SHORTEST_AD_WORDS]
    random, episodes = Random(0), []
    for record in bench.sample(bench.unseen(*CHECK_SHOWS), _AD_EPISODES):
        text = texts.from_turns(record)
        later = range(len(text.words) // 2, len(text.words))
        middle = next((at for at in later if text.words[at - 1].endswith(".")), later.start)
        first, second = random.sample(reads, 2)
        episodes.append(text.with_inserted(middle, second).with_inserted(0, first))
    return episodes


def ads(bench: Bench) -> str:
    episodes = with_ad_reads(bench)
    results = _measured(bench, episodes, Style, lambda text, words: bool(text.marked[words].any()))
    rows = ([name, f"{sum(row):g}", interval(row, form=".1%")] for name, row in results.items())
    caption = f"{len(episodes)} episodes with a recorded ad at the start and another halfway."
    return markdown(caption, ["Method", "Trailers with a word of an ad", "Share"], rows)
