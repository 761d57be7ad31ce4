"""Word errors in clips before and after their second hearing, and in the transcripts as a whole.

Usage: python benchmarks/captions.py REFERENCE_FOLDER

The clips are the sentences of eight words or more in each recording that has a .txt. Odd and even
ones are heard apart, so that each lacks its context, as in a trailer.
"""

import sys
import tempfile
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import accuracy
import jiwer
from tables import table

from coldopen.edit_list import Clip
from coldopen.progress import silent
from coldopen.settings import Settings
from coldopen.spans import Span
from coldopen.storage import Files
from coldopen.text.punctuation import STOPS
from coldopen.transcript import Word, text_of
from coldopen_models.speech.recognizer import Recognizer
from coldopen_worker.pipeline.captions import hear_again, reworded
from coldopen_worker.pipeline.transcription import transcribe

LEAST_WORDS = 8


def errors(said: str, sentences: Sequence[Sequence[Word]], chosen: Sequence[int]) -> int:
    """Within the chosen sentences, when the whole transcript is aligned with what was said."""
    texts = [accuracy.normalised(text_of(words), fold_ok=True).split() for words in sentences]
    owners = [number for number, text in enumerate(texts) for _ in text]
    inside = [owner in chosen for owner in owners] + [False]
    heard = " ".join(word for text in texts for word in text)
    count = 0
    for step in jiwer.process_words(said, heard).alignments[0]:
        at = step.hyp_start_idx
        if step.type == "delete" and inside[at] and owners[at - 1] == owners[at]:
            count += step.ref_end_idx - step.ref_start_idx
        elif step.type != "equal":
            count += sum(inside[at : step.hyp_end_idx])
    return count


def measure(audio: Path, recognizer: Recognizer, files: Files) -> list[int]:
    said = accuracy.normalised(accuracy.said_in(audio.with_suffix(".txt")), fold_ok=True)
    words = transcribe(audio, recognizer, files, silent).words
    ends = [at for at, word in enumerate(words, 1) if word.text[-1] in STOPS]
    first = [words[start:stop] for start, stop in pairwise(sorted({0, *ends, len(words)}))]
    chosen = [at for at, sentence in enumerate(first) if len(sentence) >= LEAST_WORDS]
    second = list(first)
    for half in (chosen[::2], chosen[1::2]):
        clips = [Clip(first[at], Span(0, 0)) for at in half]
        heard = hear_again(audio, clips, recognizer, "en", (), files, silent)()
        for at, again in zip(half, heard, strict=True):
            second[at] = reworded(first[at], again)
    whole = jiwer.process_words(said, accuracy.normalised(text_of(words), fold_ok=True))
    return [
        len(said.split()),
        whole.substitutions + whole.deletions + whole.insertions,
        sum(len(first[at]) for at in chosen),
        errors(said, first, chosen),
        errors(said, second, chosen),
    ]


def main(folder: str) -> None:
    recognizer = Recognizer(Settings(device="cpu"))
    recordings = [p for p in sorted(Path(folder).glob("*.mp3")) if p.with_suffix(".txt").exists()]
    with tempfile.TemporaryDirectory() as work:
        table(
            "Captions",
            ["", "Words", "Errors", "Words in clips", "Their errors", "After the second hearing"],
            (
                [
                    path.stem,
                    *map(str, measure(path, recognizer, Files.in_folder(Path(work, path.stem)))),
                ]
                for path in recordings
            ),
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
