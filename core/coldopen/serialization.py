"""Frozen values as versioned JSON.

A kind whose stored form has changed lists one step for each change in the class variable
`UPGRADES`, oldest first. A step takes the JSON value of one version and returns that of the next,
so the kind's version is one more than its number of steps. Only the outermost kind of a document
is asked: one that holds a changed kind needs a step too.
"""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from coldopen.errors import ColdopenError

Upgrades = Sequence[Callable[[Any], Any]]

T = TypeVar("T")


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _upgrades(kind: type) -> Upgrades:
    return getattr(kind, "UPGRADES", ())


def _version(kind: type) -> int:
    return len(_upgrades(kind)) + 1


def dump(value: object) -> bytes:
    kind: type = type(value)
    return b'{"version":%d,"value":%b}' % (_version(kind), _adapter(kind).dump_json(value))


def load(kind: type[T], data: bytes) -> T:
    document = json.loads(data)
    version, stored = document["version"], document["value"]
    if version > _version(kind):
        raise ColdopenError("This data was saved by a newer Coldopen; upgrade to read it.")
    for upgrade in _upgrades(kind)[version - 1 :]:
        stored = upgrade(stored)
    hashable: type = kind
    value: T = _adapter(hashable).validate_python(stored)
    return value
