"""A scorer on disk: a folder with its configuration, its int8 tensors and its tokenizer."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import BaseModel
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from coldopen.errors import ModelUnavailableError
from coldopen.progress import Progress, silent
from coldopen_models.bertsum.pretrained import prepared
from coldopen_models.quantisation import Tensors

SENTENCE_LAYERS = 2
SENTENCE_ATTENTION_HEADS = 8


class Config(BaseModel, frozen=True):
    encoder: str  # The pretrained BERT's name on Hugging Face.
    frozen: bool  # The encoder was not tuned, so it is downloaded and not stored with the rest.
    layers: int
    attention_heads: int
    shows: tuple[str, ...] = ()  # What it learned from, and so must not be evaluated on.


def read_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


@dataclass(frozen=True)
class Weights:
    config: Config
    tensors: Tensors
    tokenizer: Tokenizer

    @classmethod
    def load(cls, folder: Path, cache_dir: Path, progress: Progress = silent) -> Self:
        try:
            config = Config.model_validate_json((folder / "config.json").read_bytes())
            tensors = load_file(folder / "scorer.safetensors")
        except (OSError, ValueError) as error:
            raise ModelUnavailableError(
                f"{folder} is not a scorer written by `coldopen train`."
            ) from error
        if config.frozen:
            folder = prepared(config.encoder, cache_dir, progress)
            tensors |= load_file(folder / "scorer.safetensors")
        return cls(config, tensors, read_tokenizer(folder / "tokenizer.json"))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        own = {
            name: tensor
            for name, tensor in self.tensors.items()
            if not (self.config.frozen and name.startswith("bert."))
        }
        save_file(own, folder / "scorer.safetensors")
        if not self.config.frozen:
            self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        (folder / "config.json").write_text(self.config.model_dump_json(indent=2) + "\n", "utf-8")
