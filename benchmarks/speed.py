"""Times Coldopen's command line against faster-whisper, as whole processes, one after another.

Usage: python benchmarks/speed.py AUDIO_FOLDER [--only PART...] [--openvino FOLDER]

The folder holds `reference/` (osce-*.mp3 with .txt, and recordings with word times) and
`episodes/` (*.opus). peer_openvino.py tells how to make OpenVINO's folder.
"""

import argparse
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import accuracy
import av
from tables import table

from coldopen.audio.decode import probe
from coldopen.progress import silent
from coldopen.settings import Settings
from coldopen_models.cores import available_cores
from coldopen_models.speech import model_cache
from coldopen_models.speech.recognizer import Recognizer
from coldopen_models.speech.registry import POOL_AFTER
from coldopen_worker.pipeline.pipeline import Pipeline

MODEL = "base.en"
PEER_BATCH_SIZES = ("1", "2", "4", "8")
FEATURES = (
    *("transcribe --format srt", "analyze --json", "chapters", "stories", "strip-promos", "arc"),
    *("trailer", "trailer --seconds 90", "trailer --style soundbite", "trailer --handoff a.zip"),
)
FRESH_FEATURES = ("trailer --style intro", "trailer --transcript own.srt")  # With nothing cached.
JOINED_MINUTES = ((3, 1), (24, 1), (24, 10))  # And how many times they are repeated.
COLDOPEN = Path(sys.executable).with_name("coldopen")
# A process's peak memory starts from its parent's, so a small parent launches each one.
LAUNCHER = """import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)
sys.exit(bool(status))"""


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    @property
    def words(self) -> list[accuracy.Timed]:
        return [(word["body"], word["endTime"]) for word in json.loads(self.output)["segments"]]

    @property
    def text(self) -> str:
        is_json = self.output.startswith("{")
        return " ".join(word for word, _ in self.words) if is_json else self.output


def cost(runs: Sequence[Run]) -> list[str]:
    return [
        f"{sum(run.seconds for run in runs):.1f}",
        f"{sum(run.cpu_seconds for run in runs):.1f}",
        f"{max(run.megabytes for run in runs):.0f}",
    ]


def seconds(runs: Sequence[Run]) -> float:
    return sum(run.seconds for run in runs)


def minutes(files: Sequence[Path]) -> float:
    return sum(probe(file).duration or 0 for file in files) / 60


def join(episodes: Sequence[Path], seconds_each: float, rounds: int, target: Path) -> Path:
    """The openings of the episodes, one after another and over again, without re-encoding."""
    with av.open(target, "w") as joined, av.open(episodes[0]) as first:
        stream, position = joined.add_stream_from_template(first.streams.audio[0]), 0
        for episode in [*episodes] * rounds:
            with av.open(episode) as source:
                for packet in source.demux(audio=0):
                    if not packet.duration or packet.pts * packet.time_base >= seconds_each:
                        break
                    packet.stream, packet.pts, packet.dts = stream, position, position
                    position += packet.duration
                    joined.mux(packet)
    return target


