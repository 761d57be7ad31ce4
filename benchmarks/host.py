"""Times what the host does for a GPU, without one.

Usage: python benchmarks/host.py AUDIO [--only feed replay] [--released CHECKOUT_OF_0.1.0]

`feed` decodes the episode and finds its voice, on one core and on more. `replay` runs a whole job
with an engine that gives back recorded results at an H100's pace.
"""

import argparse
import os
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

from gpu import stages, whole_job
from tables import table

from coldopen.audio.decode import probe
from coldopen.progress import silent
from coldopen.settings import Settings
from coldopen_models.speech import ctranslate2_backend, model_cache
from coldopen_models.speech.backend import Batching, Hypothesis
from coldopen_models.speech.recognizer import Recognizer
from coldopen_models.speech.windows import Window, frames_of, pack
from coldopen_worker.pipeline.pipeline import Pipeline

# large-v3-turbo with word times took 3.1 s for 91 windows in one batch, and 4.2 s in twelve.
SECONDS_A_BATCH, SECONDS_A_WINDOW = 0.1, 0.033
RECORDER = "base.en"
CORES = sorted(os.sched_getaffinity(0))
RELEASED = """import pathlib, sys, time
from coldopen_models.speech.voice import VoiceDetector
from coldopen_models.speech.windows import pack
from coldopen_worker.audio.decode import SpeechAudio
detector, began = VoiceDetector(), time.perf_counter()
for _ in pack(detector.frames(SpeechAudio(pathlib.Path(sys.argv[1])))): pass
print(time.perf_counter() - began)"""


def feed_seconds(audio: Path, cores: int) -> float:
    recognizer = Recognizer(Settings(device="cuda", threads=cores))
    voice, count = recognizer.voice, recognizer.reader_count
    taken = []
    for _ in range(3):  # The first also starts the processes.
        began = time.perf_counter()
        scored = recognizer.readers.scored(audio, voice, 0, count)
        frames = (f for s, v in scored for f in frames_of(s.samples, v, s.start // 512))
        deque(pack(frames), maxlen=0)
        taken.append(time.perf_counter() - began)
    recognizer.readers.stop()
    return min(taken)


def released_seconds(audio: Path, checkout: Path) -> float:
    roots = os.pathsep.join(str(checkout / root) for root in ("core", "models", "worker"))
    command, environment = [sys.executable, "-c", RELEASED, audio], {"PYTHONPATH": roots}
    return min(
        float(subprocess.check_output(command, env=os.environ | environment)) for _ in range(2)
    )


def on_cores(count: int, measure: Callable[[], float]) -> float:
    os.sched_setaffinity(0, CORES[:count])
    try:
        return measure()
    finally:
        os.sched_setaffinity(0, CORES)


def feed(audio: Path, released: Path | None) -> None:
    rows = {}
    if released:
        rows["0.1.0, one core"] = on_cores(1, lambda: released_seconds(audio, released))
    for cores in sorted({1, 2, len(CORES)}):
        rows[f"Cores: {cores}"] = on_cores(cores, lambda n=cores: feed_seconds(audio, n))
    table(
        f"Decoding and voice detection: {(probe(audio).duration or 0) / 60:.0f} minutes",
        ["", "Seconds, best", "Speed"],
        ([name, f"{s:.2f}", f"{rows['Cores: 1'] / s:.2f}"] for name, s in rows.items()),
    )


class ReplayingEngine:
    """Makes real spectrograms, as for a GPU. It asks a CPU model each question only once."""

    def __init__(self) -> None:
        cache = Settings().cache_dir
        self._recorder = Recognizer(Settings(device="cpu"))._backend(RECORDER, silent)
        folder = model_cache.locate(RECORDER, "ctranslate2", cache, silent)
        self._spectrograms = ctranslate2_backend.CTranslate2Backend(folder, "cpu", 1, 1)
        self.vocabulary, self.multilingual = self._recorder.vocabulary, False
        self.bands = self._recorder.bands
        most = ctranslate2_backend.MOST_GPU_BATCH_WINDOWS
        self.batching = Batching(most, ctranslate2_backend.GPU_BATCHES)
        self._answers: dict[object, Any] = {}
        self._gpu = threading.Lock()
        self.busy_seconds = 0.0

    def _work(self, windows: int) -> None:
        with self._gpu:
            self.busy_seconds += (seconds := SECONDS_A_BATCH + windows * SECONDS_A_WINDOW)
            time.sleep(seconds)

    def encode(self, window: Window, *, careful: bool = False) -> Window:
        self._spectrograms.encode(window)
        return window

    def decode(
        self, windows: Sequence[Window], tokenizer: Any, context: Sequence[int], drafts: Any = ()
    ) -> list[Hypothesis]:
        questions = [(window.positions.tobytes(), *context) for window in windows]
        if new := {q: w for q, w in zip(questions, windows, strict=True) if q not in self._answers}:
            encoded = [*map(self._recorder.encode, new.values())]
            heard = self._recorder.decode(encoded, tokenizer, context)
            self._answers.update(zip(new, heard, strict=True))
        self._work(len(windows))
        return [self._answers[question] for question in questions]

    def first_token_chance(self, window: Window, *token: Any) -> float:
        if (question := window.positions.tobytes()) not in self._answers:
            self._answers[question] = self._recorder.first_token_chance(window, *token)
        self._work(1)
        return self._answers[question]


def replay(audio: Path, released: Path | None) -> None:
    engine = ReplayingEngine()
    with mock.patch.object(Recognizer, "_backend", lambda *_: engine):
        pipeline = Pipeline(Settings(model=RECORDER, device="cuda"))
        pipeline.warm()
        whole_job(pipeline, audio)  # Records.
        engine.busy_seconds = 0
        seconds, made = whole_job(pipeline, audio)
    table(
        f"A whole job with a replaying engine, on {len(CORES)} cores",
        ["Seconds", "By stage", "The engine's own"],
        [[f"{seconds:.2f}", stages(made), f"{engine.busy_seconds:.2f}"]],
    )


def main() -> None:
    parts = {"feed": feed, "replay": replay}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--released", type=Path)
    arguments = parser.parse_args()
    for part in arguments.only:
        parts[part](arguments.audio, arguments.released)


if __name__ == "__main__":
    main()
