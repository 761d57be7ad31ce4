"""The containers that are read, and which of them a file is."""

import os
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import av
from mutagen.id3 import BitPaddedInt

# Playlists and concat scripts are left out: they would make FFmpeg read other files.
FORMATS = (
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,eac3,flac,flv,loas,matroska,mov,mp3,mpeg,mpegts,ogg,"
    "w64,wav,wv"
)
OPTIONS = {"format_whitelist": FORMATS, "protocol_whitelist": "file"}
PROBE_BYTES = 1 << 20  # As far as FFmpeg looks.


def format_behind_tags(path: Path) -> str | None:
    """Where ID3 tags hide the sound from FFmpeg, which would then go by the file's name."""
    with suppress(OSError, av.FFmpegError), path.open("rb") as file:
        while (header := file.read(10)).startswith(b"ID3"):
            file.seek(BitPaddedInt(header[6:]), os.SEEK_CUR)
        if file.tell() > PROBE_BYTES / 2:
            sound = BytesIO(header + file.read(PROBE_BYTES))
            with av.open(sound, "r", container_options=OPTIONS, metadata_errors="replace") as found:
                return found.format.name.partition(",")[0]
    return None
