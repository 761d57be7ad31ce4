"""A tuned network made ready to run, once, in the cache."""

import shutil
import zlib
from pathlib import Path

import numpy as np

from coldopen.cache import key
from coldopen.progress import Progress
from coldopen_models.bertsum.weights import Weights, read_config
from coldopen_models.hub import REVISIONS, fill

LAYOUT = 2  # Raise it when prepared files change, so that older ones are not loaded.
GRAPH_FILE = "network.onnx"
EMBEDDINGS_FILE = "embeddings.npy"
TOKENIZER_FILE = "tokenizer.json"


def identity(folder: Path) -> str:
    """Changes with the folder's contents, and with its encoder's revision."""
    sums = [zlib.crc32(file.read_bytes()) for file in sorted(folder.glob("*")) if file.is_file()]
    return key(sums, _encoder_identity(read_config(folder).encoder))


def _encoder_identity(name: str) -> str:
    changed = [file.stat().st_mtime_ns for file in sorted(Path(name).glob("*"))]
    return key(name, REVISIONS.get(name), changed, LAYOUT)


def prepare(folder: Path, cache_dir: Path, progress: Progress) -> tuple[Path, Path]:
    """The folders of the graph, and of the vocabulary that all networks on its encoder share."""
    name = read_config(folder).encoder
    graph = cache_dir / "models" / f"bertsum-{identity(folder)}"
    vocabulary = cache_dir / "models" / f"{Path(name).name}-{_encoder_identity(name)}"
    if graph.is_dir() and vocabulary.is_dir():
        return graph, vocabulary

    from coldopen_models.bertsum.graph import BertSumGraph
    from coldopen_models.bertsum.pretrained import Encoder, download

    def write_vocabulary(draft: Path) -> None:
        shutil.copyfile(source / TOKENIZER_FILE, draft / TOKENIZER_FILE)
        table = Encoder(source)["embeddings.word_embeddings.weight"]
        np.save(draft / EMBEDDINGS_FILE, table.astype(np.float16))

    weights, source = Weights.load(folder), download(name, progress)
    fill(vocabulary, write_vocabulary)
    fill(graph, lambda draft: BertSumGraph(Encoder(source), weights).write(draft / GRAPH_FILE))
    progress("download", 1.0)
    return graph, vocabulary
