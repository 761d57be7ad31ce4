"""A transcript into an analysis, with the models that suit its language."""

import threading
import zlib
from collections.abc import Sequence
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path

from coldopen.analysis import Analysis, Scores, Sentence
from coldopen.cache import key
from coldopen.errors import NoSpeechError
from coldopen.progress import Progress, silent
from coldopen.settings import Settings
from coldopen.text import terms
from coldopen.text.languages import ENGLISH
from coldopen.transcript import Transcript, Word, text_of
from coldopen_models.bertsum import model_cache
from coldopen_models.bertsum.inputs import HEADS, Floats, as_spoken
from coldopen_models.bertsum.runtime import Network, OnnxNetwork
from coldopen_models.bertsum.scorer import sentence_logits
from coldopen_models.bertsum.smoothing import probabilities
from coldopen_models.bertsum.weights import Weights, is_outdated, not_a_scorer, read_config
from coldopen_models.cores import available_cores

_HERE = Path(__file__).parent
_CODE = (
    *sorted(_HERE.glob("bertsum/*.py")),
    *(_HERE / f"{name}.py" for name in ("analyser", "onnx_graph", "quantisation", "sentences")),
    *sorted(Path(terms.__file__).parent.glob("*.py")),
)
SHIPPED = _HERE / "weights"
_SCORED = [field.name for field in fields(Scores) if field.name in HEADS]


def family(language: str) -> str:
    return "english" if language == ENGLISH else "multilingual"


def _critic_folder(language: str) -> Path:
    return SHIPPED / f"{family(language)}-critic"


class Analyser:
    """Imports and loads late: an episode that was analysed before needs no scorer."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._networks: dict[Path, Network] = {}
        self._identities: dict[Path, str] = {}
        self._anticipated: dict[Network, dict[bytes, Floats]] = {}
        self._loading = threading.Lock()

    def folder(self, language: str) -> Path:
        own = self._settings.scorer_dir if language == ENGLISH else None
        return own or SHIPPED / family(language)

    def identity(self, language: str) -> str:
        """Changes with anything that shapes an analysis: weights, encoder, code or splitter."""
        return self._identity(self.folder(language))

    def critic_identity(self, language: str) -> str:
        return self._identity(_critic_folder(language))

    def _identity(self, folder: Path) -> str:
        if folder not in self._identities:
            code = [zlib.crc32(file.read_bytes()) for file in _CODE]
            self._identities[folder] = key(model_cache.identity(folder), code, version("spacy"))
        return self._identities[folder]

    def scorer(self, language: str, progress: Progress = silent) -> Network:
        folder = self.folder(language)
        if folder not in self._networks and read_config(folder).heads != HEADS:  # A critic's, say.
            raise not_a_scorer(folder)
        return self._network(folder, progress)

    def weights_to_tune(self, language: str) -> Weights:
        """The shipped scorer stands in for one so old that it must be trained again."""
        folder = self.folder(language)
        return Weights.load(SHIPPED / family(language) if is_outdated(folder) else folder)

    def critic(self, language: str, progress: Progress = silent) -> Network:
        return self._network(_critic_folder(language), progress)

    def _network(self, folder: Path, progress: Progress) -> Network:
        with self._loading:
            if folder not in self._networks:
                settings = self._settings
                threads = settings.threads or available_cores()
                self._networks[folder] = OnnxNetwork(folder, settings.cache_dir, threads, progress)
        return self._networks[folder]

    def warm(self, language: str, progress: Progress = silent) -> None:
        from coldopen_models.sentences import stop_words

        stop_words(language)  # Loads spaCy.
        self.scorer(language, progress)
        self.critic(language, progress)

    def anticipate(self, words: Sequence[Word], language: str) -> None:
        """Scores an episode's opening, so that its windows are ready when the rest is heard."""
        from coldopen_models.sentences import split

        texts, network = [*map(text_of, split(words, language))], self.scorer(language)
        sentence_logits(network, texts, known=self._anticipated.setdefault(network, {}))

    def score(
        self, sentences: Sequence[str], language: str, title: str = "", progress: Progress = silent
    ) -> list[Scores]:
        from coldopen_models.sentences import stop_words

        network = self.scorer(language, progress)
        known = self._anticipated.pop(network, None)
        logits = sentence_logits(network, sentences, progress, known=known)
        chances = probabilities(logits)[:, [*map(HEADS.index, _SCORED)]].round(5).tolist()
        centrality = terms.centrality([*map(as_spoken, sentences)], stop_words(language), title)
        return [
            Scores(**dict(zip(_SCORED, row, strict=True)), centrality=round(central, 5))
            for row, central in zip(chances, centrality, strict=True)
        ]

    def analyse(self, transcript: Transcript, title: str, progress: Progress = silent) -> Analysis:
        from coldopen_models.sentences import split

        language = transcript.language
        sentences = split(transcript.words, language)
        if not sentences:
            raise NoSpeechError
        scores = self.score([*map(text_of, sentences)], language, title, progress)
        own = self.folder(language) == self._settings.scorer_dir
        return Analysis(
            sentences=tuple(map(Sentence, sentences, scores)),
            language=language,
            duration=transcript.duration,
            method=f"bertsum-{'own' if own else family(language)}",
            timing=transcript.timing,
            warnings=transcript.warnings,
            title=title,
        )
