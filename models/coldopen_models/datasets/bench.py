"""Runs the product on evaluation texts, and refuses any show that the scorer has learned from."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import TypeVar

from coldopen.analysis import Analysis
from coldopen.cache import cached, key
from coldopen.columns import Indices
from coldopen.edit_list import EditList
from coldopen.errors import BadInputError
from coldopen.options import Options
from coldopen.settings import Settings
from coldopen.storage import Files
from coldopen.styles import Style
from coldopen_models.analyser import Analyser
from coldopen_models.bertsum.weights import read_config
from coldopen_models.datasets.corpus import Record, records, title_of
from coldopen_models.datasets.texts import Text, places, steady_analysis
from coldopen_models.selector import select_passages

T = TypeVar("T")


class Bench:
    def __init__(
        self,
        data: Path,
        settings: Settings,
        limit: int | None = None,
        progress: Callable[[float], None] = lambda _: None,
    ) -> None:
        self.analyser = Analyser(settings)
        self.progress = progress
        self.fallbacks = 0  # Picks asked of the language model that the local model made.
        self._data, self._limit = data, limit
        self._files = Files.in_folder(settings.cache_dir / "evaluation")
        self._selectors = {"Coldopen": settings.model_copy(update={"llm_url": None})}
        if settings.llm_url:
            self._selectors[f"Coldopen with {settings.llm_model}"] = settings

    def records(self, *names: str) -> list[Record]:
        return [record for name in names for record in records(self._data / f"{name}.jsonl.gz")]

    def unseen(self, *names: str, language: str = "en") -> list[Record]:
        found = self.records(*names)
        learned = read_config(self.analyser.folder(language)).shows
        if seen := sorted({record.get("show", "") for record in found}.intersection(learned)):
            raise BadInputError(f"This scorer was trained on {seen[0]}, so it cannot be measured.")
        return found

    def sample(self, items: Sequence[T], most: int | None = None) -> list[T]:
        count = min(len(items), most or len(items), self._limit or len(items))
        return Random(0).sample(items, len(items))[:count]

    def each(self, items: Sequence[T]) -> Iterator[T]:
        for done, item in enumerate(items):
            self.progress(done / len(items))
            yield item

    def analysis(self, text: Text) -> Analysis:
        name = f"{key(text.words, text.title, self.analyser.identity('en'))}.json"
        return cached(
            self._files,
            name,
            Analysis,
            lambda: self.analyser.analyse(text.transcript(), text.title),
        )

    def scored(self, record: Record) -> Analysis:
        """Of an episode in the sentences that its labels count in, at the texts' steady pace."""
        language, title = record.get("language", "en"), title_of(record)

        def make() -> Analysis:
            scores = self.analyser.score(record["sentences"], language, title)
            return steady_analysis(record["sentences"], scores, language)

        name = key(record["sentences"], title, self.analyser.identity(language))
        return cached(self._files, f"{name}.json", Analysis, make)

    def edit(self, analysis: Analysis, options: Options, settings: Settings) -> EditList:
        return select_passages(analysis, options, self.analyser, settings, self._files)

    def picks(self, analysis: Analysis, style: Style, title: str) -> dict[str, Indices]:
        """The places of the words in a one-minute trailer, for each selector."""
        picks = {}
        for name, settings in self._selectors.items():
            edit = self.edit(analysis, Options(style=style, title=title), settings)
            self.fallbacks += bool(settings.llm_url) and edit.method == analysis.method
            picks[f"{name}, `{style}`"] = words_of(edit)
        return picks


def words_of(edit: EditList) -> Indices:
    return places(word for clip in edit.clips for word in clip.words)
