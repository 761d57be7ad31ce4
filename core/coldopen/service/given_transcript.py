"""The transcript that comes with an upload. A child process may read it, so this imports little."""

from coldopen import serialization
from coldopen.errors import BadInputError
from coldopen.formats.transcript_reader import read_transcript


def to_stored(data: bytes, language: str | None) -> bytes:
    transcript = read_transcript(data, language)
    if transcript.timing == "none":
        raise BadInputError("The transcript has no times; send JSON, WebVTT or SRT.")
    return serialization.dump(transcript)
