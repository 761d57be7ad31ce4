"""Decodes an episode and scores its voice, in this thread or shared among several processes.

Threads would not do: a packet decodes in microseconds, and between two the interpreter is needed.
Run as a module, this is one of those processes. It ends when its input does.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import IO, Any

from coldopen.audio.stretches import LEAD_SAMPLES, Stretch, read_stretches
from coldopen.errors import ColdopenError
from coldopen_models.speech.vad import VoiceDetector
from coldopen_models.speech.windows import Floats

PIPE_BYTES = 1 << 20  # Each read waits for the interpreter, so there should be few.

Scored = tuple[Stretch, Floats]


def _scored(path: Path, detector: VoiceDetector, first: int, every: int) -> Iterator[Scored]:
    for stretch in read_stretches(path, first, every):
        yield stretch, detector.scores(stretch.with_lead, LEAD_SAMPLES)


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


class _Process:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Its parent decides what a signal to the group means.
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):  # The user's pipes may have had their share.
                fcntl.fcntl(self._output, fcntl.F_SETPIPE_SZ, PIPE_BYTES)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, *request: object) -> None:
        _send(self._input, request)

    def answer(self) -> Scored | None:
        """Its next stretch. It works one ahead, until that fills the pipe."""
        answer: Scored | ColdopenError | None = pickle.load(self._output)
        if isinstance(answer, ColdopenError):
            raise answer
        return answer

    def stop(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()


class Readers:
    """Processes that stay ready from one episode to the next."""

    def __init__(self) -> None:
        self._processes: list[_Process] = []

    def start(self, count: int) -> None:
        if not all(process.alive for process in self._processes):
            self.stop()
        if count > 1:
            self._processes += [_Process() for _ in range(count - len(self._processes))]

    def stop(self) -> None:
        while self._processes:
            self._processes.pop().stop()

    def scored(
        self, path: Path, detector: VoiceDetector, first: int, count: int
    ) -> Generator[Scored, None, None]:
        """The stretches from number `first` on, each with a score for every frame."""
        if count < 2:
            yield from _scored(path, detector, first, 1)
            return
        self.start(count)
        processes = self._processes[:count]
        try:
            for offset, process in enumerate(processes):
                process.ask(path.absolute(), detector.graphs, first + offset, count)
            for process in cycle(processes):
                if (scored := process.answer()) is None:
                    break
                yield scored
            for other in processes:
                if other is not process:
                    other.answer()  # Each says that it has no more.
        except BaseException as error:
            self.stop()  # They are partway through, and new ones are soon started.
            if isinstance(error, EOFError | BrokenPipeError | pickle.UnpicklingError):
                raise ColdopenError("A process that was decoding the audio died.") from error
            raise


def _serve(requests: IO[bytes], answers: IO[bytes]) -> None:
    detector: Any = None
    while True:
        path, graphs, first, every = pickle.load(requests)
        detector = detector or VoiceDetector(graphs)
        try:
            for scored in _scored(path, detector, first, every):
                _send(answers, scored)
            _send(answers, None)
        except ColdopenError as error:
            _send(answers, error)


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        _serve(sys.stdin.buffer, sys.stdout.buffer)
    os._exit(0)  # Without a last flush into a pipe that nobody reads.
