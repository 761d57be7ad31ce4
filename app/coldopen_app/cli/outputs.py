"""What `trailer` writes: sound or video, with the show's own music, and files for an editor."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import TYPE_CHECKING, Any, Self

import click

from coldopen import limits
from coldopen.errors import BadInputError
from coldopen.styles import Aspect, Picture
from coldopen_app.cli import inputs
from coldopen_app.cli.inputs import Command

if TYPE_CHECKING:
    from coldopen.audio.decode import Cover
    from coldopen.audio.show_sound import ShowSound
    from coldopen.edit_list import Trailer

ASPECTS = click.Choice([aspect.value for aspect in Aspect])
_VIDEO = ".mp4"
# Any other name gets an MP3, which under one of these would mislead players and platforms.
_UNWRITTEN = re.compile(r"\.(aac|aiff?|avi|flac|gif|m4[bv]|mkv|mov|og[agv]|opus|webm|wm[av])")


def sound_options(command: Command) -> Command:
    for name, text in (
        ("--outro", "A closing tag."),
        ("--bed", "Music that ducks under the speech and fades out."),
        ("--intro", "An opening sting."),
    ):
        command = click.option(name, type=inputs.FILE, metavar="FILE", help=text)(command)
    return command


picture_option = click.option(
    "--picture",
    type=click.Choice([picture.value for picture in Picture]),
    help="What a video shows. Default: the source's own picture, if it has one.",
)


def output_options(command: Command) -> Command:
    for option in (
        click.option(
            "--handles",
            type=click.FloatRange(0, limits.MAX_HANDLE_SECONDS),
            default=limits.DEFAULT_HANDLE_SECONDS,
            metavar="N",
            help="Seconds to spare on each side of those clips.",
        ),
        click.option(
            "--handoff",
            type=inputs.FILE,
            metavar="FOLDER",
            help="Also write each clip as WAV, and the cuts for Audacity and Reaper. Or a .zip.",
        ),
        sound_options,
        click.option(
            "--show", metavar="NAME", help="Above a video's title. Default: the album tag."
        ),
        click.option(
            "--cover",
            type=inputs.FILE,
            metavar="FILE",
            help="A picture in place of the episode's cover.",
        ),
        picture_option,
        click.option("--aspect", type=ASPECTS, help="A video's shape.  [default: 9:16]"),
        click.option(
            "-o",
            "--output",
            type=inputs.FILE,
            help="An .mp3, .m4a, .wav or, for a video, .mp4. "
            "Default: EPISODE's name with .trailer.mp3, here.",
        ),
    ):
        command = option(command)
    return command


@dataclass(frozen=True)
class Outputs:
    output: Path
    aspect: str | None
    picture: str | None
    cover: Path | None
    show: str | None
    intro: Path | None
    bed: Path | None
    outro: Path | None
    handoff: Path | None
    handles: float

    @classmethod
    def take(cls, given: dict[str, Any], episode: Path, *others: Path | None) -> Self:
        """Removes its own options from those given, and checks them before the slow work."""
        values = {field.name: given.pop(field.name) for field in fields(cls)}
        for_video = next((f"--{n}" for n in ("aspect", "picture", "show") if values[n]), None)
        suffix = _VIDEO if for_video else ".mp3"
        values["output"] = values["output"] or Path(f"{episode.stem}.trailer{suffix}")
        wanted = cls(**values)
        if for_video and not wanted.is_video:
            raise click.UsageError(f"{for_video} is for a video: give an output that ends in .mp4.")
        if _UNWRITTEN.fullmatch(suffix := wanted.output.suffix.lower()):
            raise click.UsageError(f"Coldopen writes .mp3, .m4a, .wav and .mp4, but not {suffix}.")
        sources = [episode, *others, wanted.cover, wanted.intro, wanted.bed, wanted.outro]
        inputs.check_output(wanted.output, sources)
        if (target := wanted.handoff) and target.suffix.lower() == ".zip":
            inputs.check_output(target, sources)
        elif target and not (target.is_dir() or (not target.exists() and target.parent.is_dir())):
            raise BadInputError(f"{target} is not a folder, and cannot be made one.")
        return wanted

    @property
    def is_video(self) -> bool:
        return self.output.suffix.lower() == _VIDEO

    def read_sound(self) -> "ShowSound":
        from coldopen.audio.show_sound import ShowSound

        return ShowSound.read({"intro": self.intro, "bed": self.bed, "outro": self.outro})

    def read_cover(self) -> "Cover | None":
        from coldopen.audio.artwork import cover_of

        try:
            return cover_of(self.cover.read_bytes()) if self.cover else None
        except BadInputError as error:
            raise BadInputError(f"The cover cannot be used. {error}") from error

    def write(
        self,
        episode: Path,
        title: str | None,
        make: "Callable[..., Trailer]",
        progress: Callable[[str, float], None],
    ) -> "Trailer":
        """`make` writes the trailer's sound to a file, and takes a `cover`."""
        from coldopen.audio.handoff import write_handoff

        cover = self.read_cover()
        if self.is_video:
            with TemporaryDirectory() as folder:
                trailer = make(sound := Path(folder, "sound.wav"))
                trailer = self._video(trailer, sound, episode, title, cover, progress)
        else:
            trailer = make(self.output, cover=cover)
        if self.handoff:
            write_handoff(episode, trailer.edit.clips, self.handles, self.handoff)
        return trailer

    def _video(
        self,
        trailer: "Trailer",
        sound: Path,
        episode: Path,
        title: str | None,
        cover: "Cover | None",
        progress: Callable[[str, float], None],
    ) -> "Trailer":
        from coldopen.audio.decode import probe
        from coldopen.video.render import render_video

        began, media = perf_counter(), probe(episode)
        warnings = render_video(
            trailer,
            sound,
            self.output,
            Aspect(self.aspect or Aspect.PORTRAIT),
            title or media.title or episode.stem,
            self.show or media.tags.get("album", ""),
            cover or media.cover,
            None if self.picture == Picture.COVER else episode,
            lambda fraction: progress("video", fraction),
        )
        timings = trailer.timings | {"video": perf_counter() - began}
        return replace(trailer, warnings=trailer.warnings + warnings, timings=timings)
