"""The marks that end a sentence, in the scripts that Whisper writes."""

FULL_WIDTH_STOPS = ("。", "！", "？")  # No space follows these.
STOPS = (".", "!", "?", "؟", "।", *FULL_WIDTH_STOPS)
ELLIPSIS = "…"  # Not a stop: the speaker trails off, and the thought is unfinished.
CLOSING_MARKS = "\"'”’“»«」)"  # They may follow a stop. German closes a quotation with “ or «.


def has_stop(text: str) -> bool:
    return text.rstrip(CLOSING_MARKS).endswith(STOPS)
