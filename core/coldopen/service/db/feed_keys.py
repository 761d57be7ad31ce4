"""Which episode each of a feed's items is."""

import hashlib
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import Any

from coldopen.formats.rss_reader import Item
from coldopen.service.logins import without_login


def _hash(identity: str) -> str:
    return hashlib.sha256(identity.encode()).hexdigest()[:32]


def _is_other(row: Any, item: Item) -> bool:
    return bool(
        row.url != item.url and (row.title, row.published_at) != (item.title, item.published_at)
    )


def _bare(url: str) -> str:
    return without_login(url).partition("?")[0]


def aliases(item: Any) -> list[str]:
    """What an item or its episode is known by when its only GUID is an address that expires."""
    found = [f"address\n{_bare(item.url)}\n{item.published_at or item.title}"]
    if item.title and item.published_at:  # Some hosts sign the path instead.
        found.append(f"title\n{item.title}\n{item.published_at}")
    return [*map(_hash, found)]


def _earlier_keys(
    items: Sequence[Item], known: Mapping[str, Any], seen: Container[str]
) -> dict[str, str]:
    """By GUID, for the items that are on record under an earlier address."""
    unseen = [i for i in items if _bare(i.guid) == _bare(i.url) and _hash(i.guid) not in seen]
    if not unseen:
        return {}
    listed = {_hash(item.guid) for item in items}
    owners = {
        alias: key for key, row in known.items() if key not in listed for alias in aliases(row)
    }
    uses = Counter(alias for item in items for alias in aliases(item))
    return {
        item.guid: owners.get(alias, alias)
        for item in unseen
        for alias in aliases(item)
        if uses[alias] == 1 and (alias in owners or alias in seen)
    }


def keyed(items: Sequence[Item], known: Mapping[str, Any], seen: Container[str]) -> dict[str, Item]:
    """The items by their keys, in order. `seen` has the keys of `known` and of deleted episodes.

    Some feeds give many episodes one GUID. The first to be imported has the GUID's own key, and
    the others are told apart by date and title.
    """
    uses = Counter(item.guid for item in items)
    earlier = _earlier_keys(items, known, seen)
    found: dict[str, Item] = {}
    for item in reversed(items):
        plain = earlier.get(item.guid) or _hash(item.guid)
        exact = _hash(f"{item.guid}\n{item.published_at}\n{item.title}")
        taken = uses[item.guid] > 1 and plain in known and _is_other(known[plain], item)
        found[exact if taken or exact in seen or plain in found else plain] = item
    return dict(reversed(found.items()))
