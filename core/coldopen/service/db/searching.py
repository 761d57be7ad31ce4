"""Search by the words of a title, alike in both databases."""

import unicodedata

import sqlalchemy as sa

from coldopen.service.db.rows import Episode
from coldopen.service.db.tables import shows

MAX_BYTES = 2000  # PostgreSQL cannot index a longer value.


def _folded(text: str) -> str:
    """SQLite knows case only in ASCII, and neither database ignores accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def search_text(*parts: str | None) -> str:
    return _folded(" ".join(filter(None, parts))).encode()[:MAX_BYTES].decode(errors="ignore")


def episode_search(transaction: sa.Connection, episode: Episode) -> str:
    query = sa.select(shows.c.title).where(shows.c.id == episode.show_id)
    show_title = transaction.execute(query).scalar() if episode.show_id else None
    return search_text(episode.title, episode.filename, episode.external_id, show_title)


def matching(column: sa.ColumnElement[str], query: str | None) -> list[sa.ColumnElement[bool]]:
    return [column.contains(word, autoescape=True) for word in _folded(query or "").split()]
