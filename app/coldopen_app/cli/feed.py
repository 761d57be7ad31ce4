"""`feed`."""

import json
import os
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from coldopen import limits
from coldopen.errors import BadInputError, ColdopenError
from coldopen.styles import Style
from coldopen_app.cli import inputs, outputs
from coldopen_app.cli.inputs import vocabulary_option

if TYPE_CHECKING:
    from coldopen.service.db.database import Database
    from coldopen.service.db.rows import Show
    from coldopen.settings import Settings


@click.command()
@click.argument("url")
@click.option("--dry-run", is_flag=True, help="Tell what it would take, and queue nothing.")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="Make the trailers now, with no server, and save them in this folder.",
)
@click.option(
    "--newest",
    type=click.IntRange(0, limits.MAX_FEED_ITEMS),
    metavar="N",
    help="Queue only this many. A later run may ask for more.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(limits.MIN_TRAILER_SECONDS, limits.MAX_TRAILER_SECONDS),
    help=f"Each trailer's length.  [default: {limits.DEFAULT_TRAILER_SECONDS}]",
)
@click.option("--style", type=click.Choice([style.value for style in Style]))
@click.option("--language", metavar="CODE", help="Detected when left out.")
@vocabulary_option
@click.option("--block", multiple=True, metavar="PHRASE", help="Keep it out of the trailers.")
@click.option("--restore-deleted", is_flag=True, help="Bring back episodes that were deleted.")
@outputs.sound_options
@click.option(
    "--aspect", type=outputs.ASPECTS, multiple=True, help="Also make a video of this shape."
)
@outputs.picture_option
@click.option(
    "--format", type=click.Choice(["mp3", "m4a", "wav"]), default="mp3", help="Of what -o saves."
)
@click.option("--handoff", is_flag=True, help="With -o: also save the files for an audio editor.")
@click.option("--client", default="default", help="Whose show it is.")
def feed(
    url: str,
    dry_run: bool,
    output: Path | None,
    newest: int | None,
    block: tuple[str, ...],
    restore_deleted: bool,
    aspect: tuple[str, ...],
    format: str,
    handoff: bool,
    client: str,
    **given: Any,
) -> None:
    """Follow a show's RSS feed. It queues every episode for `serve`, and prints JSON.

    URL may also be an OPML list's address or file. Each of its shows then gets a line.
    """
    from pydantic import ValidationError

    from coldopen.service.db import stats, videos
    from coldopen.service.db.database import Database
    from coldopen.service.db.standings import standings
    from coldopen.service.episode_files import open_files
    from coldopen.service.feeds.estimate import forecast
    from coldopen.service.feeds.polling import follow
    from coldopen.service.feeds.show_options import ShowOptions
    from coldopen.service.sounds import SoundLibrary
    from coldopen.settings import read_settings
    from coldopen_app.cli.feed_files import Saver, store_sounds

    if not output and (handoff or format != "mp3"):
        raise click.UsageError("--format and --handoff are for the files that -o saves.")
    settings = read_settings()
    database, store = Database(settings), open_files(settings)
    sounds = {part: given.pop(part) for part in ("intro", "bed", "outro")}
    given |= {"blocked_phrases": block or None, "videos": [*dict.fromkeys(aspect)] or None}
    given |= {} if dry_run else store_sounds(SoundLibrary.of(store, client), sounds)
    try:
        choices = ShowOptions(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        raise click.UsageError(f"{fault['loc'][0]}: {fault['msg']}.") from error
    taken: list[Show] = []

    def take(address: str) -> dict[str, Any]:
        if dry_run:
            return asdict(forecast(database, settings, client, address, newest))
        if output:
            output.mkdir(parents=True, exist_ok=True)
        followed = follow(
            database, settings, client, address, choices, False, newest, restore_deleted
        )
        taken.append(show := followed.show)
        if aspect:
            videos.catch_up(database, show)
        if output:
            _work(settings, database, show)
        [standing] = standings(database, [show])
        facts = {"id": show.id, "title": show.title, "added": followed.added, **asdict(standing)}
        made = Saver(database, store, output, format, handoff).save(show) if output else {}
        return facts | made | {"warnings": followed.warnings}

    faults = []
    for outcome in _outcomes(url, settings, take):
        click.echo(json.dumps(outcome))
        if "error" in outcome:
            faults.append(f"{outcome['feed_url']}: {outcome['error']}")
        for trailer in outcome.get("trailers", ()):
            for reason in trailer["review"]:
                click.echo(f"Review before publishing: {trailer['file']}: {reason}", err=True)
    if output:
        faults += [fault for show in taken for fault in _failures(database, show)]
    elif taken and not stats.snapshot(database, settings.lease_seconds).workers:
        click.echo("No worker is running: start `coldopen serve`, or add -o FOLDER.", err=True)
    if faults:
        raise ColdopenError("\n  ".join(["Some episodes have no trailer, among them:", *faults]))


def _outcomes(
    given: str, settings: "Settings", take: Callable[[str], dict[str, Any]]
) -> Iterable[dict[str, Any]]:
    """Of one feed, or of each in an OPML list."""
    from coldopen.formats.feed_links import read_opml
    from coldopen.formats.rss_reader import FeedListError
    from coldopen.service.feeds import lists

    if os.path.isfile(given):  # noqa: PTH113 - Path.is_file raises for a long address.
        return lists.for_each(read_opml(inputs.head(Path(given), limits.MAX_FEED_BYTES)), take)
    if re.fullmatch(r"[^/]*\.(?:opml|xml|rss)|[./~].*\.opml", given, re.IGNORECASE):
        raise BadInputError(f"{given} does not exist.")
    try:
        return [take(given)]
    except FeedListError:
        return lists.for_each(lists.feeds_listed_at(given, settings.allow_hosts), take)


def _work(settings: "Settings", database: "Database", show: "Show") -> None:
    """Does this show's jobs and no others. A server's workers may take some of them meanwhile."""
    from coldopen.service.db import fair_queue, queue, retries, shows
    from coldopen.service.db.rows import PASSING_CAUSES
    from coldopen.service.episode_files import leave_mark, open_files, require_mark
    from coldopen.service.logs import start_logging
    from coldopen_worker.jobs.embedded import POLL_SECONDS
    from coldopen_worker.jobs.runner import Runner

    start_logging()
    # A database that others share has their storage too, which must not be mistaken.
    (require_mark if settings.database_url else leave_mark)(open_files(settings))
    shows.doubt_durations(database, show)  # A person is here to read the reason.
    for cause in PASSING_CAUSES:
        retries.retry_failed(database, show.client, cause, show.id)
    runner = Runner(settings, database)
    with runner.on_duty(which=shows.jobs_of(show)):
        while shows.has_work(database, show):
            queue.expire_leases(database)
            if jobs := fair_queue.next_up(database, 1, shows.jobs_of(show)):
                runner.run(jobs[0].id)
            else:
                time.sleep(POLL_SECONDS)


def _failures(database: "Database", show: "Show") -> list[str]:
    from coldopen.service.db import listing
    from coldopen.service.db.rows import Status
    from coldopen.service.logins import without_login

    wanted = listing.Filter(Status.FAILED, show_id=show.id)
    failed = listing.page(database, show.client, wanted, limit=10)
    return [without_login(f"{row['title'] or row['guid']}: {row['error']}") for row in failed]
