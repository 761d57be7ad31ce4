"""Frozen values as versioned JSON."""

import json
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from coldopen.errors import ColdopenError

FORMAT_VERSION = 1

T = TypeVar("T")


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def dump(value: object) -> bytes:
    kind: type = type(value)
    return b'{"version":%d,"value":%b}' % (FORMAT_VERSION, _adapter(kind).dump_json(value))


def load(kind: type[T], data: bytes) -> T:
    document = json.loads(data)
    if document["version"] > FORMAT_VERSION:
        raise ColdopenError("This data was saved by a newer Coldopen; upgrade to read it.")
    hashable: type = kind
    value: T = _adapter(hashable).validate_python(document["value"])
    return value
