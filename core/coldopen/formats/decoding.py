"""Bytes into text."""

# What editors save. Each rarer code page takes more short Windows-1252 files for its own.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{number}" for number in (*range(1250, 1259), 866, 874, 932, 949)),
    *("gb18030", "big5hkscs", "euc_jis_2004", "iso2022_jp_2"),
    *("iso8859-2", "iso8859-5", "iso8859-7", "koi8-r", "koi8-u", "mac-roman"),
)
_WINDOWS_1252 = {0xDC00 + n: bytes([n]).decode("cp1252", "replace") for n in range(128, 256)}


def with_strays_read(text: str) -> str:
    """Python escapes the bytes that are not UTF-8, as in a file's name. Most are from Windows."""
    return text.translate(_WINDOWS_1252)


def decode_utf8(data: bytes) -> str:
    return with_strays_read(data.decode("utf-8-sig", "surrogateescape"))


def _is_utf8_with_strays(data: bytes) -> bool:
    """Text in a code page forms UTF-8's longer sequences by chance, and far less often than not."""
    valid = data.decode("utf-8", "ignore")
    strays, beyond_ascii = (
        len(data) - len(valid.encode()),
        len(valid) - len(valid.encode("ascii", "ignore")),
    )
    return 0 < strays <= beyond_ascii and b"\0" not in data.rstrip(b"\0")


def decode(data: bytes) -> str:
    import chardet  # It takes a tenth of a second, and only this needs it.

    if _is_utf8_with_strays(data):
        return decode_utf8(data)
    sample = data.replace(b"\r", b"\n")  # Or the line endings alone would decide for Mac Roman.
    found = chardet.detect(sample, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return data.decode(found["encoding"] or "utf-8", "replace")
