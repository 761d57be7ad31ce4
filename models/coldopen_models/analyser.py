"""A transcript into an analysis, with the scorer that suits its language."""

import zlib
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from coldopen.analysis import Analysis, Sentence
from coldopen.cache import key
from coldopen.errors import NoSpeechError
from coldopen.progress import Progress, silent
from coldopen.settings import Settings
from coldopen.text import terms
from coldopen.transcript import Transcript, text_of
from coldopen_models.cores import available_cores

if TYPE_CHECKING:
    from coldopen_models.bertsum.scorer import Scorer

_HERE = Path(__file__).parent
_CODE = (
    *sorted(_HERE.glob("bertsum/*.py")),
    *(_HERE / f"{name}.py" for name in ("analyser", "hub", "quantisation", "sentences")),
    *sorted(Path(terms.__file__).parent.glob("*.py")),
)
SHIPPED = _HERE / "weights"
ENGLISH = SHIPPED / "english"
MULTILINGUAL = SHIPPED / "multilingual"


class Analyser:
    """Imports and loads late: an episode that was analysed before needs neither."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._scorers: dict[Path, Scorer] = {}
        self._identities: dict[Path, str] = {}

    def folder(self, language: str) -> Path:
        return (self._settings.scorer_dir or ENGLISH) if language == "en" else MULTILINGUAL

    def identity(self, language: str) -> str:
        """Changes with anything that shapes an analysis: weights, tokenizer, code or splitter."""
        folder = self.folder(language)
        if folder not in self._identities:
            files = [*sorted(filter(Path.is_file, folder.glob("*"))), *_CODE]
            sums = [zlib.crc32(file.read_bytes()) for file in files]
            self._identities[folder] = key(sums, version("spacy"))
        return self._identities[folder]

    def scorer(self, language: str, progress: Progress = silent) -> "Scorer":
        from coldopen_models.bertsum.scorer import Scorer
        from coldopen_models.bertsum.weights import Weights

        folder = self.folder(language)
        if folder not in self._scorers:
            weights = Weights.load(folder, self._settings.cache_dir, progress)
            self._scorers[folder] = Scorer(weights, self._settings.threads or available_cores())
        return self._scorers[folder]

    def analyse(self, transcript: Transcript, title: str, progress: Progress = silent) -> Analysis:
        from coldopen_models.sentences import split

        language = transcript.language
        sentences = split(transcript.words, language)
        if not sentences:
            raise NoSpeechError
        texts = [text_of(words) for words in sentences]
        scores = self.scorer(language, progress).score(texts, language, title, progress)
        kind = {ENGLISH: "english", MULTILINGUAL: "multilingual"}.get(self.folder(language), "own")
        return Analysis(
            sentences=tuple(map(Sentence, sentences, scores)),
            language=language,
            duration=transcript.duration,
            method=f"bertsum-{kind}",
            timing=transcript.timing,
            warnings=transcript.warnings,
        )
