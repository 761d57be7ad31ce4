"""A short title for each chapter, in the episode's own words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from coldopen.analysis import YES, Sentence
from coldopen.structure.chapters.candidates import MAX_CHARACTERS, Candidate
from coldopen.structure.chapters.keywords import keywords
from coldopen.structure.chapters.ranker import ranked
from coldopen.structure.chapters.starts import is_ad_chapter
from coldopen.structure.stories import is_promo
from coldopen.text.languages import ENGLISH
from coldopen.text.sensitive import strong_language
from coldopen.weights import CHAPTERS_FOLDER

_CLAUSE_LANGUAGES = ("km", "lo", "my", "th", "yue", "zh")  # With no spaces, a phrase is a clause.
_BRIEF_WORDS = 300

Chapters = Sequence[Sequence[Sentence]]


def titles(chapters: Chapters, language: str) -> list[str]:
    texts = [*map(_subject_matter, chapters)]
    if language == ENGLISH:
        found = _english(chapters, texts)
    else:
        most, comma = (
            (1 if language in _CLAUSE_LANGUAGES else 2),
            "、" if language == "ja" else ", ",
        )
        found = (comma.join(names[:most]) for names in keywords(texts, language))
    return [
        _capitalised(shortened(title or chapter[0].text.removesuffix(".") or "…", MAX_CHARACTERS))
        for title, chapter in zip(found, chapters, strict=True)
    ]


def _subject_matter(chapter: Sequence[Sentence]) -> list[str]:
    """Without a plug or a greeting, unless there is little else."""
    said = [s for s in chapter if not is_promo(s) and s.scores.housekeeping < YES]
    return [s.text for s in (said if 4 * len(said) >= len(chapter) else chapter)]


def _english(chapters: Chapters, texts: Sequence[Sequence[str]]) -> Iterator[str]:
    used: set[frozenset[str]] = set()
    lists = ranked(texts, CHAPTERS_FOLDER)
    for index, (chapter, phrases) in enumerate(zip(chapters, lists, strict=True)):
        fresh = [one for one in phrases if frozenset(one.stems) not in used]
        # One word alone is a last resort, and so is what no player should show.
        fresh.sort(key=lambda one: (bool(strong_language(one.bare, ENGLISH)), len(one.tags) == 1))
        if is_ad_chapter(chapter):
            yield ": ".join(["Promo", *_advertiser(phrases)])
        elif len(chapters) > 1 and index in (0, len(chapters) - 1) and _is_formality(chapter):
            yield "Closing" if index else "Introduction"
        elif fresh:
            used.add(frozenset(fresh[0].stems))
            yield fresh[0].text
        else:
            yield ""


def _advertiser(phrases: Sequence[Candidate]) -> list[str]:
    """The name that is said most, if any is said twice."""
    names = Counter({one.bare: one.uses for one in phrases if set(one.tags) == {"P"}})
    return [name for name, uses in names.most_common(1) if uses > 1]


def _is_formality(chapter: Sequence[Sentence]) -> bool:
    words = sum(len(sentence.words) for sentence in chapter)
    formal = sum(len(s.words) for s in chapter if s.scores.housekeeping >= YES)
    return formal > 0 and (words <= _BRIEF_WORDS or 2 * formal > words)


def shortened(text: str, characters: int) -> str:
    if len(text) <= characters:
        return text
    kept = text[: characters - 1]
    return (kept.rpartition(" ")[0] or kept) + "…"


def _capitalised(title: str) -> str:
    """But "iPhone" stays as it is."""
    return title[:1].upper() + title[1:] if re.split("[ -]", title)[0].islower() else title
