"""Finds a model's files: in a folder, in the cache, or else on Hugging Face."""

import hashlib
import shutil
from pathlib import Path
from typing import Literal

from coldopen.errors import ColdopenError, ModelUnavailableError
from coldopen.progress import Progress
from coldopen_models.hub import REVISIONS, fetch, fill
from coldopen_models.speech.registry import OPENAI_MODELS, POOL_AFTER

Format = Literal["onnx", "ctranslate2"]

LAYOUT = 3  # Raise it when prepared files change, so that older ones are not loaded.
READY_FILE = "model.bin"  # The weights of a CTranslate2 model.


def _repository(model: str) -> str:
    return f"openai/whisper-{model}"


def prepared_name(model: str, wanted: Format) -> str:
    return f"{_identity(model)}-{wanted}-{LAYOUT}"


def _identity(model: str) -> str:
    """A name that is safe in a path, and changes when the weights do."""
    if model in OPENAI_MODELS:
        return f"{model}-{REVISIONS[_repository(model)][:8]}"
    weights = [(file.resolve(), file.stat().st_mtime_ns) for file in Path(model).glob("model.*")]
    return "custom-" + hashlib.sha256(repr(sorted(weights) or model).encode()).hexdigest()[:16]


def locate(model: str, wanted: Format, cache_dir: Path, progress: Progress) -> Path:
    """The folder of a model that is ready to load: as `wanted`, or as its publisher made it."""
    if model not in OPENAI_MODELS and (Path(model) / READY_FILE).is_file():
        return Path(model)
    folder = cache_dir / "models" / prepared_name(model, wanted)
    if folder.is_dir():
        return folder
    try:
        if model in OPENAI_MODELS:
            source = _download(_repository(model), progress)
        elif Path(model).is_dir():
            source = Path(model)
        elif "/" in model and not model.startswith(("/", ".", "~")):
            return _download_ready(model, progress)
        else:
            raise ModelUnavailableError(
                f"There is no model '{model}': give a folder, a CTranslate2 model on Hugging Face "
                f"(owner/name), or one of {', '.join(OPENAI_MODELS)}."
            )
        fill(folder, lambda draft: _prepare(source, wanted, POOL_AFTER.get(model), draft))
    except ColdopenError:
        raise
    except Exception as error:  # The hub, its HTTP client and the file readers share no base.
        reason = str(error).strip().split("\n")[0].split(". ")[0].rstrip(".")
        raise ModelUnavailableError(
            f"The speech model '{model}' could not be fetched or prepared ({reason}): connect to "
            f"huggingface.co once, copy {folder.parent} from a machine that has it, or set "
            "COLDOPEN_MODEL to a folder that holds a Whisper model."
        ) from error
    progress("download", 1.0)
    return folder


def _prepare(source: Path, wanted: Format, pool_after: int | None, folder: Path) -> None:
    from coldopen_models.speech.checkpoint import DESCRIPTION_FILES, Checkpoint

    for name in DESCRIPTION_FILES:
        shutil.copyfile(source / name, folder / name)
    if wanted == "onnx":
        from coldopen_models.speech import onnx_export

        onnx_export.export(Checkpoint(source), pool_after, folder)
    else:
        from coldopen_models.speech import ctranslate2_export

        ctranslate2_export.export(Checkpoint(source), folder)


def _download(repository: str, progress: Progress) -> Path:
    from coldopen_models.speech.checkpoint import DESCRIPTION_FILES, WEIGHTS_FILE

    for name in DESCRIPTION_FILES:
        fetch(repository, name, lambda stage, _: progress(stage, 0.0))
    return fetch(repository, WEIGHTS_FILE, progress).parent


def _download_ready(repository: str, progress: Progress) -> Path:
    from huggingface_hub import snapshot_download

    folder = fetch(repository, READY_FILE, progress).parent
    if not all(any(folder.glob(name)) for name in ("config.*", "tokenizer.*", "vocabulary.*")):
        return Path(snapshot_download(repository, allow_patterns=["*.json", "*.txt"]))
    return folder
