"""Bytes into text."""

import chardet


def decode(data: bytes) -> str:
    # With the old ISO, Mac and DOS code pages too, it misreads more Windows files.
    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
    )
    return data.decode(found["encoding"] or "utf-8", "replace")
