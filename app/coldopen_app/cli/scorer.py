"""The commands that make and measure a scorer: `train` and `evaluate`."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_SCORERS = ("english", "multilingual")
_SMALL_MODELS = ("ranking", "chapters", "scenes")
_TABLES = (
    "teasers",
    "descriptions",
    "promos",
    "ads",
    "passages",
    "languages",
    "stories",
    "arc",
    "chapters",
    "scenes",
    "table-1",
)


def need_training_extra() -> None:
    if not all(map(find_spec, ("torch", "transformers", "rapidfuzz", "pycrfsuite", "textblob"))):
        raise click.ClickException(
            "This needs the train extra: use ./run, or `pip install '.[train]'` in a clone."
        )


@click.command()
@click.option(
    "--episodes",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your own labelled episodes, as JSON lines, to tune the English scorer further on.",
)
@click.option("--data", type=FOLDER, help="A data folder with train/, to follow the whole recipe.")
@click.option(
    "--part",
    type=click.Choice([*_SCORERS, *(f"{name}-critic" for name in _SCORERS), *_SMALL_MODELS]),
    default="english",
    help="What to make: a scorer, a critic, or the weights for ranking, chapters or scenes.",
)
@click.option("--encoder", metavar="NAME", help="Another BERT or RoBERTa for a scorer.")
@click.option("-o", "--output", type=click.Path(file_okay=False, path_type=Path), required=True)
def train(
    episodes: Path | None, data: Path | None, part: str, encoder: str | None, output: Path
) -> None:
    """Tune the scorer, or make a shipped model anew. COLDOPEN_SCORER_DIR loads a scorer."""
    if bool(episodes) == bool(data):
        raise click.UsageError("Give either --episodes or --data.")
    if episodes and (encoder or part != "english"):
        raise click.UsageError("--part and --encoder go with --data.")
    need_training_extra()
    from coldopen.settings import read_settings
    from coldopen_app.cli.progress import bars
    from coldopen_models.analyser import Analyser
    from coldopen_models.datasets import verdicts
    from coldopen_models.datasets.bench import Bench
    from coldopen_models.training import chapters, critics, ranking, scenes, scorers

    settings = read_settings()
    output.mkdir(parents=True, exist_ok=True)
    with bars() as progress:
        on_step = partial(progress, "Training")
        if episodes:
            start = Analyser(settings).weights_to_tune("en")
            scorers.from_own_episodes(start, episodes, on_step).save(output)
        elif data and part == "ranking":
            ranking.fit(Bench(data, settings, progress=on_step), verdicts.episodes(data), output)
        elif data and part == "chapters":
            chapters.fit(Bench(data, settings, progress=on_step), output)
        elif data and part == "scenes":
            bench = Bench(data, settings, progress=on_step)
            scenes.fit_segmenter(bench, output)
        elif data and part.endswith("-critic"):
            start = Analyser(settings).weights_to_tune("en" if "english" in part else "xx")
            critics.train(start, verdicts.episodes(data), on_step).save(output)
        elif data:
            scorers.from_recipe(part, data, encoder, on_step).save(output)
    click.echo(output)


@click.command()
@click.option("--data", type=FOLDER, required=True, help="A data folder with train/ and check/.")
@click.option(
    "--table",
    "tables",
    type=click.Choice(_TABLES),
    multiple=True,
    help="Only this table; may be repeated. Default: all but the slow scenes and table-1.",
)
@click.option("--limit", type=click.IntRange(1), help="At most this many episodes a table.")
def evaluate(data: Path, tables: tuple[str, ...], limit: int | None) -> None:
    """Measure the models beside baselines. Prints Markdown."""
    need_training_extra()
    from coldopen.settings import read_settings
    from coldopen_app.cli.progress import bars
    from coldopen_models.datasets.bench import Bench
    from coldopen_models.evaluation import chapters, labels, narratives, podsumm, scenes, trailers

    makers = {
        "teasers": trailers.teasers,
        "descriptions": trailers.descriptions,
        "promos": labels.promos,
        "ads": trailers.ads,
        "passages": labels.passages,
        "languages": labels.languages,
        "stories": narratives.stories,
        "arc": narratives.arc,
        "chapters": chapters.chapters,
        "scenes": scenes.scenes,
        "table-1": podsumm.table_1,
    }
    for name in tables or _TABLES[:-2]:
        with bars() as progress:
            table = makers[name](Bench(data, read_settings(), limit, partial(progress, name)))
        click.echo(f"{table}\n")
