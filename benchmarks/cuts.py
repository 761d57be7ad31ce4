"""Checks random cuts in real speech against wav2vec2, for docs/audio.md. Needs the `train` extra.

Usage: python benchmarks/cuts.py EPISODE... [--passages 40] [--seed 0]

Whisper's words in random passages are force-aligned by wav2vec2, which Coldopen does not use.
Each cut is one edge of a clip, and is made both as in English and as in other languages.
The alignments are kept in the cache, so a second run is quick.
"""

import argparse
import random
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from timing import row

from coldopen.analysis import Analysis, Sentence
from coldopen.audio.decode import read_speech
from coldopen.audio.excerpts import find_cuts
from coldopen.audio.reader import Charted
from coldopen.audio.seek_index import survey
from coldopen.cache import cached, key
from coldopen.edit_list import clip_of_words, first_words
from coldopen.spans import Span
from coldopen.storage import Files
from coldopen.transcript import Word
from coldopen_app.cli import inputs
from coldopen_models.sentences import split

ALIGNER = "facebook/wav2vec2-base-960h"
FRAME_SECONDS = 0.02
PASSAGE_WORDS = 50
MARGIN_WORDS = 4  # No cut is judged this near to a passage's end, where the aligner lacks context.
INNER_STEP = 5  # Boundaries inside sentences are many, so only some are cut. It must be odd.
HEARD = 0.5  # Below this chance of its letters, a word may have been forced onto another's sound.
SLACK_SECONDS = 0.06  # The aligner marks a letter with one frame, somewhere within its sound.
WAYS = {"Aligned": "en", "By merit": "und"}  # The language that makes Coldopen cut so.


@dataclass(frozen=True)
class Aligned:
    words: list[Word]


@dataclass(frozen=True)
class Verdict:
    between_sentences: bool
    heard: bool
    right: bool  # The middle of each word is on its own side of the cut.
    clean: bool


@cache
def aligner() -> tuple[Any, dict[str, int]]:
    from transformers import AutoTokenizer, Wav2Vec2ForCTC

    return Wav2Vec2ForCTC.from_pretrained(ALIGNER), AutoTokenizer.from_pretrained(ALIGNER).vocab


def letters(word: Word) -> str:
    return re.sub("[^A-Z']", "", word.text.upper())


