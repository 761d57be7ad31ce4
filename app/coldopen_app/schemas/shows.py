"""Shows."""

from datetime import datetime

from pydantic import BaseModel, Field, StrictBool, StrictInt

from coldopen.limits import MAX_FEED_ITEMS, MAX_LISTED_FEEDS
from coldopen.service.db.rows import Status
from coldopen.service.db.standings import Backfill
from coldopen.service.feeds.show_options import PastedAddress, ShowOptions
from coldopen.service.logins import WithoutLogin
from coldopen_app.schemas.episodes import Id, Position


class Following(ShowOptions):
    dry_run: StrictBool = Field(
        default=False, description="Tell what it would take, and queue nothing."
    )
    paused: StrictBool = Field(default=False, description="Start with the back-fill paused.")
    restore_deleted: StrictBool = Field(
        default=False, description="Bring back the episodes that were deleted."
    )
    newest: StrictInt | None = Field(
        default=None,
        ge=0,
        le=MAX_FEED_ITEMS,
        description="Queue only this many. A later request may ask for more.",
    )


class ShowRequest(Following):
    feed_url: PastedAddress = Field(examples=["https://example.com/feed.xml"])


class ImportRequest(Following):
    opml_url: PastedAddress | None = Field(default=None, description="The list's address.")
    opml: str | None = Field(default=None, description="Or the list itself, of up to 5 MB.")
    cursor: StrictInt = Field(default=0, ge=0, le=MAX_LISTED_FEEDS)


class ImportedFeed(BaseModel, extra="allow"):
    """Also holds what POST /v1/shows answers for this feed, unless it failed."""

    feed_url: str
    error: str | None = None


class ImportPage(BaseModel):
    feeds: list[ImportedFeed]
    next_cursor: int | None = Field(description="Ask again with it as `cursor`, for the rest.")


class ShowChanges(ShowOptions):
    feed_url: PastedAddress | None = Field(default=None, description="Where the feed has moved to.")


class ShowView(ShowOptions, extra="ignore"):
    id: Id
    title: str
    feed_url: WithoutLogin
    artwork_url: WithoutLogin | None
    feed_language: str | None
    created_at: datetime
    polled_at: datetime | None
    poll_error: str | None = Field(description="Why the feed could not be read the last time.")
    preview_feed: str = Field(description="The trailers' own feed, which needs no key.")
    backfill: Backfill
    episodes: dict[Status, int]
    left_out: int = Field(description="The cancelled episodes that lie beyond `newest`.")
    remakes: dict[Status, int] = Field(description="Each episode's latest remake.")
    withdrawn: int = Field(description="Episodes whose trailer holds a blocked phrase.")


class FollowedShow(ShowView):
    added: int = Field(description="The episodes that this request put on record.")
    warnings: list[str]


class ShowPage(BaseModel):
    shows: list[ShowView]
    next_cursor: str | None
    position: Position | None = Field(default=None, description="Only with `counted=true`.")


class Remaking(BaseModel):
    remaking: int
