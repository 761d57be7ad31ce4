"""Turns a window's tokens into words on the episode's timeline."""

import re
import unicodedata
from dataclasses import replace

from faster_whisper.tokenizer import Tokenizer

from coldopen.transcript import Word
from coldopen_models.speech.backend import Hypothesis
from coldopen_models.speech.windows import Window
from coldopen_models.speech.word_timing import refine_word_times

UNSPACED_LANGUAGES = {"ja", "km", "lo", "my", "th", "yue", "zh"}
_NARROW_MARK = re.compile("(?<=[\u3040-\u30ff\u3400-\u9fff])[,?!]")
_WIDE_MARKS = {",": "，", "?": "？", "!": "！"}


def words_of(hypothesis: Hypothesis, window: Window, tokenizer: Tokenizer) -> list[Word]:
    unspaced = tokenizer.language_code in UNSPACED_LANGUAGES
    words: list[Word] = []  # Timed within the window.
    first = 0
    for text, tokens in zip(*tokenizer.split_tokens_on_unicode(hypothesis.tokens), strict=True):
        last = first + len(tokens)
        piece = Word(
            text.replace("\ufffd", ""),
            hypothesis.times[first],
            hypothesis.times[last],
            min(hypothesis.probabilities[first:last]),
        )
        first = last
        if words and not _starts_word(piece.text, words[-1].text, unspaced):
            words[-1] = _joined(words[-1], piece)
        else:
            words.append(piece)
    if words and not unspaced:
        words[0] = replace(words[0], text=" " + words[0].text.lstrip())
    return refine_word_times([word for word in words if is_spoken(word.text)], window)


def is_spoken(text: str) -> bool:
    return any(character.isalnum() for character in text)


def _starts_word(text: str, before: str, unspaced: bool) -> bool:
    if not is_spoken(before):
        return False
    if not is_spoken(text):  # Only an opening mark belongs to what follows; French spaces its "?".
        return text.startswith(" ") and text.strip() not in ("?", "!", ":", ";", "»", "%", "...")
    wide = not (text[0].isascii() and before[-1].isascii())
    return text.startswith(" ") or (unspaced and wide and unicodedata.category(text[0]) != "Mn")


def _joined(word: Word, piece: Word) -> Word:
    text = word.text + piece.text
    if not is_spoken(piece.text):  # Punctuation takes up the pause after a word.
        # Chinese and Japanese sentences are told apart by their wide marks.
        return replace(word, text=_NARROW_MARK.sub(lambda mark: _WIDE_MARKS[mark[0]], text))
    if not is_spoken(word.text):
        return replace(piece, text=text)
    return Word(text, word.start, piece.end, min(word.confidence, piece.confidence))