class Benchmark:
    COST = ("Seconds", "CPU seconds", "Peak MB")

    def __init__(self, arguments: argparse.Namespace, work: Path) -> None:
        audio, self.openvino_folder = arguments.audio.absolute(), arguments.openvino
        self.peer_batch, self.with_defaults = arguments.peer_batch, arguments.peer_defaults
        self.reference, self.work = audio / "reference", work
        self.recordings = sorted(self.reference.glob("osce-*.mp3"))
        self.full_episodes = sorted((audio / "episodes").glob("*.opus"))
        self.cores = str(available_cores())
        # Downloading and converting happen once in a model's life, so neither side is charged.
        settings = Settings(model=None, device="cpu")
        Pipeline(settings).warm()
        self.peer_model = model_cache.locate(MODEL, "ctranslate2", settings.cache_dir, silent)
        (work / "models").symlink_to(settings.cache_dir / "models")

    def run(self, *command: object) -> Run:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("COLDOPEN_")}
        environment |= {"COLDOPEN_CACHE_DIR": str(self.work), "COLDOPEN_DEVICE": "cpu"}
        launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
        began = time.perf_counter()
        done = subprocess.run(
            launch, env=environment, cwd=self.work, capture_output=True, text=True, check=False
        )
        elapsed = time.perf_counter() - began
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{done.stderr}")
        cpu_seconds, peak = map(float, done.stderr.split()[-2:])
        unit = 1 if sys.platform == "darwin" else 1024
        return Run(elapsed, cpu_seconds, peak * unit / 1e6, done.stdout)

    def coldopen(self, *arguments: object, fresh: bool = True) -> Run:
        if fresh:
            shutil.rmtree(self.work / "episodes", ignore_errors=True)
        return self.run(COLDOPEN, *arguments)

    def trailer(self, audio: Path) -> Run:
        return self.coldopen("trailer", audio)

    def transcribe(self, audio: Path, model: str = MODEL) -> Run:
        return self.coldopen("transcribe", audio, "--model", model, "--format", "json")

    def peer(self, batch: str, audio: Path) -> Run:
        script = Path(__file__).absolute().with_name("peer.py")
        return self.run(sys.executable, script, self.peer_model, self.cores, batch, audio)

    @cached_property
    def transcribers(self) -> dict[str, Callable[[Path], Run]]:
        """The first is the one to beat: the peer at the batch size that is quickest here."""
        trial = join(self.full_episodes[:1], 120, 1, self.work / "trial.opus")
        batch = self.peer_batch or min(
            PEER_BATCH_SIZES, key=lambda size: self.peer(size, trial).seconds
        )
        found = {f"faster-whisper, greedy in batches of {batch}": partial(self.peer, batch)}
        if self.with_defaults:
            found["faster-whisper, defaults"] = partial(self.peer, "defaults")
        if self.openvino_folder:
            self.openvino(trial)  # It compiles the model once in its life.
            found["OpenVINO GenAI, greedy"] = self.openvino
        return found | {f"`coldopen transcribe --model {MODEL}`": self.transcribe}

    def openvino(self, audio: Path) -> Run:
        python, model = self.openvino_folder / "bin/python", self.openvino_folder / MODEL
        script = Path(__file__).absolute().with_name("peer_openvino.py")
        return self.run(python, script, model, self.work / "compiled", self.cores, audio)

    def accuracy(self) -> None:
        runs = {name: [*map(run, self.recordings)] for name, run in self.transcribers.items()}
        self.compare("Transcription", runs)

    def headline(self) -> None:
        """The shortest full episode, from each side once."""
        audio = min(self.full_episodes, key=lambda path: minutes([path]))
        runs = {name: run(audio) for name, run in self.transcribers.items()}
        runs["`coldopen trailer`"] = self.trailer(audio)
        to_beat = next(iter(runs.values())).seconds
        table(
            f"One episode of {minutes([audio]):.0f} minutes",
            ["", *self.COST, "Speed"],
            ([name, *cost([run]), f"{to_beat / run.seconds:.2f}"] for name, run in runs.items()),
        )

    def models(self) -> None:
        runs = {}
        for name in POOL_AFTER:
            Recognizer(Settings(model=name, device="cpu")).warm()
            runs[f"`{name}`"] = [self.transcribe(audio, name) for audio in self.recordings]
        self.compare("Models", runs)

    def compare(self, title: str, runs: dict[str, list[Run]]) -> None:
        said = [path.with_suffix(".txt") for path in self.recordings]
        to_beat = seconds(next(iter(runs.values())))

        def row(name: str, own: list[Run]) -> list[str]:
            texts = [run.text for run in own]
            rates = [accuracy.word_error_rate(said, texts, fold_ok=fold) for fold in (False, True)]
            return [name, *cost(own), f"{to_beat / seconds(own):.2f}", *map("{:.1%}".format, rates)]

        table(
            f"{title}: {len(said)} recordings, {minutes(self.recordings):.0f} minutes",
            ["", *self.COST, "Speed", "Word error rate", 'With "OK" as "okay"'],
            itertools.starmap(row, runs.items()),
        )

    def timing(self) -> None:
        rows = []
        for name, run in self.transcribers.items():
            errors = [
                abs(error) * 1000
                for audio, said in accuracy.timed_references(self.reference)
                for error in accuracy.word_end_errors(said, run(audio).words)
            ]
            deciles = statistics.quantiles(errors, n=10)
            rows.append([name, str(len(errors)), f"{deciles[4]:.0f}", f"{deciles[8]:.0f}"])
        table("Word-end error", ["", "Words", "Median ms", "90th percentile ms"], rows)

    def features(self) -> None:
        """A trailer of each length, and then each feature on the shortest and the longest."""
        rows, columns = [], []
        for length, rounds in JOINED_MINUTES:
            each = length * 60 / len(self.full_episodes)
            audio = join(self.full_episodes, each, rounds, self.work / "joined.opus")
            run, total = self.trailer(audio), length * rounds
            rows.append([str(total), *cost([run]), f"{run.seconds * 60 / total:.0f}"])
            if len(rows) in (1, len(JOINED_MINUTES)):
                columns.append({"": f"{total} minutes"} | self.feature_seconds(audio))
        table("`trailer` of joined episodes", ["Minutes", *self.COST, "Seconds an hour"], rows)
        heads, *rows = ([name, *(column[name] for column in columns)] for name in columns[0])
        table("Seconds for an episode that has its trailer", heads, rows)

    def feature_seconds(self, audio: Path) -> dict[str, str]:
        runs = {f"`{c}`": self.coldopen(*c.split(), audio, fresh=False) for c in FEATURES}
        (self.work / "own.srt").write_text(runs[f"`{FEATURES[0]}`"].output)
        runs |= {f"`{c}`": self.coldopen(*c.split(), audio) for c in FRESH_FEATURES}
        return {name: f"{run.seconds:.1f}" for name, run in runs.items()}

    def help(self) -> None:
        taken = statistics.median(self.coldopen("--help").seconds for _ in range(5))
        table("Start-up", ["", "Seconds, median of 5"], [["`--help`", f"{taken:.2f}"]])


def main() -> None:
    parts = ["headline", "accuracy", "timing", "models", "features", "help"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--openvino", type=lambda name: Path(name).absolute(), metavar="FOLDER")
    parser.add_argument("--peer-batch", metavar="N", help="Default: the quickest in a trial.")
    parser.add_argument("--peer-defaults", action="store_true", help="Add its default settings.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        benchmark = Benchmark(arguments, Path(work))
        print(f"Whisper {MODEL} on {benchmark.cores} cores. Speed is relative to the first row.")
        for part in arguments.only:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
