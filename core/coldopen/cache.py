"""Results kept in an episode's files, each under a name made from all that went into it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from coldopen.analysis import Analysis
from coldopen.storage import Files
from coldopen.transcript import Transcript

_NAME = "latest.json"
SURVEY = "survey.json"

T = TypeVar("T")


def key(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def cached(files: Files, name: str, kind: type[T], make: Callable[[], T]) -> T:
    value = files.load(name, kind)
    if value is None:
        files.save(name, value := make())
    return value


@dataclass(frozen=True, slots=True)
class Latest:
    """The names of the newest transcript and analysis, for readers that ran no pipeline."""

    transcript: str
    analysis: str
    complete: bool

    @property
    def analysis_id(self) -> str:
        return key(self.analysis)


def remember(files: Files, latest: Latest) -> None:
    """The opening alone never displaces the whole episode."""
    known = files.load(_NAME, Latest)
    if known != latest and (latest.complete or not (known and known.complete)):
        files.save(_NAME, latest)


def latest_names(files: Files) -> Latest | None:
    return files.load(_NAME, Latest)


def latest_transcript(files: Files) -> Transcript | None:
    latest = files.load(_NAME, Latest)
    return files.load(latest.transcript, Transcript) if latest else None


def latest_analysis(files: Files) -> Analysis | None:
    latest = files.load(_NAME, Latest)
    return files.load(latest.analysis, Analysis) if latest else None
