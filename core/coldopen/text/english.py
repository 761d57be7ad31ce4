"""English words that name no subject, and the tables from `coldopen train --part chapters`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from coldopen.text import word_lists

CUES_FILE = "cues.txt"
LEXICON_FILE = "lexicon.tsv"
NETWORK_FILE = "network.npz"
USAGE_FILE = "usage.tsv"
VECTORS_FILE = "vectors.npy"  # A row for each word of the usage table.

Table = dict[str, tuple[float, ...]]

_FILLER = """
um uh uhm er ah oh hmm mm huh yeah yep yes nope okay ok right like kind kinda sort sorta lot lots
bit thing things stuff way ways one ones two three couple bunch sense example point part guy guys
get gets got getting go goes going went gone make makes made making say says said saying know think
mean want wanna see actually basically maybe probably pretty much many more most less least few some
any all each every both either other others another such same own as than since else always often
sometimes today sure thanks thank hello hi hey please question questions
"""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


EMPTY_WORDS = word_set(f"{word_lists.STAGING} {word_lists.PLOT_PROGRESSION} {_FILLER}")


@cache
def read_table(path: Path) -> Table:
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines()[1:])
    return {row[0]: tuple(map(float, row[1:])) for row in rows}


class Entry(NamedTuple):
    tag: str  # Its commonest.
    rarity: float  # Minus the log of the share of chapters that say it.
    appeal: float  # The log of how much likelier than another word it is to be in their titles.


Lexicon = dict[str, Entry]
UNLISTED = Entry("", 7.5, 0.0)


@cache
def read_lexicon(folder: Path) -> Lexicon:
    lines = (folder / LEXICON_FILE).read_text("utf-8").splitlines()[1:]
    rows = (line.split("\t") for line in lines)
    return {word: Entry(tag, float(rarity), float(appeal)) for word, tag, rarity, appeal in rows}


def write_table(path: Path, header: Iterable[str], table: Table) -> None:
    rows = ([name, *(f"{round(v, 2):g}" for v in table[name])] for name in sorted(table))
    path.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), "utf-8")
