"""Times a whole job against faster-whisper's batched transcription alone, warm, in one process.

Usage: python benchmarks/gpu.py AUDIO [--model NAME_OR_FOLDER] [--device cpu] [--rounds N]

Both sides load the same CTranslate2 folder. `--device cpu` only checks the script.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from faster_whisper import BatchedInferencePipeline, WhisperModel
from tables import table

from coldopen.audio.decode import probe
from coldopen.edit_list import Trailer
from coldopen.options import Options
from coldopen.progress import silent
from coldopen.settings import Settings
from coldopen.storage import Files
from coldopen_models.cores import available_cores
from coldopen_models.speech import model_cache, registry
from coldopen_worker.pipeline.pipeline import Pipeline

PEER_BATCH_SIZE = 32


def whole_job(pipeline: Pipeline, audio: Path) -> tuple[float, Trailer]:
    """With nothing kept from an earlier one."""
    with tempfile.TemporaryDirectory() as work:
        began = time.perf_counter()
        made = pipeline.trailer(
            audio, Path(work, "out.mp3"), Options(), Files.in_folder(Path(work))
        )
        return time.perf_counter() - began, made


def stages(made: Trailer) -> str:
    return ", ".join(f"{stage} {seconds:.2f}" for stage, seconds in made.timings.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path)
    parser.add_argument("--model", default=registry.GPU_DEFAULT)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    audio, device = arguments.audio, arguments.device
    folder = str(model_cache.locate(arguments.model, "ctranslate2", Settings().cache_dir, silent))
    pipeline = Pipeline(Settings(model=folder, device=device))
    pipeline.warm()  # First, since it also loads cuBLAS.
    precision = "float16" if device == "cuda" else "int8"
    peer = BatchedInferencePipeline(WhisperModel(folder, device=device, compute_type=precision))

    def transcription() -> float:
        began = time.perf_counter()
        segments, _ = peer.transcribe(
            str(audio), language="en", word_timestamps=True, beam_size=1, batch_size=PEER_BATCH_SIZE
        )
        assert list(segments)
        return time.perf_counter() - began

    # The first round only warms both sides.
    _, *rounds = [
        (transcription(), *whole_job(pipeline, audio)) for _ in range(arguments.rounds + 1)
    ]
    theirs = statistics.median(one[0] for one in rounds)
    _, ours, made = sorted(rounds, key=lambda one: one[1])[len(rounds) // 2]
    table(
        f"`{arguments.model}` on {device} with {available_cores()} cores: "
        f"{(probe(audio).duration or 0) / 60:.0f} minutes, median of {len(rounds)}",
        ["", "Seconds", "Speed"],
        [
            [f"faster-whisper, greedy in batches of {PEER_BATCH_SIZE}", f"{theirs:.2f}", "1.00"],
            [f"Coldopen, whole job ({stages(made)})", f"{ours:.2f}", f"{theirs / ours:.2f}"],
        ],
    )
    print("\n" + "\n".join([*made.warnings, *(clip.text for clip in made.edit.clips)]))


if __name__ == "__main__":
    main()
