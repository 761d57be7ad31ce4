"""A Whisper model as Hugging Face's transformers saves it."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (It teaches NumPy bfloat16.)
import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from coldopen_models.speech.windows import Floats

HEAD_SIZE = 64  # In every size of Whisper.
WEIGHTS_FILE = "model.safetensors"
# These travel on with the prepared model. Only the first is always saved with one.
DESCRIPTION_FILES = ("config.json", "generation_config.json", "tokenizer.json")
ENGLISH_ONLY_TOKENS = 51_864


def read_config(folder: Path) -> dict[str, Any]:
    """The model's shape and its decoding rules, as one mapping."""
    config: dict[str, Any] = {}
    for file in filter(Path.is_file, (folder / name for name in DESCRIPTION_FILES[:2])):
        config |= {k: v for k, v in json.loads(file.read_bytes()).items() if v is not None}
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    # Whisper's own choice for a model whose aligning heads nobody has picked out.
    later_half = [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]
    picked = config.get("alignment_heads")
    # A distilled model may still list the heads of its teacher.
    fitting = picked and all(layer < layers for layer, _ in picked)
    return (
        {"suppress_tokens": [], "begin_suppress_tokens": []}
        | config
        | {"alignment_heads": picked if fitting else later_half}
        | {"is_multilingual": config["vocab_size"] > ENGLISH_ONLY_TOKENS}
    )


def language_tokens(vocabulary: Tokenizer) -> dict[str, int]:
    """By their codes. They lie between the start token and the first task."""
    start, stop = (
        vocabulary.token_to_id(f"<|{n}|>") or 0 for n in ("startoftranscript", "translate")
    )
    return {str(vocabulary.id_to_token(token))[2:-2]: token for token in range(start + 1, stop)}


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.config = read_config(folder)
        self._files: dict[str, Path] = {}
        for file in folder.glob("model*.safetensors"):  # A large model may be saved in shards.
            with safe_open(file, "numpy") as tensors:
                self._files |= dict.fromkeys(tensors.keys(), file)

    def tensor(self, name: str, kind: type = np.float32) -> Floats:
        # Opened each time, since all that was read stays in memory while the file is open.
        with safe_open(self._files[f"model.{name}"], "numpy") as tensors:
            return np.asarray(tensors.get_tensor(f"model.{name}"), kind)

    def affine(self, *names: str, kind: type = np.float32) -> tuple[Floats, Floats]:
        """The weight (outputs first) and bias of one layer, or of several side by side."""
        weights = [self.tensor(f"{name}.weight", kind) for name in names]
        biases = [
            np.zeros(len(weight), kind)
            if name.endswith(("k_proj", "embed_tokens"))
            else self.tensor(f"{name}.bias", kind)
            for name, weight in zip(names, weights, strict=True)
        ]
        return np.concatenate(weights), np.concatenate(biases)
