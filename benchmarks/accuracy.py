"""Word error rate and word-end error against the recordings in a reference folder."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import jiwer
from whisper_normalizer.english import EnglishTextNormalizer

Timed = tuple[str, float]  # A word and when it ends.


_normalise = EnglishTextNormalizer()


def normalised(text: str, *, fold_ok: bool) -> str:
    """By Whisper's English normaliser, which counts "okay" for "OK" as an error unless folded."""
    return re.sub(r"\bok\b", "okay", _normalise(text)) if fold_ok else str(_normalise(text))


def said_in(reference: Path) -> str:
    return re.sub(r"(?m)^\s*[DP]:", "", reference.read_text(errors="replace"))


def word_error_rate(references: Sequence[Path], heard: Sequence[str], *, fold_ok: bool) -> float:
    said = [normalised(said_in(path), fold_ok=fold_ok) for path in references]
    return float(jiwer.wer(said, [normalised(text, fold_ok=fold_ok) for text in heard]))


def timed_references(folder: Path) -> Iterator[tuple[Path, list[Timed]]]:
    for path in sorted(folder.glob("*.textgrid")):
        # Praat's long and short forms differ only in their labels.
        tiers = [t for t in path.read_text().split('"IntervalTier"') if re.match(r'\s+.*words"', t)]
        found = re.findall(r'([\d.]+)\s+(?:text = )?"(.+)"', "".join(tiers))
        yield path.with_suffix(".wav"), [(word, float(end)) for end, word in found]
    for path in sorted(folder.glob("*.words.json")):
        words = [word for word in json.loads(path.read_text())["words"] if word["word"] != "{p}"]
        audio = path.with_name(path.name.replace(".words.json", ".mp3"))
        yield audio, [(word["word"], word["end"]) for word in words]


def word_end_errors(said: Sequence[Timed], heard: Sequence[Timed]) -> list[float]:
    """Seconds late (or early, if negative) for each word that was heard correctly."""
    said = sorted(said, key=lambda word: word[1])
    texts = [
        " ".join(re.sub(r"\W", "", text.lower()) or "_" for text, _ in words)
        for words in (said, heard)
    ]
    return [
        heard[match.hyp_start_idx + step][1] - said[match.ref_start_idx + step][1]
        for match in jiwer.process_words(*texts).alignments[0]
        if match.type == "equal"
        for step in range(match.ref_end_idx - match.ref_start_idx)
    ]
