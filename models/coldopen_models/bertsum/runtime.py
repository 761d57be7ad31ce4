"""Runs a tuned network with ONNX Runtime."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import numpy as np
from tokenizers import Tokenizer

from coldopen.progress import Progress, silent
from coldopen_models.bertsum import model_cache
from coldopen_models.bertsum.inputs import Floats, TokenWindow, read_tokenizer
from coldopen_models.bertsum.weights import Config, read_config


class Network(Protocol):
    """The int8 graph below, or the float network that is trained."""

    config: Config
    tokenizer: Tokenizer

    def logits(self, windows: Sequence[TokenWindow]) -> Iterator[Floats]:
        """For each window, a row a sentence and a column a head."""


class OnnxNetwork:
    def __init__(
        self, folder: Path, cache_dir: Path, threads: int, progress: Progress = silent
    ) -> None:
        from coldopen_models.onnx_session import open_session

        graph, vocabulary = model_cache.prepare(folder, cache_dir, progress)
        self.config = read_config(folder)
        self.tokenizer = read_tokenizer(vocabulary / model_cache.TOKENIZER_FILE)
        self._embeddings = np.load(vocabulary / model_cache.EMBEDDINGS_FILE, mmap_mode="r")
        self._threads = threads
        # A window a core beats all cores on one window: the matrices are small.
        self._session = open_session(graph / model_cache.GRAPH_FILE)

    def logits(self, windows: Sequence[TokenWindow]) -> Iterator[Floats]:
        pool = ThreadPoolExecutor(self._threads)
        try:
            yield from pool.map(self._run, windows)
        finally:
            pool.shutdown(cancel_futures=True)

    def _run(self, window: TokenWindow) -> Floats:
        feed = {
            "embeddings": self._embeddings[window.ids][None].astype(np.float32),
            "segments": window.segments,
            "pooling": window.pooling,
            "places": window.places,
        }
        logits: Floats = self._session.run(None, feed)[0][0]
        return logits
