"""Chinese in the script that was asked for. Whisper has one code for both, and mixes them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from coldopen.text.languages import CHINESE_SCRIPTS, with_script
from coldopen.transcript import Word

# OpenCC's conversions of characters alone. Those of vocabulary would change what was said.
_CONVERSIONS = dict(zip(CHINESE_SCRIPTS, ("t2s", "s2tw"), strict=True))


def in_script(words: Sequence[Word], language: str | None) -> tuple[Word, ...]:
    conversion = language and _CONVERSIONS.get(with_script(language))
    if not conversion:
        return tuple(words)
    from opencc import OpenCC

    # All at once, since a character's form depends on its neighbours. Each stays one character.
    characters = iter(OpenCC(conversion).convert("".join(word.text for word in words)))
    return tuple(replace(w, text="".join(islice(characters, len(w.text)))) for w in words)
