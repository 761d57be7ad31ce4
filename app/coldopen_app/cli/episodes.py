"""The commands that work on episodes: `trailer`, `transcribe` and `analyze`."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from coldopen import limits
from coldopen.errors import BadInputError, ColdopenError
from coldopen.styles import Style
from coldopen_app.cli import inputs
from coldopen_app.cli.inputs import Command
from coldopen_app.cli.outputs import Outputs, output_options

if TYPE_CHECKING:
    from coldopen.formats.transcript_writer import Format
    from coldopen.options import Options

_PARTS = ("chapters", "stories", "scenes", "ads")


def _selection_options(command: Command) -> Command:
    seconds = click.FloatRange(limits.MIN_TRAILER_SECONDS, limits.MAX_TRAILER_SECONDS)
    styles = click.Choice([style.value for style in Style])
    for option in (
        click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
        inputs.vocabulary_option,
        click.option("--description", help="The episode's notes, as plain text."),
        click.option("--title", help="The episode's title. Default: its tag."),
        click.option(
            "--top-k",
            type=click.IntRange(1, limits.MAX_TOP_K),
            metavar="K",
            help="Take the K best sentences, as PodSumm does, whatever their length.",
        ),
        click.option(
            "--soundbite",
            type=click.IntRange(1, limits.MAX_SOUNDBITES),
            default=1,
            metavar="N",
            help="With --style soundbite: take the Nth best.",
        ),
        click.option("--style", type=styles, default=Style.TRAILER.value, help="What to look for."),
        click.option(
            "--seconds",
            type=seconds,
            default=limits.DEFAULT_TRAILER_SECONDS,
            metavar="N",
            help="The trailer's length.",
        ),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("episode", type=inputs.FILE)
@output_options
@click.option(
    "--clips",
    type=inputs.FILE,
    help="Render the clips in this JSON file, such as an edited copy of what --json prints.",
)
@_selection_options
@inputs.transcript_option
@inputs.speech_options
def trailer(
    episode: Path,
    clips: Path | None,
    transcript: Path | None,
    model: str | None,
    as_json: bool,
    **choices: Any,
) -> None:
    """Make an episode's trailer."""
    from coldopen.results.trailer import describe
    from coldopen_app.cli.progress import bars

    outputs = Outputs.take(choices, episode, transcript, clips)
    wanted = inputs.read_clips(clips) if clips else ()
    if episode.suffix.lower() in (".srt", ".vtt") and inputs.is_transcript(episode):
        raise BadInputError("A trailer needs the audio; its transcript goes after --transcript.")
    options, sound = inputs.options(choices), outputs.read_sound()
    settings, pipeline = inputs.start(model)
    supplied = inputs.read_transcript(transcript, options.language) if transcript else None
    files = inputs.audio_cache(episode, settings)
    with bars() as progress:
        make = partial(
            pipeline.trailer,
            episode,
            options=options,
            files=files,
            progress=progress,
            transcript=supplied,
            wanted=wanted,
            sound=sound,
        )
        made = outputs.write(episode, options.title, make, progress)
    result = describe(made) | {"output": str(outputs.output)}
    _show(result, as_json, f"{outputs.output} ({result['duration']:.0f} s)", options)


@click.command()
@click.argument("episode", type=inputs.FILE)
@click.option("--format", type=click.Choice(["txt", "json", "vtt", "srt"]), default="txt")
@inputs.vocabulary_option
@inputs.speech_options
def transcribe(episode: Path, format: "Format", model: str | None, **choices: Any) -> None:
    """Print an episode's transcript."""
    from coldopen.formats.transcript_writer import write_transcript
    from coldopen_app.cli.progress import bars

    options = inputs.options(choices)
    settings, pipeline = inputs.start(model)
    files = inputs.audio_cache(episode, settings)
    with bars() as progress:
        transcript = pipeline.transcribe(
            episode, options.language, files, progress, vocabulary=options.vocabulary
        )
    for warning in transcript.warnings:
        click.echo(f"Warning: {warning}", err=True)
    click.echo(write_transcript(transcript, format).encode(), nl=False)


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False))
@_selection_options
@inputs.speech_options
def analyze(files: tuple[str, ...], model: str | None, as_json: bool, **choices: Any) -> None:
    """Score episodes and show the picks, without cutting them.

    Each of FILES is audio, a transcript or plain text.
    """
    from coldopen.results.trailer import describe_analysis
    from coldopen.structure.chapters.written_titles import kept_titles
    from coldopen_app.cli.progress import bars

    options = inputs.options(choices)
    settings, pipeline = inputs.start(model)
    failed = False
    for name in files:
        try:
            with bars() as progress:
                analysis, kept = inputs.analyse(Path(name), options, settings, pipeline, progress)
                edit = pipeline.select(analysis, options, kept)
            titles = kept_titles(settings, kept)
            result = describe_analysis(analysis, edit, settings.arc_dictionary, titles)
        except ColdopenError as error:
            failed = True
            click.echo(f"Error: {name}: {error}", err=True)
            if as_json:
                click.echo(json.dumps({"file": name, "error": str(error)}))
        else:
            _show({"file": name} | result, as_json, name, options)
    if failed:
        raise SystemExit(1)


def _place(clip: dict[str, Any]) -> str:
    return "" if clip["start"] is None else "{}:{:02} ".format(*divmod(int(clip["start"]), 60))


def _show(result: dict[str, Any], as_json: bool, heading: str, options: "Options") -> None:
    for warning in result["warnings"]:
        click.echo(f"Warning: {warning}", err=True)
    if as_json:
        click.echo(json.dumps(result))
        return
    click.echo(heading)
    for clip in result["clips"]:
        click.echo(f"\n{_place(clip)}{clip['reason']}\n  {clip['text']}")
    if options.style is Style.SOUNDBITE:
        numbers = (n for n in range(1, limits.MAX_SOUNDBITES + 1) if n != options.soundbite)
        for number, clip in zip(numbers, result["runners_up"], strict=False):
            click.echo(f"\n{_place(clip)}Or take --soundbite {number}:\n  {clip['text']}")
    if "narrativity" in result:
        counts = (f"{name}: {len(result[name])}" for name in _PARTS)
        click.echo(f"\nNarrativity: {result['narrativity']:.2f}; {'; '.join(counts)}.")
    if result["strong_language"]:
        click.echo(f"\nStrong language: {', '.join(result['strong_language'])}.")
    for reason in result["review"]:
        click.echo(f"\nReview before publishing: {reason}")
