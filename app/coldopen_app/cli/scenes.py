"""The `scenes` commands, which write and read brat standoff."""

from functools import partial
from pathlib import Path

import click

from coldopen.errors import BadInputError
from coldopen_app.cli import inputs
from coldopen_app.cli.scorer import FOLDER, need_training_extra

_output = click.option(
    "-o", "--output", type=click.Path(file_okay=False, path_type=Path), required=True
)


@click.group()
def scenes() -> None:
    """Export scenes to brat; train and evaluate on its files."""


@scenes.command()
@click.argument("file", type=inputs.FILE)
@_output
@inputs.speech_options
def export(file: Path, output: Path, language: str | None, model: str | None) -> None:
    """Write the scenes of audio, a transcript or plain text as NAME.txt and NAME.ann."""
    from coldopen.structure.scenes import brat
    from coldopen.structure.scenes.segmentation import segment

    paths = [output / f"{file.stem}{suffix}" for suffix in (".txt", ".ann")]
    for path in paths:
        if path.exists():  # It may be the input, or hold someone's corrections.
            raise BadInputError(f"{path} exists already: give another folder.")
    output.mkdir(parents=True, exist_ok=True)
    analysis, _ = inputs.EpisodeReader(language, model).read(file)
    text, offsets = brat.lines([sentence.text for sentence in analysis.sentences])
    annotations = brat.write(text, offsets, segment(analysis.sentences, analysis.language))
    for path, content in zip(paths, (text, annotations), strict=True):
        path.write_bytes(content.encode())
        click.echo(path)
    if not (configuration := output / "annotation.conf").exists():
        configuration.write_bytes(brat.CONFIGURATION.encode())


@scenes.command()
@click.argument("folder", type=FOLDER)
@_output
def train(folder: Path, output: Path) -> None:
    """Tune the English scorer on FOLDER's scenes. COLDOPEN_SCORER_DIR loads the result."""
    need_training_extra()
    from coldopen.settings import read_settings
    from coldopen_app.cli.progress import bars
    from coldopen_models.analyser import Analyser
    from coldopen_models.datasets.works import from_brat
    from coldopen_models.training.scenes import tune_scorer

    works, settings = from_brat(folder), read_settings()
    output.mkdir(parents=True, exist_ok=True)
    start = Analyser(settings).weights_to_tune("en")
    with bars() as progress:
        tune_scorer(start, works, lambda done: progress("Training", done)).save(output)
    click.echo(output)


@scenes.command()
@click.argument("folder", type=FOLDER)
@click.option("--against", type=FOLDER, help="Measure agreement with these annotations instead.")
@click.option("--compare", is_flag=True, help="Also train the CRF and BERT detectors, in folds.")
@click.option("--tolerance", type=click.IntRange(0), default=3, metavar="N", help="In sentences.")
def evaluate(folder: Path, against: Path | None, compare: bool, tolerance: int) -> None:
    """Measure the segmenter on FOLDER's scenes, by F1 and Cohen's kappa. Prints Markdown."""
    need_training_extra()
    from coldopen.settings import read_settings
    from coldopen_app.cli.progress import bars
    from coldopen_models.datasets.bench import Bench
    from coldopen_models.datasets.works import from_brat
    from coldopen_models.evaluation import agreement, scenes

    works = from_brat(folder)
    with bars() as progress:
        bench = Bench(folder, read_settings(), progress=partial(progress, "Evaluating"))
        tables = [
            agreement.annotators(works, from_brat(against), tolerance)
            if against
            else scenes.product(bench, works, tolerance)
        ]
        if compare:
            tables.append(scenes.comparison(bench, works, tolerance))
    click.echo("\n\n".join(tables))
