"""Finds a model's files: in a folder, in the cache, or else on Hugging Face."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from coldopen.errors import ColdopenError, ModelUnavailableError
from coldopen.progress import Progress, silent
from coldopen_models.hub import REVISIONS, fetch, fill
from coldopen_models.speech.registry import OPENAI_MODELS, POOL_AFTER

Format = Literal["onnx", "ctranslate2"]

# Raise one when its prepared files change, so that older ones are not loaded.
LAYOUTS = {"onnx": 5, "ctranslate2": 3}
READY_FILE = "model.bin"  # The weights of a CTranslate2 model.
TOKENIZER_FILE = "tokenizer.json"
OPENAI_PREFIX = "openai/whisper-"
TOKENIZER_OF = {51_864: "tiny.en", 51_865: "tiny", 51_866: "large-v3-turbo"}  # By its size.


def _repository(model: str) -> str:
    return f"{OPENAI_PREFIX}{model}"


def short_name(model: str) -> str:
    """Such as "base" for "openai/whisper-base"."""
    short = model.removeprefix(OPENAI_PREFIX)
    return short if short in OPENAI_MODELS else model


def prepared_name(model: str, wanted: Format) -> str:
    return f"{_identity(model)}-{wanted}-{LAYOUTS[wanted]}"


def _identity(model: str) -> str:
    """A name that is safe in a path, and changes when the weights do."""
    if model in OPENAI_MODELS:
        return f"{model}-{REVISIONS[_repository(model)][:8]}"
    weights = [(file.resolve(), file.stat().st_mtime_ns) for file in Path(model).glob("model*")]
    return "custom-" + hashlib.sha256(repr(sorted(weights) or model).encode()).hexdigest()[:16]


def locate(model: str, wanted: Format, cache_dir: Path, progress: Progress) -> Path:
    """The folder of a model that is ready to load: as `wanted`, or as its publisher made it."""
    if model not in OPENAI_MODELS and (Path(model) / READY_FILE).is_file():
        return Path(model)
    folder = cache_dir / "models" / prepared_name(model, wanted)
    if folder.is_dir():
        return folder
    with _explained(
        f"The speech model '{model}' could not be fetched",
        f"connect to huggingface.co once, copy {folder.parent} from a machine that has it, or set "
        "COLDOPEN_MODEL to a folder that holds a Whisper model",
    ):
        source = _source(model, progress)
        if (source / READY_FILE).is_file():
            return source
        tokenizer = _tokenizer(model, source)
    with _explained(f"The speech model '{model}' could not be prepared", f"check {source}"):
        fill(folder, lambda draft: _prepare(source, tokenizer, wanted, model, draft))
    progress("download", 1.0)
    return folder


@contextmanager
def _explained(failure: str, advice: str) -> Iterator[None]:
    try:
        yield
    except ColdopenError:
        raise
    except Exception as error:  # The hub, its HTTP client and the file readers share no base.
        reason = str(error).strip().split("\n")[0].split(". ")[0].rstrip(".")
        raise ModelUnavailableError(f"{failure} ({reason}): {advice}.") from error


def _source(model: str, progress: Progress) -> Path:
    from coldopen_models.speech.checkpoint import DESCRIPTION_FILES, WEIGHTS_FILE

    if model in OPENAI_MODELS:
        for name in DESCRIPTION_FILES:
            fetch(_repository(model), name, lambda stage, _: progress(stage, 0.0))
        return fetch(_repository(model), WEIGHTS_FILE, progress).parent
    if Path(model).is_dir():
        return Path(model)
    if "/" in model and not model.startswith(("/", ".", "~")):
        return _download(model, progress)
    raise ModelUnavailableError(
        f"There is no model '{model}': give a folder, a model on Hugging Face (owner/name), "
        f"or one of {', '.join(OPENAI_MODELS)}."
    )


def _download(repository: str, progress: Progress) -> Path:
    from huggingface_hub import snapshot_download

    if "d_model" in json.loads(fetch(repository, "config.json", silent).read_bytes()):
        return Path(snapshot_download(repository, allow_patterns=["*.json", "model*.safetensors"]))
    folder = fetch(repository, READY_FILE, progress).parent
    if not all(any(folder.glob(name)) for name in ("tokenizer.*", "vocabulary.*")):
        return Path(snapshot_download(repository, allow_patterns=["*.json", "*.txt"]))
    return folder


def _tokenizer(model: str, source: Path) -> Path:
    """A model that was saved without its tokenizer has that of the one it was tuned from."""
    if not (source / "config.json").is_file() or not any(source.glob("model*.safetensors")):
        raise ModelUnavailableError(
            f"'{model}' holds no Whisper model: it needs config.json with model.safetensors, as "
            "transformers' save_pretrained writes them, or CTranslate2's model.bin."
        )
    if (source / TOKENIZER_FILE).is_file():
        return source / TOKENIZER_FILE
    size = json.loads((source / "config.json").read_bytes()).get("vocab_size")
    if size not in TOKENIZER_OF:
        raise ModelUnavailableError(f"'{model}' needs its {TOKENIZER_FILE}, if it is Whisper.")
    return fetch(_repository(TOKENIZER_OF[size]), TOKENIZER_FILE, silent)


def _prepare(source: Path, tokenizer: Path, wanted: Format, model: str, folder: Path) -> None:
    from coldopen_models.speech.checkpoint import DESCRIPTION_FILES, Checkpoint

    for file in filter(Path.is_file, (*(source / name for name in DESCRIPTION_FILES), tokenizer)):
        shutil.copyfile(file, folder / file.name)
    if wanted == "onnx":
        from coldopen_models.speech import onnx_export

        onnx_export.export(Checkpoint(source), POOL_AFTER.get(model), folder)
    else:
        from coldopen_models.speech import ctranslate2_export

        ctranslate2_export.export(Checkpoint(source), folder)
