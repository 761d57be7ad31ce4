"""Pretrained BERT encoders, by name on Hugging Face."""

import shutil
from pathlib import Path

from safetensors.numpy import load_file, save_file

from coldopen.errors import ModelUnavailableError
from coldopen.progress import Progress, silent
from coldopen_models.hub import fetch, fill
from coldopen_models.quantisation import quantise


def download(name: str, progress: Progress = silent) -> Path:
    try:
        fetch(name, "config.json", silent)
        fetch(name, "tokenizer.json", silent)
        return fetch(name, "model.safetensors", progress).parent
    except Exception as error:  # The hub and its HTTP client share no base.
        raise ModelUnavailableError(
            f"The text model '{name}' could not be fetched: connect to huggingface.co once, or "
            "copy the `models` folder in COLDOPEN_CACHE_DIR from a machine that has it."
        ) from error


def prepared(name: str, cache_dir: Path, progress: Progress) -> Path:
    """A folder with the encoder's tokenizer, and its tensors as a scorer stores them."""

    def write(draft: Path) -> None:
        source = download(name, progress)
        tensors = load_file(source / "model.safetensors")
        named = {f"bert.{key.removeprefix('bert.')}": value for key, value in tensors.items()}
        save_file(quantise(named), draft / "scorer.safetensors")
        shutil.copyfile(source / "tokenizer.json", draft / "tokenizer.json")
        progress("download", 1.0)

    folder = cache_dir / "models" / name.replace("/", "--")
    if not folder.is_dir():
        fill(folder, write)
    return folder
