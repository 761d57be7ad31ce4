"""Transcripts and analyses made to order."""

from coldopen.analysis import Analysis, Scores, Sentence
from coldopen.transcript import Transcript, Word

PLAIN = {"hook": 0.1, "opens": 0.5, "closes": 0.5, "independent": 0.7, "conclusive": 0.9}


def spoken(text, start=0.0, pace=0.35):
    return tuple(
        Word(f" {word}", start + index * pace, start + (index + 1) * pace)
        for index, word in enumerate(text.split())
    )


def transcript(text, language="en"):
    words = spoken(text)
    return Transcript(words, language, words[-1].end)


def unique(number, words=14):
    """A sentence that shares no word with any other."""
    return " ".join(f"W{number}x{place}" for place in range(words)) + "."


def analysis(lines, pauses=None):
    """Each line is a text and the scores in which it differs from a plain sentence."""
    sentences, time = [], 0.0
    for index, (text, scores) in enumerate(lines):
        words = spoken(text, time + (pauses[index] if pauses else 0.3))
        sentences.append(Sentence(words, Scores(**PLAIN | scores)))
        time = words[-1].end
    return Analysis(tuple(sentences), "en", time + 1, "made-up")


def plain(count, **special):
    """`plain(100, s7={...})` gives sentence 7 those scores."""
    return [(unique(number), special.get(f"s{number}", {})) for number in range(count)]


def chosen(edit):
    return [row for clip in edit.clips for row in range(*clip.sentences)]
