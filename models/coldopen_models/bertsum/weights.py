"""A tuned network on disk: what it adds to a pretrained encoder, which is downloaded."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from coldopen.errors import ModelUnavailableError
from coldopen_models.bertsum.inputs import Floats

SENTENCE_WIDTH = 256
SENTENCE_LAYERS = 2
SENTENCE_ATTENTION_HEADS = 4
NEIGHBOURS = 2  # On each side, in the convolution that tells the sentence layers their order.

_CONFIG, _ADAPTERS, _PEAKS = "config.json", "adapters.safetensors", "peaks.safetensors"
_RELEASE_0_1 = "scorer.safetensors"


class Config(BaseModel, frozen=True):
    encoder: str  # A BERT or RoBERTa: its name on Hugging Face, or its folder.
    heads: tuple[str, ...]
    rank: int = 32
    shows: tuple[str, ...] = ()  # What it learned from, and so must not be evaluated on.


def is_outdated(folder: Path) -> bool:
    return (folder / _RELEASE_0_1).exists() and not (folder / _ADAPTERS).exists()


def read_config(folder: Path) -> Config:
    if is_outdated(folder):
        raise ModelUnavailableError(
            f"{folder} holds a scorer from Coldopen 0.1.0, whose encoder is no longer used: "
            "train it again with `coldopen train`, or unset COLDOPEN_SCORER_DIR."
        )
    try:
        return Config.model_validate_json((folder / _CONFIG).read_bytes())
    except (OSError, ValueError) as error:
        raise not_a_scorer(folder) from error


def not_a_scorer(folder: Path) -> ModelUnavailableError:
    return ModelUnavailableError(f"{folder} is not a scorer written by `coldopen train`.")


@dataclass(frozen=True)
class Weights:
    config: Config
    tensors: dict[str, Floats]  # The low-rank adapters, the sentence layers and the heads.
    peaks: dict[str, Floats]  # How large each input of the encoder's products gets.

    @classmethod
    def load(cls, folder: Path) -> Self:
        def read(name: str) -> dict[str, Floats]:
            return {key: half.astype("float32") for key, half in load_file(folder / name).items()}

        try:
            return cls(read_config(folder), read(_ADAPTERS), read(_PEAKS))
        except (OSError, SafetensorError) as error:
            raise not_a_scorer(folder) from error

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, tensors in ((_ADAPTERS, self.tensors), (_PEAKS, self.peaks)):
            save_file({key: full.astype("float16") for key, full in tensors.items()}, folder / name)
        (folder / _CONFIG).write_text(self.config.model_dump_json(indent=2) + "\n", "utf-8")
