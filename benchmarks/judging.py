"""Blind judging of picks by a language model, on shows that the scorer has not seen.

    python benchmarks/judging.py sheets DATA FOLDER [--seed N]
    python benchmarks/judging.py tally FOLDER

Give passages.txt and pairs.txt to a judge who has seen nothing else. Each starts with its
instructions. Save the answers beside them, as passages.out and pairs.out.
"""

import json
from collections import defaultdict
from pathlib import Path
from random import Random

import click

from coldopen.options import Options
from coldopen.selection.select import select
from coldopen.settings import read_settings
from coldopen_models.datasets import texts
from coldopen_models.datasets.bench import Bench
from coldopen_models.evaluation import baselines
from coldopen_models.evaluation.statistics import interval, markdown
from coldopen_models.evaluation.trailers import CHECK_SHOWS

EPISODES_A_SHOW = 10
PASSAGES = 100
PAPER_K = 12
PASSAGE_QUESTION = """\
Each line is a passage from a podcast, as a listener would hear it in a trailer. Does it stand
alone? It does not if it has a dangling "he", "that" or "and so" that needs something said before,
an unanswered question that is not rhetorical, or a story or thought cut off before its point.
Ignore fillers, and whether it is interesting. Answer a line each: the number, then yes or no.
"""
PAIR_QUESTION = """\
Each pair is two audio trailers for one podcast episode; " // " marks a cut. Which would a producer
rather publish to make a stranger listen? Answer a line each: the number, then A or B.
"""


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("data", type=Path)
@click.argument("folder", type=Path)
@click.option("--seed", default=0)
def sheets(data: Path, folder: Path, seed: int) -> None:
    bench, random = Bench(data, read_settings()), Random(seed)
    passages, pairs = [], []
    for show in CHECK_SHOWS:
        for record in random.sample(bench.unseen(show), EPISODES_A_SHOW):
            text = texts.from_turns(record)
            analysis = bench.analysis(text)
            ours = [clip.text for clip in select(analysis, Options()).clips]
            top_k = [clip.text for clip in select(analysis, Options(top_k=PAPER_K)).clips]
            content = (row for row, s in enumerate(analysis.sentences) if s.scores.promo < 0.5)
            first = [" ".join(text.words[at] for at in baselines.minute(analysis, content))]
            passages += ours
            for rival, clips in (("the first minute after the ads", first), ("top-k", top_k)):
                sides = random.sample([ours, clips], 2)
                shown = f"{text.title}\nA: {' // '.join(sides[0])}\nB: {' // '.join(sides[1])}\n"
                pairs.append((f"`trailer` preferred to {rival}", "AB"[sides.index(ours)], shown))
    random.shuffle(pairs)
    alone = [("Passages that stand alone", "yes", p) for p in random.sample(passages, PASSAGES)]
    folder.mkdir(parents=True, exist_ok=True)
    key = {}
    for name, question, items in (
        ("passages", PASSAGE_QUESTION, alone),
        ("pairs", PAIR_QUESTION, pairs),
    ):
        lines = (f"{number} {shown}" for number, (*_, shown) in enumerate(items))
        (folder / f"{name}.txt").write_text("\n".join([question, *lines]), "utf-8")
        key[name] = [item[:2] for item in items]
    (folder / "key.json").write_text(json.dumps(key), "utf-8")


@main.command()
@click.argument("folder", type=Path)
def tally(folder: Path) -> None:
    wins = defaultdict(list)
    for name, items in json.loads((folder / "key.json").read_bytes()).items():
        answers = dict(map(str.split, (folder / f"{name}.out").read_text("utf-8").splitlines()))
        for number, (measure, wanted) in enumerate(items):
            wins[measure].append(answers[str(number)] == wanted)
    rows = ([name, str(len(won)), interval(won, form=".0%")] for name, won in sorted(wins.items()))
    click.echo(markdown("Model-judged, blind.", ["Measure", "Judged", "Share"], rows))


if __name__ == "__main__":
    main()
