"""Blind judging of trailers by language models, on shows that no model here has learned from.

    python benchmarks/judging.py cut DATA FOLDER [--style STYLE] [--limit N]
    python benchmarks/judging.py sheets DATA FOLDER
    python benchmarks/judging.py tally FOLDER

`cut` adds one system to FOLDER, as NAME.json: each episode's clips and `review`. Run it again for
another style, version or language model. Give each sheet to a judge who has seen nothing else, with
a rubric that asks for a line an item in answersN.txt: its number, `publish`, `edit` or `no`, a pull
from 1 to 5, and its defects.
"""

import json
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import click

from coldopen.options import Options
from coldopen.settings import read_settings
from coldopen_models.datasets import texts
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.corpus import Record
from coldopen_models.evaluation.statistics import interval, markdown, ratio

EPISODES_A_SHOW = 7
TECHNOLOGY_EPISODES = slice(6, 12)
FEWEST_WORDS = 900
SHEETS = 8


def episodes(bench: Bench) -> list[Record]:
    """None has labels, or was looked at while selection was built."""
    random, taken, chosen = Random(7), Counter[str](), []
    genres = [
        record
        for record in bench.unseen("check/genres")
        if record["language"] == "en" and len(" ".join(record["sentences"]).split()) > FEWEST_WORDS
    ]
    technology = bench.unseen("check/passages")
    random.shuffle(genres)
    random.shuffle(technology)
    for record in (record for record in genres if "hooks" not in record):
        taken[record["show"]] += 1
        if taken[record["show"]] <= EPISODES_A_SHOW:
            chosen.append(record)
    return chosen + technology[TECHNOLOGY_EPISODES]


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("data", type=Path)
@click.argument("folder", type=Path)
@click.option("--style", default="trailer")
@click.option("--limit", type=int)
def cut(data: Path, folder: Path, style: str, limit: int | None) -> None:
    settings, made = read_settings(), {}
    bench = Bench(data, settings)
    for record in episodes(bench)[:limit]:
        text = texts.from_spans(record | {"text": " ".join(record["sentences"])}, ())
        edit = bench.edit(bench.analysis(text), Options(style=style), settings)
        made[record["id"]] = [[clip.text for clip in edit.clips], edit.review]
    folder.mkdir(parents=True, exist_ok=True)
    name = f"{style} by {settings.llm_model}" if settings.llm_url else style
    (folder / f"{name}.json").write_text(json.dumps(made), "utf-8")


@main.command()
@click.argument("data", type=Path)
@click.argument("folder", type=Path)
def sheets(data: Path, folder: Path) -> None:
    """A sheet has at most one trailer of each episode, and as many of each system."""
    systems = [(file.stem, json.loads(file.read_bytes())) for file in sorted(folder.glob("*.json"))]
    records, key = episodes(Bench(data, read_settings())), []
    for sheet in range(SHEETS):
        dealt = [(r, *systems[(at + sheet) % len(systems)]) for at, r in enumerate(records)]
        lines = []
        for record, name, made in Random(sheet).sample(dealt, len(dealt)):
            if record["id"] in made:
                clips, review = made[record["id"]]
                lines += [f"## {len(key)}. {record['show']}: {record['title']}", " // ".join(clips)]
                key.append([name, record["id"], bool(review)])
        (folder / f"sheet{sheet}.md").write_text("\n".join(lines), "utf-8")
    (folder / "key").write_text(json.dumps(key), "utf-8")


@main.command()
@click.argument("folder", type=Path)
def tally(folder: Path) -> None:
    key = json.loads((folder / "key").read_bytes())
    found: dict[str, dict[str, dict[str, list[float]]]] = defaultdict(
        lambda: defaultdict(lambda: defaultdict(list))
    )
    for file in folder.glob("answers*.txt"):
        for number, verdict, pull, *defects in map(str.split, file.read_text("utf-8").splitlines()):
            name, episode, flagged = key[int(number)]
            measures = {
                "Publish": verdict == "publish",
                "No": verdict == "no",
                "Pull": int(pull),
                "Says what it is about": "unclear" not in defects,
                "Promo or unsafe": bool({"promo", "unsafe"} & set(defects)),
                f"Flagged, of `{verdict}`": flagged,
            }
            for measure, value in measures.items():
                found[name][measure][episode].append(value)

    def cell(measure: str, by_episode: dict[str, list[float]]) -> str:
        terms = [(sum(values), len(values)) for values in by_episode.values()]
        form = ".2f" if measure == "Pull" else ".0%"
        return interval(terms, ratio, form) if terms else ""

    names = sorted(found)
    measures = sorted({measure for own in found.values() for measure in own})
    rows = ([m, *(cell(m, found[name][m]) for name in names)] for m in measures)
    click.echo(markdown("Model-judged, blind.", ["", *names], rows))


if __name__ == "__main__":
    main()
