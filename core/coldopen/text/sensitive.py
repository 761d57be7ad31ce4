"""Wording that a platform would not autoplay, and swearing, which it would label.

The lists are English, with the plainest terms of German, Spanish, French, Italian and Portuguese.
They err towards matching: an episode has many other sentences.
"""

import re
from functools import cache

_SELF = r"(?:my|your|him|her|them|one|our)sel(?:f|ves)"
_SELF_HARM = (
    r"su[iï]c[ií]d\w*|self[- ]?harm\w*|overdos\w+|unalive\w*",
    rf"(?:kill|hang|hung|shoot|shot|cut|off|drown|harm|starv)\w* {_SELF}"
    r"(?! in the foot| off| some)",
    r"(?:t[ao]\w+|end\w*) (?:my|your|his|her|their) (?:own )?li(?:fe|ves)(?! savings| back| to)",
    r"end it all|(?:want|wanted|wanting) to die|wanna die|better off dead",
    r"sl[ia]\w+ \w+ (?:wrists?|throats?)|bl[oe]w\w* \w+ brains out",
    r"jump\w* (?:off|in front of) (?:a|the) (?:bridge|building|roof|train)",
    r"(?:assisted|medical aid in) dying|euthanasia|pentobarbital|noose",
    r"selbstmord\w*|suizid\w*|(?:mich|sich|dich) umbring\w+|matarme|me matar|me tuer|ammazzarmi",
)
_SLURS = (
    r"nigg(?:er|a|ah)[sz]?|fag(?:got)?s?|dykes?|trann(?:y|ies)|retard(?:ed|s)?|kikes?|spics?",
    r"chinks?(?! in)|gooks?|wetbacks?|ragheads?|towelheads?|pakis?|midgets?|homos|whores?|sluts?",
    r"jigaboos?|(?:an?|the) negro(?:es)?|colou?red (?:girl|boy|child|m[ae]n|wom[ae]n)|queers",
    r"neger\w*|schwuchtel\w*|kanake\w*|maric[oó]n\w*|sudacas?|nègres?|pédés?|froci[oa]?|viados?",
)
_GRAPHIC = (
    r"rap(?:e|es|ed|ing|ists?)|molest(?:ed|ing|ers?|ation)|p(?:a?e)dophil\w+|incest\w*",
    r"sexual(?:ly)? (?:assault|abus)\w*|porn\w*|masturb\w+|orgasm\w*|ejacul\w+|semen|jizz\w*",
    r"(?:blow|hand) ?jobs?|(?:jerk|jack)(?:s|ed|ing)? (?:\w+ )?off|(?:oral|anal) sex|dildos?",
    r"cum(?:s|ming)?(?! laude)|cocks?|puss(?:y|ies)|cunts?|tits|titties|boners?|butt ?holes?|dicks",
    r"penis(?:es)?|vaginas?|(?:my|your|his|their) dicks?|suck\w* (?:\w+ )?dicks?|org(?:y|ies)",
    r"fuck(?:s|ed|ing)? (?:him|her|my|his|your|their|each other)",
    r"(?:ha(?:ve|s|d|ving) sex|sex with)|genitals?|boobs|bestiality|phallus|testicles?|scrotum",
    r"gang ?bang\w*|threesomes?|dominatrix|horny|hookers?|erections?|sexually aroused|nipples?",
    r"rect(?:um|al)|anus|clit(?:oris)?|vibrators?|ass to mouth|stripped \w+ naked",
    r"(?:stab|shoot|shot)\w* (?:\w+ )?(?:(?:\d+|multiple) times|in the (?:head|face|mouth|chest))",
    r"strangled|massacred|lynch(?:ed|ing)|autopsy|body parts|pool of blood|school shoot\w+",
    r"tortured|execution[- ]style|point[- ]blank|entrails|intestines|corpses?|dead bod(?:y|ies)",
    r"behead\w*|decapitat\w+|dismember\w*|disembowel\w*|mutilat\w+|(?:burn|skinn)\w+ alive",
    r"(?:stabbed|beaten|tortured|hacked|bled|strangled) (?:\w+ )?to death|severed (?:head|limb)s?",
    r"vergewaltig\w+|violad[ao]s?|violée?s?|stupr\w+|estupr\w+|wichs\w+|pompin[oi]",
)
# A private person's number or address, as a recogniser writes it.
_CONTACT = (r"\d{3}[-. ]\d{3}[-. ]\d{4}|\w+(?:@| at )(?:gmail|hotmail|yahoo|icloud)\b",)
_SWEARING = (
    r"\w*fuck\w*|(?:bull|horse|dip|bat)?shit(?:s|ty|ting|head|load|show)?|assholes?|bitch\w*",
    r"bastards?|goddamn\w*|dickheads?|wankers?|bollocks|twats?|[fs]\*{2,}\w*",
    r"schei(?:ß|ss)\w*|arschl[oö]ch\w*|mierda|joder|put[ao]s?|putain|merde|connard|connasse",
    r"cazzo|merda|vaffanculo|stronz[oia]|porra|caralho",
)


@cache
def _pattern(*groups: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(choice for group in groups for choice in group)
    return re.compile(rf"\b(?:{choices})(?!\w)")


def is_unsafe(text: str) -> bool:
    return bool(_pattern(_SELF_HARM, _SLURS, _GRAPHIC, _CONTACT).search(text.lower()))


def strong_language(text: str) -> list[str]:
    """Its swear words and slurs, each once."""
    return sorted(set(_pattern(_SWEARING, _SLURS).findall(text.lower())))
