"""The `coldopen` command, with levers on its engine for tests of faults.

The real pipeline always runs. Around it, a file `hold-STAGE` in $LEVERS pauses that stage, the
title "crash" or "hang" does just that, and each window that is transcribed is noted in `heard`.
While the file `only-host` holds an address, a request to any other is noted in `strayed`, unsent.
Most engines are killed before they need every model, so they load them early only with `warm`.
"""

import ctypes
import multiprocessing
import os
import resource
import sys
import time
from importlib.machinery import PathFinder
from pathlib import Path
from unittest import mock


def fit_levers(levers):
    from coldopen_models.speech.decoding import Decoder
    from coldopen_models.speech.recognizer import Recognizer
    from coldopen_worker.pipeline.pipeline import Pipeline

    trailer, hear = Pipeline.trailer, Decoder.hear
    # So that a short clip has several checkpoints.
    mock.patch.object(Recognizer, "batch_size", lambda *_: 1).start()
    if not (levers / "warm").exists():
        mock.patch.object(Pipeline, "warm").start()

    stages = []

    def levered(self, source, output, options, files, progress, *rest, **named):
        if options.title == "crash":
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            ctypes.string_at(0)
        if options.title == "hang":
            ctypes.PyDLL(None).sleep(600)  # In C, and holding the interpreter's lock.

        def pausing(stage, fraction):
            stages.append(stage)
            progress(stage, fraction)
            while (levers / f"hold-{stage}").exists() and (stage != "transcribe" or fraction):
                (levers / "held").touch()
                time.sleep(0.05)

        return trailer(self, source, output, options, files, pausing, *rest, **named)

    def noting(self, windows, *arguments, **options):
        if stages[-1:] == ["transcribe"]:  # Rendering may listen to the chosen clips again.
            with (levers / "heard").open("a") as file:
                file.writelines(f"{window.positions[0]}\n" for window in windows)
        return hear(self, windows, *arguments, **options)

    Pipeline.trailer, Decoder.hear = levered, noting


def fit_fence(levers):
    from coldopen.service.safe_http import GuardedSession

    get_adapter, lever = GuardedSession.get_adapter, levers / "only-host"

    def fenced(self, url):
        if lever.exists() and not url.startswith(f"{lever.read_text()}/"):
            with (levers / "strayed").open("a") as file:
                print(url, file=file)
            raise ValueError(url)
        return get_adapter(self, url)

    GuardedSession.get_adapter = fenced


class WithoutTorch(PathFinder):
    """As a service is installed. spaCy and CTranslate2 import these if they can, for seconds."""

    @classmethod
    def find_spec(cls, name, *rest):
        return None if name in ("torch", "transformers") else super().find_spec(name, *rest)


sys.meta_path[sys.meta_path.index(PathFinder)] = WithoutTorch

if multiprocessing.current_process().name == "engine":  # Every child imports this file.
    fit_levers(Path(os.environ["LEVERS"]))
elif __name__ == "__main__":
    from coldopen_app.cli import main

    fit_fence(Path(os.environ["LEVERS"]))
    main()
