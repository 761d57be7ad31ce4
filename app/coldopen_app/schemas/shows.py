"""Shows."""

from datetime import datetime

from pydantic import BaseModel, Field, StrictBool, StrictInt

from coldopen.limits import MAX_FEED_ITEMS
from coldopen.service.db.rows import Status
from coldopen.service.db.shows import Backfill
from coldopen.service.feeds.show_options import Address, ShowOptions
from coldopen_app.schemas.episodes import Id


class ShowRequest(ShowOptions):
    feed_url: Address = Field(examples=["https://example.com/feed.xml"])
    dry_run: StrictBool = Field(
        default=False, description="Tell what it would take, and queue nothing."
    )
    paused: StrictBool = Field(default=False, description="Start with the back-fill paused.")
    newest: StrictInt | None = Field(
        default=None,
        ge=0,
        le=MAX_FEED_ITEMS,
        description="Queue only this many. A later request may ask for more.",
    )


class ShowChanges(ShowOptions):
    feed_url: Address | None = Field(default=None, description="Where the feed has moved to.")


class ShowView(ShowOptions, extra="ignore"):
    id: Id
    title: str
    feed_url: str
    artwork_url: str | None
    feed_language: str | None
    created_at: datetime
    polled_at: datetime | None
    poll_error: str | None = Field(description="Why the feed could not be read the last time.")
    preview_feed: str = Field(description="The trailers' own feed, which needs no key.")
    backfill: Backfill
    episodes: dict[Status, int]


class FollowedShow(ShowView):
    added: int = Field(description="The episodes that this request put on record.")
    warnings: list[str]


class ShowPage(BaseModel):
    shows: list[ShowView]
    next_cursor: str | None


class Remaking(BaseModel):
    remaking: int
