"""The warm speech models of one process. Importing this module loads none of their libraries."""

import ctypes
import logging
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from coldopen.errors import LanguageError, ModelUnavailableError
from coldopen.progress import Progress, silent
from coldopen.settings import Settings
from coldopen_models.cores import available_cores
from coldopen_models.speech import model_cache, registry

if TYPE_CHECKING:
    from coldopen_models.speech.backend import Backend
    from coldopen_models.speech.decoding import Decoder
    from coldopen_models.speech.vad import VoiceDetector
    from coldopen_models.speech.windows import Window

MAX_LANES = 8  # Each holds a batch in memory; further cores go to threads within the lanes.


def _has_usable_gpu() -> bool:
    try:  # Far quicker than importing CTranslate2.
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():
        return False
    try:  # A driver alone is common, and is not enough.
        ctypes.CDLL("cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12")
    except OSError:
        logging.getLogger(__name__).warning("Using the CPU: the GPU needs CUDA 12's cuBLAS.")
        return False
    return "float16" in ctranslate2.get_supported_compute_types("cuda")


class Recognizer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        cores = settings.threads or available_cores()
        self.lanes = min(cores, MAX_LANES)
        self._threads_a_lane = cores // self.lanes
        # Lanes share nothing and never spin, so several workers on one machine lose little.
        self._pool = ThreadPoolExecutor(self.lanes, thread_name_prefix="speech")
        self._backends: dict[str, Backend] = {}

    @property
    def name(self) -> str:
        """Names the models and how they are run, for keys and paths, without loading them."""
        models = sorted({self._model(language) for language in (None, "en")})
        return "+".join(model_cache.prepared_name(model, self._format) for model in models)

    @property
    def _format(self) -> model_cache.Format:
        return "onnx" if self.device == "cpu" else "ctranslate2"

    @cached_property
    def device(self) -> str:
        if self._settings.device != "auto":
            return self._settings.device
        return "cuda" if _has_usable_gpu() else "cpu"

    @cached_property
    def voice(self) -> "VoiceDetector":
        from coldopen_models.speech.vad import VoiceDetector

        return VoiceDetector()

    def warm(self, progress: Progress = silent) -> None:
        """Loads everything that a job can need."""
        for language in (None, "en"):
            self._backend(language, progress)
        _ = self.voice

    def only_language(self, progress: Progress = silent) -> str | None:
        """The model's language, if it has just one."""
        if self._settings.model and not self._backend(None, progress).multilingual:
            return "en"
        return None

    def languages(self, window: "Window", progress: Progress = silent) -> dict[str, float]:
        """How likely each language is in the window."""
        return self._backend(None, progress).languages(window)

    def decoder(self, language: str, progress: Progress = silent) -> "Decoder":
        from coldopen_models.speech.decoding import Decoder

        backend = self._backend(language, progress)
        model = self._model(language)
        if language != "en" and not backend.multilingual:
            raise LanguageError(
                f"The model '{model}' hears only English: choose one without '.en' for "
                f"the language '{language}'."
            )
        if backend.multilingual and backend.vocabulary.token_to_id(f"<|{language}|>") is None:
            raise LanguageError(f"The model '{model}' does not know the language '{language}'.")
        return Decoder(backend, language, self._pool)

    def _model(self, language: str | None) -> str:
        if self._settings.model:
            return self._settings.model
        if self.device == "cuda":
            return registry.GPU_DEFAULT
        return registry.CPU_DEFAULT_FOR_ENGLISH if language == "en" else registry.CPU_DEFAULT

    def _backend(self, language: str | None, progress: Progress) -> "Backend":
        model = self._model(language)
        if model not in self._backends:
            folder = model_cache.locate(model, self._format, self._settings.cache_dir, progress)
            try:
                self._backends[model] = self._load(folder)
            except Exception as error:  # The runtimes raise plain RuntimeError and Exception.
                advice = "set COLDOPEN_DEVICE=cpu" if self.device == "cuda" else f"replace {folder}"
                reason = str(error).strip().split("\n")[0].rstrip(".")
                raise ModelUnavailableError(
                    f"The speech model '{model}' did not load ({reason}): {advice}."
                ) from error
        return self._backends[model]

    def _load(self, folder: Path) -> "Backend":
        from coldopen_models.speech.ctranslate2_backend import CTranslate2Backend
        from coldopen_models.speech.onnx_backend import OnnxBackend

        if (folder / model_cache.READY_FILE).is_file():
            return CTranslate2Backend(folder, self.device, self.lanes, self._threads_a_lane)
        return OnnxBackend(folder, self._threads_a_lane)