def best_path(scores: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """CTC's Viterbi path: a state for each frame, of which the odd ones are the tokens."""
    states = np.zeros(2 * len(tokens) + 1, int)
    states[1::2] = tokens
    barred = np.where((states == 0) | (states == np.roll(states, 2)), -np.inf, 0)
    best, steps = np.r_[0.0, np.full(len(states) - 1, -np.inf)], []
    for frame in scores:
        shifted = np.r_[-np.inf, -np.inf, best]
        ways = np.stack([best, shifted[1:-1], shifted[:-2] + barred])
        steps.append(ways.argmax(axis=0))
        best = ways.max(axis=0) + frame[states]
    path = [len(states) - 2 + int(best[-2:].argmax())]
    for step in steps[:0:-1]:
        path.append(path[-1] - step[path[-1]])
    return np.array(path[::-1])


def align(audio: np.ndarray, offset: float, words: Sequence[Word]) -> Aligned:
    """From each word's first letter to its last."""
    import torch

    model, vocabulary = aligner()
    with torch.inference_mode():
        logits = model(torch.from_numpy((audio - audio.mean()) / audio.std())[None]).logits[0]
    scores, spelled = logits.log_softmax(-1).numpy(), [letters(word) for word in words]
    tokens = np.array([vocabulary[letter] for letter in "|".join(spelled)])
    path = best_path(scores, tokens)
    places, first = [], 0
    for word in spelled:
        frames = np.flatnonzero(
            (path > 2 * first) & (path < 2 * (first + len(word))) & (path % 2 == 1)
        )
        start, end = (offset + FRAME_SECONDS * (frames[[0, -1]] + [0, 1])).tolist()
        chance = float(np.exp(scores[frames, tokens[path[frames] // 2]]).mean())
        places.append(Word(word, start, end, chance))
        first += len(word) + 1
    return Aligned(places)


def aligned_passages(
    path: Path, analysis: Analysis, files: Files, count: int, seed: int
) -> Iterator[dict[int, Word]]:
    """Words' true places by their numbers. The aligner spells no digits, so none are drawn."""
    words = [word for sentence in analysis.sentences for word in sentence.words]
    starts = [
        first
        for first in range(0, len(words) - PASSAGE_WORDS, PASSAGE_WORDS)
        if all(letters(w) and not re.search(r"\d", w.text) for w in words[first:][:PASSAGE_WORDS])
    ]
    random.Random(seed).shuffle(starts)
    chosen = [words[first : first + PASSAGE_WORDS] for first in starts[:count]]
    spans = [Span(max(0, said[0].start - 0.1), said[-1].end + 0.1) for said in chosen]
    for first, said, span, audio in zip(
        starts, chosen, spans, read_speech(path, spans), strict=False
    ):
        make = partial(align, audio, span.start, said)
        found = cached(files, f"aligned-{key(ALIGNER, said)}.json", Aligned, make)
        yield dict(enumerate(found.words, first))


def judged(
    path: Path, analysis: Analysis, passages: Iterable[dict[int, Word]]
) -> Iterator[Verdict]:
    """Each boundary is cut once, as the start of a clip or as the end of one, in turn."""
    sentence_starts, index = set(first_words(analysis)), survey(path, lambda: None)
    audio = Charted(partial(path.open, "rb"), index.format, index.landmarks)
    for truth in passages:
        numbers = sorted(truth)[MARGIN_WORDS:-MARGIN_WORDS]
        numbers = [n for n in numbers if n in sentence_starts or n % INNER_STEP == 0]
        ranges = [(n, n + MARGIN_WORDS) if n % 2 else (n - MARGIN_WORDS, n) for n in numbers]
        clips = find_cuts(audio, [clip_of_words(analysis, words) for words in ranges])
        for number, clip in zip(numbers, clips, strict=True):
            cut = clip.cut.start if number % 2 else clip.cut.end
            before, after = truth[number - 1], truth[number]
            yield Verdict(
                between_sentences=number in sentence_starts,
                heard=min(before.confidence, after.confidence) >= HEARD,
                right=before.start + before.end < 2 * cut < after.start + after.end,
                clean=before.end - SLACK_SECONDS < cut < after.start + SLACK_SECONDS,
            )


def report(verdicts: Sequence[Verdict]) -> None:
    row("Cuts", "Number", "No word gained or lost", "Nor 60 ms of one")
    for name, kind in (("Between sentences", True), ("Inside a sentence", False)):
        every = [verdict for verdict in verdicts if verdict.between_sentences == kind]
        sure = [verdict for verdict in every if verdict.heard]
        for label, some in ((name, every), ("of which wav2vec2 hears both words", sure)):
            shares = np.mean([(verdict.right, verdict.clean) for verdict in some], axis=0)
            row(label, str(len(some)), *(f"{share:.1%}" for share in shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("episodes", nargs="+", type=Path)
    parser.add_argument("--passages", type=int, default=40, help="of each episode")
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    settings, pipeline = inputs.start(None)
    verdicts: dict[str, list[Verdict]] = {way: [] for way in WAYS}
    seconds = dict.fromkeys(WAYS, 0.0)
    for path in asked.episodes:
        files = inputs.audio_cache(path, settings)
        heard = pipeline.transcribe(path, "en", files)
        analysis = Analysis(
            tuple(map(Sentence, split(heard.words, "en"))), "en", heard.duration, ""
        )
        passages = [*aligned_passages(path, analysis, files, asked.passages, asked.seed)]
        for way, language in WAYS.items():
            seconds[way] -= time.process_time()
            verdicts[way] += judged(path, replace(analysis, language=language), passages)
            seconds[way] += time.process_time()
    for way, found in verdicts.items():
        print(f"{way}: {500 * seconds[way] / len(found):.0f} ms of CPU a cut, with its decoding")
        report(found)


if __name__ == "__main__":
    main()
