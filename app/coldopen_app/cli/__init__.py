"""The `coldopen` command. Its modules import late, so that `--help` is instant."""

import sys
from io import TextIOWrapper
from typing import Any

import click

from coldopen.errors import ColdopenError
from coldopen_app.cli import episodes, exports, feed, scenes, scorer, service


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ColdopenError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # Click ends quietly when a reader such as `head` has had enough.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from error


@click.group(
    cls=_Commands,
    commands=[
        episodes.trailer,
        episodes.transcribe,
        episodes.analyze,
        exports.chapters,
        exports.stories,
        exports.strip_promos,
        exports.arc,
        exports.report,
        scenes.scenes,
        feed.feed,
        service.serve,
        service.worker,
        service.reconcile,
        service.keys,
        scorer.train,
        scorer.evaluate,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="coldopen")
def main() -> None:
    """Turn podcast episodes into short trailers, as audio or captioned video."""
    if isinstance(sys.stdout, TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="surrogateescape")  # A file's name is printed as it is.
