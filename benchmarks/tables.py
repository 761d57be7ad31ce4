"""Prints results as Markdown."""

import itertools
from collections.abc import Iterable, Sequence


def table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for row in itertools.chain([heads, ["---"] * len(heads)], rows):
        print(f"| {' | '.join(row)} |", flush=True)
