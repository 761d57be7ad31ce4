"""Bytes into text."""

import chardet

# What editors save. Each rarer code page takes more short Windows-1252 files for its own.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{number}" for number in (*range(1250, 1259), 866, 874, 932, 949)),
    *("gb18030", "big5hkscs", "euc_jis_2004", "iso2022_jp_2"),
    *("iso8859-2", "iso8859-5", "iso8859-7", "koi8-r", "koi8-u", "mac-roman"),
)


def decode(data: bytes) -> str:
    sample = data.replace(b"\r", b"\n")  # Or the line endings alone would decide for Mac Roman.
    found = chardet.detect(sample, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return data.decode(found["encoding"] or "utf-8", "replace")
