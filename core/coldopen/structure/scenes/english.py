"""The English wording that marks times, places, people and changes of scene."""

import re
from functools import cache

from coldopen.text.english import word_set


def _any(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_DAY_PART = _any("morning afternoon evening night day noon midnight dawn daybreak dusk sunset")
_LONG = _any("week fortnight month year decade summer winter autumn")
_UNIT = rf"(?:minute|hour|day|night|{_LONG})s?"
_NUMBER = _any(
    r"\d+ an? one two three four five six seven eight nine ten eleven twelve \w+teen twenty thirty "
    "forty fifty sixty"
)
_SOME = rf"(?:(?:half an|a few|a couple of|some|several|many|{_NUMBER}) )?"
_DATE = _any(
    "(?:mon|tues|wednes|thurs|fri|satur|sun)day january february (?-i:March) april (?-i:May) june "
    r"july august september october november december christmas (?:1[6-9]|20)\d\d"
)
_MEAL = _any("breakfast lunch luncheon dinner tea supper")
_OWNER = _any("the an? my our his her their your this that another")
_ROOM = _any(
    r"\w*room \w*house \w*yard \w*shop airport apartment attic bank bar barn beach boat bridge "
    "building bus cab cabin caf[eé] camp campus car carriage castle cave cell cellar chamber "
    "church city class club college conference corridor cottage court deck farm field flat forest "
    "garage garden gate gym hall hill home hospital hotel hut inn island jail kitchen lab lake "
    "lane lawn library market meadow mill mountain office palace park parlou?r plane platform "
    "pond pool prison restaurant river road school sea ship shore stable stage stairs "
    "station store street studio study tavern tent theat(?:re|er) tower town train university "
    "valley village wood alley closet country desert doorway harbou?r porch square stairway temple"
)
_ROLE = _any(
    "m[ou]m mother dad father parents brother sister son daughter wife husband aunt uncle cousin "
    r"grand(?:mother|father|ma|pa) (?:boy|girl)?friend boss colleague manager neighbou?r teacher "
    r"doctor nurse driver officer soldier captain king queen prince(?:ss)? priest servant maid "
    r"stranger farmer landl(?:ord|ady) judge clerk lady (?:wo|gentle|police|fisher)?man boy girl "
    "guy kid child children baby"
)
TITLE = _any("Mr Mrs Ms Miss Dr Doctor Sir Lady Lord Captain Father Uncle Aunt King Queen")
SAID = _any("said says asked answered replied cried told called thought whispered shouted")
_WENT = _any(
    "went walked drove rode ran flew hurried travell?ed sailed marched wandered left departed "
    r"started\s(?:off|out|for) set\s(?:off|out) made\s\w+\sway headed"
)
PAST = _any(r"\w{2,}ed was were had went came saw took got made began found stood sat gave knew")

ARTICLES = word_set("a an the")
PREPOSITIONS = word_set("in at on of to into by from")
PRONOUNS = word_set("he she they his her their him them this these")
TIME_WORDS = word_set("""
morning afternoon evening night day days noon midnight dawn hour hours week weeks month months year
years time o'clock later next last
""")
HEADING = re.compile(
    rf"\W*(?i:(?:chapter|part|book|act|scene) (?:{_NUMBER}|[ivxl]+)\b)|[IVXL\d]+\.?$"
)

_PATTERNS = {
    "time": rf"(?:the )?(?:next|following) (?:{_DAY_PART}|{_LONG}|{_DATE})"
    rf"|(?:one|that|this|last) (?:\w+ )?(?:{_DAY_PART}|{_LONG})"
    rf"|{_SOME}{_UNIT} (?:later|after(?:wards?)?|ago|earlier|before)|(?:after|in) {_SOME}{_UNIT}"
    rf"|(?:at|by|towards?|in the|middle of the) (?!day\b){_DAY_PART}"
    rf"|(?:after|at|before|during) {_MEAL}|{_NUMBER} o'clock"
    rf"|(?:in|on|last|one|that) {_DATE}|when \w+ was {_NUMBER}(?=,| years)|once upon a time"
    rf"|yesterday|(?:not long|soon|shortly) after(?:wards?)?|when (?:the )?{_DAY_PART} came",
    "place": rf"(?:in|into|at|to|on|inside|outside|through|across|along|down|up|reached|entered) "
    rf"(?P<found>{_OWNER} (?:(?!of |to |and |in |the )[\w']+[ -]){{0,2}}?{_ROOM}s?)",
    "role": rf"(?:the|an?|my|our|his|her|their|this) (?:old |young |little )?{_ROLE}",
    "later": r"^\W*(?:(?:and|but|so) )?(?:later|presently|at last|at length|soon|afterwards?"
    r"|by and by|eventually|finally|after|by the time|as soon as|when|while|once|then one|it was"
    r"|in|at|on|as|by|one|about|during)",
    "arrival": r"arrived|reached|entered|returned|came (?:in|into|to|upon|back|home)"
    r"|got (?:to|home|back)|found \w+sel(?:f|ves)|awoke|woke|appeared|met",
    "departure": rf"{_WENT} (?:away|off|out|home|back|on)|left|departed|vanished|disappeared"
    r"|good-?bye?|good.night|fell asleep|went to (?:bed|sleep)",
    "travel": rf"{_WENT}|journey|(?:on|all) (?:the|\w+) way|{_UNIT} (?:passed|went by)",
    "habit": r"used to|would(?! you| have| be| not| like)|always|never|often|usually|sometimes"
    r"|every|whenever|for (?:\w+ )?years",
    "state": r"(?:was|were|is|are) (?:an?|very|so|one)|there (?:was|were|lived)|lived",
    "present": r"is|are|has|does|you",
    "past": PAST,
    "pluperfect": r"had (?:\w+ly |not |never |once )?(?:\w+ed|\w+en|gone|come|made|left|done|met)",
    "said": SAID,
    "leans": r"^\W*(?:he|she|they|it|this|these|his|her|and|but|for|yes|no|oh|i)",
    "function": _any(
        "the an? he she it they we you this that there then what who which nobody everyone "
        r"(?:some|any|every|no)(?:one|body|thing) and but so when if as god"
    ),
    "concurrence": r"meanwhile|(?:in the )?meantime|at (?:the|that) (?:same|very) (?:time|moment)"
    r"|all (?:this|the) (?:time|while)|while (?:all )?(?:this|that|\w+ (?:was|were))|elsewhere",
    "analepsis": r"ago|earlier|previously|remember(?:ed)?|recalled|back (?:in \d+|when|then)"
    rf"|{_UNIT} before|when \w+ was (?:a (?:kid|child|boy|girl)|little|young)",
    "prolepsis": rf"{_LONG}s? (?:later|afterwards?|after(?= \w+'s|,)|passed|went by|from now)"
    rf"|fast.forward|(?:next|following) {_LONG}|after {_SOME}{_LONG}s?|would (?:later|one day)",
}


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{_PATTERNS[name]})\b", re.IGNORECASE)
