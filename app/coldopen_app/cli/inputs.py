"""What the commands on episodes share: options, files and the cache of results."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from coldopen import limits
from coldopen.errors import BadInputError
from coldopen_app.cli import episode_cache

if TYPE_CHECKING:
    from coldopen.analysis import Analysis
    from coldopen.options import Options
    from coldopen.progress import Progress
    from coldopen.selection.clip_requests import Wanted
    from coldopen.settings import Settings
    from coldopen.storage import Files
    from coldopen.transcript import Transcript
    from coldopen_worker.pipeline.pipeline import Pipeline


class _LocalPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value).startswith(("http://", "https://")):
            self.fail("Give a file, not an address. `coldopen feed` takes a show's.", param, ctx)
        return super().convert(value, param, ctx)


Command = Callable[..., None]
FILE = _LocalPath(path_type=Path, readable=False)
_MEDIA_SUFFIXES = {"aac", "flac", "m3u", "m3u8", "m4a", "mp3", "mp4", "ogg", "opus", "wav"}

transcript_option = click.option(
    "--transcript", type=FILE, help="Use this timed transcript of the audio, such as an SRT."
)
vocabulary_option = click.option(
    "--vocabulary", metavar="NAMES", help="Names and terms to listen for, with commas between."
)


def speech_options(command: Command) -> Command:
    command = click.option("--model", metavar="NAME", help="A Whisper model or folder.")(command)
    return click.option("--language", metavar="CODE", help="Detected when left out.")(command)


def options(choices: dict[str, Any]) -> "Options":
    from pydantic import ValidationError

    from coldopen.options import Options

    try:
        return Options(**choices)
    except ValidationError as error:
        fault = error.errors()[0]
        raise click.BadParameter(_complaint(fault), param_hint=f"--{fault['loc'][0]}") from error


def _complaint(fault: Mapping[str, Any]) -> str:
    return f"{fault['msg'].removeprefix('Value error, ').rstrip('.')}."


def start(model: str | None) -> tuple["Settings", "Pipeline"]:
    from coldopen.settings import read_settings
    from coldopen_worker.pipeline.pipeline import Pipeline

    settings = read_settings()
    if model:
        settings = settings.model_copy(update={"model": model})
    return settings, Pipeline(settings)


def check_output(output: Path, inputs: list[Path | None]) -> None:
    """Before the slow work, and so that no input is overwritten."""
    if output.is_dir() or not os.access(output.parent, os.W_OK) or not output.parent.is_dir():
        raise BadInputError(f"{output} cannot be written: give a file in a folder that exists.")
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise BadInputError(f"{output} is an input: give the output another name.")


def analyse(
    path: Path, options: "Options", settings: "Settings", pipeline: "Pipeline", progress: "Progress"
) -> tuple["Analysis", "Files"]:
    """Of audio, a transcript or plain text; with the folder that keeps its results."""
    from coldopen.audio.decode import probe

    title = options.title
    if is_transcript(path):
        transcript, files = read_transcript(path, options.language), _cache(path, settings)
    else:
        title, files = title or probe(path).title, audio_cache(path, settings)
        transcript = pipeline.transcribe(
            path, options.language, files, progress, vocabulary=options.vocabulary
        )
    return pipeline.analyse(transcript, title or "", files, progress), files


class EpisodeReader:
    """Analyses episodes as `speech_options` ask, and shows the progress and the warnings."""

    def __init__(self, language: str | None, model: str | None) -> None:
        self._options = options({"language": language})
        self.settings, self._pipeline = start(model)

    def read(self, path: Path) -> tuple["Analysis", "Files"]:
        from coldopen_app.cli.progress import bars

        with bars() as progress:
            analysis, files = analyse(path, self._options, self.settings, self._pipeline, progress)
        for warning in analysis.warnings:
            click.echo(f"Warning: {path}: {warning}", err=True)
        return analysis, files


def is_transcript(path: Path) -> bool:
    from coldopen.formats.transcript_reader import is_text, unread_format

    # Text under such a name is a failed download or a playlist, which the decoder explains.
    if path.suffix[1:].lower() in _MEDIA_SUFFIXES:
        return False
    start = head(path, 4096)
    return is_text(start) or bool(unread_format(start))


def head(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise BadInputError(f"{path} cannot be read: {error.strerror}.") from error


def read_transcript(path: Path, language: str | None) -> "Transcript":
    from coldopen.formats import transcript_reader

    return transcript_reader.read_transcript(head(path, limits.MAX_TRANSCRIPT_BYTES + 1), language)


def read_clips(path: Path) -> list["Wanted"]:
    """A list of clips, or an object that has one as `clips`."""
    from pydantic import TypeAdapter, ValidationError

    from coldopen.selection.clip_requests import Wanted

    try:
        document = json.loads(head(path, limits.MAX_TRANSCRIPT_BYTES))
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{path} is not JSON: {error}.") from None
    listed = document.get("clips") if isinstance(document, dict) else document
    if not (listed and isinstance(listed, list)):
        raise BadInputError(f'{path} has no clips, such as [{{"start": 12.5, "end": 31}}].')
    try:
        return TypeAdapter(list[Wanted]).validate_python(listed)
    except ValidationError as error:
        fault = error.errors()[0]
        number, _, *field = fault["loc"]
        place = ", ".join([str(path), f"clip {int(number) + 1}", *map(str, field)])
        raise BadInputError(f"{place}: {_complaint(fault)}") from None


def audio_cache(path: Path, settings: "Settings") -> "Files":
    from coldopen.audio.decode import probe

    probe(path)  # A file that will be refused is not read through first.
    return _cache(path, settings)


def _cache(path: Path, settings: "Settings") -> "Files":
    """By content, so that a renamed file is known and an edited one is not."""
    from coldopen.storage import Files

    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    episode_cache.use(folder := settings.cache_dir / "episodes" / digest, settings.cache_bytes)
    return Files.in_folder(folder.parent).under(digest)
