"""The warm speech models of one process. Importing this module loads none of their libraries."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from coldopen.errors import LanguageError, ModelUnavailableError
from coldopen.progress import Progress, silent
from coldopen.settings import Settings
from coldopen.text.languages import ENGLISH
from coldopen_models.cores import available_cores
from coldopen_models.speech import gpu, model_cache, registry

if TYPE_CHECKING:
    from coldopen_models.speech.backend import Backend
    from coldopen_models.speech.decoding import Decoder
    from coldopen_models.speech.readers import Readers
    from coldopen_models.speech.vad import VoiceDetector
    from coldopen_models.speech.windows import Window

log = logging.getLogger(__name__)

METHOD = 3  # Raise it when the same models would give other words or times.
MAX_LANES = 8  # Each holds a batch in memory; further cores go to threads within the lanes.
LEAST_GPU_LANES = 3  # Two wait for the GPU, while the rest make spectrograms.
CORES_A_READER = 3  # One reader keeps up with this many cores of Whisper.
MAX_READERS = 12
NO_MODEL = "off"
FIRST_BATCH_WINDOWS, LEAST_BATCH_WINDOWS = 8, 4


class Recognizer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._chosen = settings.model and model_cache.short_name(settings.model)
        self._cores = settings.threads or available_cores()
        self._backends: dict[str, Backend] = {}
        self._loading: dict[str, threading.Lock] = {}
        self._hears_songs = True

    @property
    def name(self) -> str:
        """Names the models and how they are run, for keys and paths, without loading them."""
        models = sorted({self._detector, self._model("de"), self._model(ENGLISH)})
        return f"{'+'.join(map(self._prepared_name, models))}-{METHOD}"

    def _prepared_name(self, model: str) -> str:
        return model_cache.prepared_name(model, self._format)

    @property
    def _format(self) -> model_cache.Format:
        return "onnx" if self.device == "cpu" else "ctranslate2"

    @cached_property
    def device(self) -> str:
        if self._settings.device != "auto":
            return self._settings.device
        return "cuda" if gpu.is_usable() else "cpu"

    @property
    def lanes(self) -> int:
        return min(max(self._cores, LEAST_GPU_LANES * (self.device == "cuda")), MAX_LANES)

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        # Lanes share nothing and never spin, so several workers on one machine lose little.
        return ThreadPoolExecutor(self.lanes, thread_name_prefix="speech")

    @property
    def reader_count(self) -> int:
        """How many processes it takes to feed the engine. One means this one."""
        share = 1 if self.device == "cuda" else CORES_A_READER
        return min(max(self._cores // share, 1), MAX_READERS)

    @cached_property
    def readers(self) -> "Readers":
        from coldopen_models.speech.readers import Readers

        return Readers()

    @cached_property
    def voice(self) -> "VoiceDetector":
        from coldopen_models.speech.vad import VoiceDetector
        from coldopen_models.speech.vad_graph import build

        return VoiceDetector(build())

    def warm(self, progress: Progress = silent) -> None:
        """Loads everything that a job in English needs."""
        self.readers.start(self.reader_count)
        for model in (self._detector, self._model(ENGLISH)):
            self._backend(model, progress)
        _ = self.voice
        self.clip_decoder(ENGLISH, progress=progress)

    def only_language(self, progress: Progress = silent) -> str | None:
        """The model's language, if it has just one."""
        if self._chosen and not self._backend(self._chosen, progress).multilingual:
            return ENGLISH
        return None

    def languages(
        self, window: "Window", progress: Progress = silent, expected: str | None = None
    ) -> dict[str, float]:
        """How likely each language is in the window. To confirm one is quicker."""
        return self._backend(self._detector, progress).languages(window, expected)

    def batch_size(self, decoder: "Decoder | None", windows: int) -> int:
        """For an episode of about that many windows. The first batch, which has no decoder yet,
        is small, so that work starts early."""
        most, at_once = decoder.batching if decoder else (FIRST_BATCH_WINDOWS, self.lanes)
        return min(most, max(-(-windows // at_once), LEAST_BATCH_WINDOWS))

    def decoder(
        self,
        language: str,
        progress: Progress = silent,
        names: Sequence[str] = (),
        *,
        insist: bool = True,
    ) -> "Decoder":
        """`insist` on a language that the user gave: Whisper may take it for a close relative, so
        it then gives way only to English, and English to any other."""
        return self._decoder(self._model(language), language, progress, names, insist)

    def clip_model(self, language: str) -> str | None:
        """The model that transcribes the chosen clips again, if any does."""
        if wanted := self._settings.clip_model:
            return None if wanted == NO_MODEL else model_cache.short_name(wanted)
        if self._chosen or self.device == "cuda" or language != ENGLISH:
            return self._model(language)
        return registry.CPU_DEFAULT_FOR_ENGLISH_CLIPS

    def hears_clips_itself(self, language: str) -> bool:
        return self.clip_model(language) == self._model(language)

    def clip_name(self, language: str) -> str:
        return f"{self._prepared_name(self.clip_model(language) or '')}-{self.name}"

    def clip_decoder(
        self, language: str, names: Sequence[str] = (), progress: Progress = silent
    ) -> "Decoder":
        model = self.clip_model(language) or self._model(language)
        if language != ENGLISH and not self._backend(model, progress).multilingual:
            model = self._model(language)
        return self._decoder(model, language, progress, names, insist=True)

    def _decoder(
        self, model: str, language: str, progress: Progress, names: Sequence[str], insist: bool
    ) -> "Decoder":
        from coldopen_models.speech.decoding import Advisers, Decoder

        backend = self._backend(model, progress)
        if language != ENGLISH and not backend.multilingual:
            raise LanguageError(
                f"The model '{model}' hears only English: choose one without '.en' for "
                f"the language '{language}'."
            )
        if backend.multilingual and backend.vocabulary.token_to_id(f"<|{language}|>") is None:
            raise LanguageError(f"The model '{model}' does not know the language '{language}'.")

        def languages(window: "Window") -> dict[str, float]:
            only = self.only_language()
            return {only: 1.0} if only else self.languages(window, silent, language)

        def decoder_for(other: str) -> Decoder | None:
            if other == language or (insist and ENGLISH not in (language, other)):
                return None
            polyglot = backend if backend.multilingual else self._backend(self._detector, silent)
            return Decoder(polyglot, other, self._pool, names)

        advisers = Advisers(partial(self._is_sung, backend), languages, decoder_for)
        return Decoder(backend, language, self._pool, names, advisers)

    def _is_sung(self, backend: "Backend", window: "Window") -> bool:
        from coldopen_models.speech.songs import is_sung, marks_songs

        if marks_songs(backend):
            return is_sung(backend, window)
        try:
            return self._hears_songs and is_sung(self._backend(registry.DETECTOR, silent), window)
        except ModelUnavailableError as error:  # A model in a folder must work with no network.
            log.warning("Songs will be transcribed as speech. %s", error)
            self._hears_songs = False
            return False

    @property
    def _detector(self) -> str:
        return self._chosen or (
            registry.GPU_DEFAULT if self.device == "cuda" else registry.DETECTOR
        )

    def _model(self, language: str) -> str:
        if self._chosen or self.device == "cuda":
            return self._detector
        return registry.CPU_DEFAULT_FOR_ENGLISH if language == ENGLISH else registry.CPU_DEFAULT

    def _backend(self, model: str, progress: Progress) -> "Backend":
        with self._loading.setdefault(model, threading.Lock()):
            if model not in self._backends:
                folder = model_cache.locate(model, self._format, self._settings.cache_dir, progress)
                self._backends[model] = self._load(model, folder)
            return self._backends[model]

    def _load(self, model: str, folder: Path) -> "Backend":
        threads = max(self._cores // self.lanes, 1)
        try:
            if (folder / model_cache.READY_FILE).is_file():
                from coldopen_models.speech.ctranslate2_backend import CTranslate2Backend

                return CTranslate2Backend(folder, self.device, self.lanes, threads)
            from coldopen_models.speech.onnx_backend import OnnxBackend

            return OnnxBackend(folder, self.lanes, threads)
        except Exception as error:  # The runtimes raise plain RuntimeError and Exception.
            advice = "set COLDOPEN_DEVICE=cpu" if self.device == "cuda" else f"replace {folder}"
            reason = str(error).strip().split("\n")[0].rstrip(".")
            raise ModelUnavailableError(
                f"The speech model '{model}' did not load ({reason}): {advice}."
            ) from error
