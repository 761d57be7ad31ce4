"""The critic: a second BERTSum, which reads a passage or a whole trailer and nothing around it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from coldopen.cache import cached, key
from coldopen.columns import Numbers
from coldopen.selection.critic import DEFECTS, RATINGS, VERDICTS, Sentences, Verdict
from coldopen.storage import Files
from coldopen_models.bertsum.inputs import TokenizedEpisode
from coldopen_models.bertsum.runtime import Network

HEADS = (*RATINGS, *VERDICTS)
_TITLE_CHARACTERS = 120


def passage_text(title: str, sentences: Sentences) -> list[str]:
    """Listeners see the title, so the critic does too."""
    return [f"Episode: {title[:_TITLE_CHARACTERS]}", *sentences]


def trailer_text(title: str, clips: Sequence[Sentences], kind: str = "Trailer") -> list[str]:
    lines = (line for first, *rest in clips for line in (f"// {first}", *rest))
    return [f"{kind}: {title[:_TITLE_CHARACTERS]}", *lines]


@dataclass(frozen=True)
class Readings:
    logits: list[list[list[float]]]  # By text, sentence and head.


class BertSumCritic:
    def __init__(
        self, network: Callable[[], Network], title: str, files: Files | None = None
    ) -> None:
        """The network is asked for late: top-k, a language model's cut, and texts whose readings
        are in `files` need none."""
        self._network, self._title, self._files = network, title, files

    def rate(self, passages: Sequence[Sentences]) -> list[Numbers]:
        read = self._read([passage_text(self._title, sentences) for sentences in passages])
        return [logits[1:, : len(RATINGS)] for logits in read]

    def judge(self, trailers: Sequence[Sequence[Sentences]]) -> list[Verdict]:
        """The sentences vote on the whole. A defect is as likely as in the worst of them."""
        read = self._read([trailer_text(self._title, clips) for clips in trailers])
        votes = (zip(VERDICTS, logits[1:, len(RATINGS) :].T, strict=True) for logits in read)
        return [
            {name: float(own.max() if name in DEFECTS else own.mean()) for name, own in vote}
            for vote in votes
        ]

    def _read(self, texts: Sequence[Sentences]) -> list[Numbers]:
        def read() -> Readings:
            return Readings([logits.tolist() for logits in self._logits(texts)])

        found = cached(self._files, f"{key(texts)}.json", Readings, read) if self._files else read()
        return [*map(np.array, found.logits)]

    def _logits(self, texts: Sequence[Sentences]) -> list[Numbers]:
        network = self._network()
        tokenized = [TokenizedEpisode(text, network.tokenizer) for text in texts]
        windows = [[text.window(rows) for rows in text.ranges()] for text in tokenized]
        results = network.logits([window for own in windows for window in own])
        return [np.vstack([*islice(results, len(own))], dtype=np.float64) for own in windows]
