"""Progress on stderr: bars on a terminal, a line a stage in a log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import Progress, TaskID

_LABELS = {
    "download": "Fetching a model",
    "transcribe": "Transcribing",
    "analyze": "Scoring sentences",
    "select": "Choosing passages",
    "render": "Cutting the trailer",
    "video": "Drawing the video",
}


@contextmanager
def bars() -> Iterator[Callable[[str, float], None]]:
    console = Console(stderr=True)
    tasks: dict[str, TaskID] = {}
    with Progress(
        console=console,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        disable=not console.is_terminal,
    ) as display:

        def report(stage: str, fraction: float) -> None:
            if stage not in tasks:
                if fraction >= 1:  # Its result was in the cache.
                    return
                label = _LABELS.get(stage, stage)
                tasks[stage] = display.add_task(label, total=1)
                if not console.is_terminal:
                    click.echo(f"{label}...", err=True)
            display.update(tasks[stage], completed=fraction)

        yield report
