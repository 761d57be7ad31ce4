"""The commands that export chapters, stories, the text without promos, the arc and the report."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from coldopen.errors import BadInputError, ColdopenError, UntimedError
from coldopen_app.cli import inputs
from coldopen_app.cli.inputs import EpisodeReader

if TYPE_CHECKING:
    from coldopen.analysis import Analysis
    from coldopen.audio.decode import Media
    from coldopen.formats.transcript_writer import Format
    from coldopen.structure.catalogue.report import Entry

_EXCERPT_CHARACTERS = 70


@click.command()
@click.argument("episode", type=inputs.FILE)
@click.option("-o", "--output", type=inputs.FILE, help="Also write this MP3, with ID3 chapters.")
@inputs.transcript_option
@inputs.speech_options
def chapters(episode: Path, output: Path | None, transcript: Path | None, **speech: Any) -> None:
    """Print an episode's chapters as Podcasting 2.0 JSON."""
    from coldopen.audio.export import copy_with_chapters
    from coldopen.structure.chapters.outline import chapters_json, timed_chapters
    from coldopen.structure.chapters.written_titles import write_titles

    if output:
        inputs.check_output(output, [episode, transcript])
        if output.suffix.lower() != ".mp3":
            raise BadInputError("The copy with chapters is an MP3: give a name that ends in .mp3.")
        media = _media(episode)
    reader = EpisodeReader(**speech)
    analysis, files = reader.read(transcript or episode)
    found, warning = write_titles(timed_chapters(analysis), analysis, reader.settings, files)
    if warning:
        click.echo(f"Warning: {warning}", err=True)
    if output:
        copy_with_chapters(episode, media, found, output)
    click.echo(chapters_json(found).encode(), nl=False)


@click.command()
@click.argument("episode", type=inputs.FILE)
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write each story into this folder, as EPISODE's name with .story-N.mp3.",
)
@inputs.transcript_option
@inputs.speech_options
def stories(episode: Path, output: Path | None, transcript: Path | None, **speech: Any) -> None:
    """List the stories that an episode tells."""
    from coldopen.audio.export import export_clip
    from coldopen.edit_list import clip_of_sentences
    from coldopen.structure.stories import narrativity, story_spans

    if output:
        media = _media(episode)
        output.mkdir(parents=True, exist_ok=True)
    analysis, _ = EpisodeReader(**speech).read(transcript or episode)
    if output and analysis.timing == "none":
        raise UntimedError
    spans = story_spans(analysis.sentences)
    click.echo(f"Stories: {len(spans)}. Narrativity: {narrativity(analysis.sentences):.2f}.")
    for number, span in enumerate(spans, 1):
        click.echo(f"{number}. {_line(analysis, span)}")
        if output:
            file = output / f"{episode.stem}.story-{number}.mp3"
            title = f"Story {number}: {media.title or episode.stem}"
            export_clip(episode, media, clip_of_sentences(analysis, span, "story"), file, title)
            click.echo(f"   {file}")


@click.command()
@click.argument("episode", type=inputs.FILE)
@click.option("--format", type=click.Choice(["txt", "json", "vtt", "srt"]), default="txt")
@inputs.speech_options
def strip_promos(episode: Path, format: "Format", **speech: Any) -> None:
    """Print an episode's transcript without its ads and plugs."""
    from coldopen.formats.transcript_writer import write_transcript
    from coldopen.structure.stories import ad_spans, without_promos

    analysis, _ = EpisodeReader(**speech).read(episode)
    if analysis.timing == "none" and format != "txt":
        raise BadInputError("This text has no times, so it can only be written as txt.")
    for span in ad_spans(analysis.sentences):
        click.echo(f"Left out: {_line(analysis, span)}", err=True)
    click.echo(write_transcript(without_promos(analysis), format).encode(), nl=False)


@click.command()
@click.argument("episode", type=inputs.FILE)
@inputs.speech_options
def arc(episode: Path, **speech: Any) -> None:
    """Print a plot of an episode's narrative arc, as SVG."""
    from coldopen.structure.arc.curves import MIN_WORDS, narrative_arc
    from coldopen.structure.arc.dictionary import load_dictionary
    from coldopen.structure.arc.plot import arc_svg

    reader = EpisodeReader(**speech)
    dictionary = load_dictionary(reader.settings.arc_dictionary)
    found = narrative_arc(reader.read(episode)[0], dictionary)
    if found is None:
        raise BadInputError(f"An arc needs at least {MIN_WORDS} words of English outside promos.")
    click.echo(arc_svg(found).encode(), nl=False)


@click.command()
@click.argument("shows", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--csv", type=inputs.FILE, help="Also write the table to this file.")
@click.option("--chart", type=inputs.FILE, help="Also write a bar chart to this SVG file.")
@inputs.speech_options
def report(shows: tuple[Path, ...], csv: Path | None, chart: Path | None, **speech: Any) -> None:
    """Compare narrativity by show, feed category and topic.

    Each of SHOWS is a folder of one show's episodes, as audio or transcripts, or an episode in such
    a folder. The show's RSS feed, saved there too, gives its name and categories.
    """
    from coldopen.structure.arc.dictionary import load_dictionary
    from coldopen.structure.catalogue.report import Entry, catalogue_report
    from coldopen.structure.catalogue.report_formats import report_csv, report_svg, report_table
    from coldopen_app.cli.show_folders import episodes_in

    episodes = episodes_in(shows)
    for output in filter(None, (csv, chart)):
        inputs.check_output(output, [*episodes])
    reader = EpisodeReader(**speech)
    failed = []

    def entries() -> Iterator["Entry"]:
        for path, show in episodes.items():
            try:
                analysis, _ = reader.read(path)
            except BadInputError as error:
                failed.append(path)
                click.echo(f"Error: {path}: {error}", err=True)
            else:
                yield Entry(show.name, show.categories, analysis)

    found = catalogue_report(entries(), load_dictionary(reader.settings.arc_dictionary))
    click.echo(report_table(found), nl=False)
    if csv:  # Without the byte order mark, Excel takes UTF-8 for its own code page.
        csv.write_text(report_csv(found), "utf-8-sig", newline="")
    if chart:
        chart.write_text(report_svg(found), "utf-8")
    if failed:
        raise ColdopenError(f"The report lacks {len(failed)} of the {len(episodes)} files.")


def _media(episode: Path) -> "Media":
    from coldopen.audio.decode import probe

    if inputs.is_transcript(episode):
        raise BadInputError(
            "--output needs the episode's audio; its transcript goes after --transcript."
        )
    return probe(episode)


def _line(analysis: "Analysis", span: tuple[int, int]) -> str:
    sentences = analysis.sentences[slice(*span)]
    text = " ".join(sentence.text for sentence in sentences)
    excerpt = text[:_EXCERPT_CHARACTERS] + "…" * (len(text) > _EXCERPT_CHARACTERS)
    if analysis.timing == "none":
        return excerpt
    start, end = (divmod(int(time), 60) for time in (sentences[0].start, sentences[-1].end))
    return "{}:{:02} to {}:{:02} {}".format(*start, *end, excerpt)
