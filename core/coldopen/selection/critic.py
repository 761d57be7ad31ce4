"""What selection asks of a critic: a model that reads a little text as a stranger hears it."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from coldopen.columns import Numbers

# Of a sentence: a clip can start on it; can end on it; it makes a stranger want the episode;
# it says who or what the episode is about; it is part of an ad or a plug.
RATINGS = ("starts", "lands", "appeal", "introduces", "advertises")
DEFECTS = ("unclear", "dangling", "unfinished", "dull", "scattered", "filler", "promo", "unsafe")
# Of a trailer: a producer would publish it as it is; would reject it; how much it pulls.
VERDICTS = ("publish", "reject", "pull", *DEFECTS)

Sentences = Sequence[str]
Verdict = Mapping[str, float]  # Log odds, by the names in VERDICTS.


class Critic(Protocol):
    """Core runs no neural network, so the models package supplies this."""

    def rate(self, passages: Sequence[Sentences]) -> list[Numbers]:
        """For each passage, log odds: a row a sentence, and a column for each of RATINGS."""

    def judge(self, trailers: Sequence[Sequence[Sentences]]) -> list[Verdict]:
        """Each trailer is its clips, in playing order."""
