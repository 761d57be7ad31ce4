"""Which packets of a codec decode to the same length, so that they can be counted unread."""

from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

import av

Packet: TypeAlias = "av.Packet[Any]"


def _mpeg_kind(packet: Packet, previous: Packet) -> Hashable:
    """The header's version, layer and rate."""
    head = bytes(memoryview(packet)[:3])
    return (head[1], head[2] & 0x0C) if len(head) == 3 and head >= b"\xff\xe0" else None


def _aac_kind(packet: Packet, previous: Packet) -> Hashable:
    """The rate in an ADTS header; without one, the rate cannot change."""
    head = bytes(memoryview(packet)[:3])
    return head[2] & 0x3C if len(head) == 3 and head >= b"\xff\xf0" else "raw"


def _vorbis_kind(packet: Packet, previous: Packet) -> Hashable:
    """The modes of two overlapping blocks. FFmpeg misstates a short block after a long one."""
    return (memoryview(previous)[0] & 0x0E, memoryview(packet)[0] & 0x0E)


def kind_of(codec: str) -> Callable[[Packet, Packet], Hashable]:
    """How to tell which packets decode to the same length. None means "decode it and see"."""
    if codec in {"mp2", "mp3"}:
        return _mpeg_kind
    if codec == "aac":
        return _aac_kind
    if codec == "vorbis":
        return _vorbis_kind
    if codec in {"alac", "flac", "opus"}:
        return lambda packet, previous: packet.duration or None
    if codec.startswith("pcm_"):
        return lambda packet, previous: packet.size
    return lambda packet, previous: None
