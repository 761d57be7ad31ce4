"""The phrases of a sentence that could name a subject."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from coldopen.text.english import EMPTY_WORDS, USAGE_FILE, Table, read_table, word_set
from coldopen.text.languages import ENGLISH
from coldopen.weights import CHAPTERS_FOLDER

_MARKS = r",;:!?…\"“”„«»()\[\]<>{}*~_|—–，。！？、：；「」（）؟،।¿¡"
# In a script without spaces, a token is a clause.
_TOKEN = re.compile(rf"[^\s{_MARKS}.]+(?:\.[^\s{_MARKS}.]+)*|\S")
_BEFORE_VERBS = word_set("""
i we you they he she it who to can could will would should might must don't didn't doesn't can't
won't i'm we're you're they're i've we've you've i'll we'll you'll i'd let's just
""")
# The show talking about itself.
_SHOP_TALK = word_set("""
co-host cohost episode episodes guest guests host listener listeners podcast sponsor sponsors topic
welcome wraps
""")
# Outside English there is no table of nouns, but a noun tends to follow one of these.
_BEFORE_NOUNS = {
    "es": word_set("el la los las un una del al de en con por su sus mi este esta"),
    "fr": word_set("le la les un une du des au aux de en dans son sa ses mon ma ce cette"),
    "it": word_set("il lo la i gli le un una del della dei delle di in nel nella al alla"),
    "nl": word_set("de het een van in met mijn zijn deze dit"),
    "pt": word_set("o a os as um uma do da dos das de em no na com meu minha seu sua"),
}
# Japanese writes its grammar in hiragana, and most nouns in the other scripts.
_HIRAGANA = re.compile("[\u3041-\u309f]+")
_DOUBTFUL_NOUN = 0.05
_MAX_WORDS = 3
_UNLISTED = (5.5, 0.25, 0.2)  # Rarity, head and modifier shares of a word too rare for the table.
_CLEAR_SHARE = 0.2  # From this share of uses as a phrase's last word, a word is a noun.
_MIN_SHARE = 0.05


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    key: str  # The same for "Tests" and "test".
    rarity: float
    noun: float  # 0..1
    modifies: bool


Phrase = tuple[Token, ...]


class Phrases:
    """Beyond English, a phrase is one word, or a name of several."""

    def __init__(self, language: str) -> None:
        from stopwordsiso import stopwords  # Importing it reads its lists.

        self._language, self._english = language, language == ENGLISH
        self._empty = EMPTY_WORDS | _SHOP_TALK if self._english else stopwords(language)
        self._usage: Table = read_table(CHAPTERS_FOLDER / USAGE_FILE) if self._english else {}
        self._tokens: dict[tuple[str, bool, bool], Token | None] = {}

    def of(self, sentence: str) -> Iterator[Phrase]:
        run: list[Token] = []
        before = ""
        articles = _BEFORE_NOUNS.get(self._language, ())
        for text in _TOKEN.findall(_HIRAGANA.sub("、", sentence.replace("’", "'"))):
            place = text, not before[-1:].isalnum(), before in articles
            if place not in self._tokens:
                self._tokens[place] = self._token(*place)
            token = self._tokens[place]
            if token is None or (self._english and before in _BEFORE_VERBS and text.islower()):
                run = []
            else:
                if not (self._english or token.modifies):
                    run = []
                run = [*(t for t in run[1 - _MAX_WORDS :] if t.key != token.key), token]
                yield from (tuple(run[first:]) for first in range(len(run)))
                if not token.modifies:
                    run = []
            before = text.lower()

    def _token(self, text: str, opens: bool, after_article: bool) -> Token | None:
        text = text.strip("'‘-")
        if self._english:
            text = text.removesuffix("'s")
        elif elided := re.match(r"\w{1,2}'(?=\w{3})", text):  # "l'histoire"
            text, after_article = text[elided.end() :], text[0] in "dlDL"
        word = text.lower()
        if word in self._empty or len(word) < 2 or not any(map(str.isalpha, word)):
            return None
        if not self._english:
            named = not opens and text[0].isupper()  # German's nouns too.
            unknown = self._language not in (*_BEFORE_NOUNS, "de") and not (
                opens and text.istitle()
            )
            noun = 1.0 if named or after_article else 0.5 if unknown else _DOUBTFUL_NOUN
            return Token(text, word, min(3 + len(word) / 4, _UNLISTED[0]), noun, named)
        if "'" in word and text[1:].islower():
            return None
        rarity, head, modifier = self._usage.get(word, _UNLISTED)
        if not text[opens:].islower():  # A name.
            rarity, head = max(rarity, 4.0), _CLEAR_SHARE
        elif word not in self._usage and word.endswith(
            ("ly", "ed", "ous", "ful", "ize", "able", "iest")
        ):
            head, modifier = 0.0, modifier * (not word.endswith(("ly", "ize")))
        elif word in self._usage:
            text = word
        noun = min(1.0, head / _CLEAR_SHARE) if head >= _MIN_SHARE and modifier < 2 * head else 0.0
        return Token(text, word.removesuffix("s"), rarity, noun, head + modifier >= 2 * _MIN_SHARE)
