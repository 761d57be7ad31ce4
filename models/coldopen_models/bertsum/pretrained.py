"""Pretrained BERT and RoBERTa encoders, from Hugging Face or a folder."""

import json
from pathlib import Path
from typing import Any

from safetensors import safe_open

from coldopen.errors import ModelUnavailableError
from coldopen.progress import Progress, silent
from coldopen_models.bertsum.inputs import Floats
from coldopen_models.hub import fetch

ENGLISH_ENCODER = "FacebookAI/roberta-base"
MULTILINGUAL_ENCODER = "FacebookAI/xlm-roberta-base"


def download(name: str, progress: Progress = silent) -> Path:
    if Path(name).is_dir():
        return Path(name)
    try:
        fetch(name, "config.json", silent)
        fetch(name, "tokenizer.json", silent)
        return fetch(name, "model.safetensors", progress).parent
    except Exception as error:  # The hub and its HTTP client share no base.
        raise ModelUnavailableError(
            f"The text model '{name}' could not be fetched: connect to huggingface.co once, or "
            "copy the `models` folder in COLDOPEN_CACHE_DIR from a machine that has it."
        ) from error


class Encoder:
    """An encoder's settings, and its tensors one at a time."""

    def __init__(self, folder: Path) -> None:
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        self._file: Any = safe_open(folder / "model.safetensors", "numpy")
        # Publishers prefix the model's type, and early BERTs named a norm's tensors otherwise.
        self._names = {
            stored.removeprefix("roberta.")
            .removeprefix("bert.")
            .replace(".gamma", ".weight")
            .replace(".beta", ".bias"): stored
            for stored in list(self._file.keys())
        }

    def __getitem__(self, name: str) -> Floats:
        tensor: Floats = self._file.get_tensor(self._names[name]).astype("float32", copy=False)
        return tensor

    @property
    def positions(self) -> Floats:
        """RoBERTa counts on from its padding token."""
        first = self.config["pad_token_id"] + 1 if "roberta" in self.config["model_type"] else 0
        return self["embeddings.position_embeddings.weight"][first:]
