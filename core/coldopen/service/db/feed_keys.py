"""Which episode each of a feed's items is."""

import hashlib
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import Any

from coldopen.formats.rss_reader import Item


def _hash(identity: str) -> str:
    return hashlib.sha256(identity.encode()).hexdigest()[:32]


def _is_other(row: Any, item: Item) -> bool:
    return bool(
        row.url != item.url and (row.title, row.published_at) != (item.title, item.published_at)
    )


def keyed(items: Sequence[Item], known: Mapping[str, Any], seen: Container[str]) -> dict[str, Item]:
    """The items by their keys, in order. `seen` has the keys of `known` and of deleted episodes.

    Some feeds give many episodes one GUID. The first to be imported has the GUID's own key, and
    the others are told apart by date and title.
    """
    uses = Counter(item.guid for item in items)
    found: dict[str, Item] = {}
    for item in reversed(items):
        plain = _hash(item.guid)
        exact = _hash(f"{item.guid}\n{item.published_at}\n{item.title}")
        taken = uses[item.guid] > 1 and plain in known and _is_other(known[plain], item)
        found[exact if taken or exact in seen or plain in found else plain] = item
    return dict(reversed(found.items()))
