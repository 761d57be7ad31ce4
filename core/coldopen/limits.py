"""The stated limits of an episode, a trailer and a feed."""

MAX_EPISODE_BYTES = 4 * 1000**3
MAX_EPISODE_SECONDS = 12 * 3600
MAX_TRANSCRIPT_BYTES = 50 * 1000**2
MAX_TRANSCRIPT_WORDS = 200_000  # Twelve hours at 275 words a minute.
MAX_SENTENCES = 25_000  # Twelve hours at one every 1.7 seconds.
MAX_TRANSCRIPT_CUES = 300_000  # A cue may be one of a word's tokens.
MAX_TRANSCRIPT_CHARACTERS = 4_000_000  # Rolling captions show each word three times.

MIN_TRAILER_SECONDS = 15
MAX_TRAILER_SECONDS = 120
DEFAULT_TRAILER_SECONDS = 60
MAX_TOP_K = 100
MAX_EDIT_SECONDS = 132  # The longest trailer, and the tenth by which any may miss its length.
MAX_EDIT_CLIPS = 200
MAX_CORRECTIONS = 5000  # Of an episode's words.
MAX_SOUNDBITES = 6
MAX_STING_SECONDS = 20  # Of an intro or an outro.
MAX_SOUNDS = 200  # Of one client.
MAX_SOUND_BYTES = 100 * 1000**2
DEFAULT_HANDLE_SECONDS = 2
MAX_HANDLE_SECONDS = 10

MAX_TITLE_CHARACTERS = 500
MAX_DESCRIPTION_CHARACTERS = 4000
MAX_VOCABULARY_CHARACTERS = 400  # About what Whisper's prompt has room for.
MAX_ADDRESS_CHARACTERS = 4000
MAX_FEED_BYTES = 50 * 1000**2
MAX_FEED_ITEMS = 20_000
MAX_LISTED_FEEDS = 2000
MAX_INLINE_LIST_BYTES = 5 * 1000**2  # That many feeds, each with its description.
# Tags, attributes or JSON objects. A parser takes 100 to 200 bytes for each.
MAX_DOCUMENT_NODES = 2_000_000
MAX_ARTWORK_BYTES = 20 * 1000**2


def amount(size: int) -> str:
    return f"{size / 1e9:g} GB" if size >= 1e9 else f"{size / 1e6:g} MB"
