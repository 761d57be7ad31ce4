"""Wording that a platform would not autoplay, and swearing, which it would label.

English words are borrowed everywhere, so their lists hold for every language, beside its own.
The lists err towards matching: an episode has many other sentences.
"""

import re
from functools import cache

from coldopen.text.languages import ENGLISH

_SELF = r"(?:my|your|him|her|them|one|our)sel(?:f|ves)"
_OWNERS = r"(?:my|your|his|her|their)"
_SHOT = r"(?:stab(?:s|bed|bing)?|shoot(?:s|ing)?|shot)"
_SELF_HARM = (
    r"su[iï]c[ií]d\w*|self[- ]?harm\w*|overdos\w+|unalive\w*",
    rf"(?:(?:kill|hang|drown|harm|starv)\w*|hung|off(?:s|ed|ing)?) {_SELF}",
    rf"{_SHOT} {_SELF}(?! in the foot\b)|cut(?:s|ting)? {_SELF}(?! (?:off|short|some|a)\b)",
    rf"(?:t(?:akes?|aken|aking|ook)|end(?:s|ed|ing)?) {_OWNERS} "
    r"(?:own li(?:fe|ves)|li(?:fe|ves)(?! (?:savings|back|to|in|into)\b))",
    r"end it all|want(?:s|ed|ing)? to die|wanna die|better off dead|wish\w* \w+ w(?:as|ere) dead",
    r"d(?:o|id|oes)n't (?:want to|wanna) (?:be alive|live any ?more)",
    rf"(?:sl[ia]\w+|cut\w*) {_OWNERS} (?:own )?(?:wrists?|throats?)|bl[oe]w\w* \w+ brains out",
    rf"(?:jump\w*|thr[oe]w\w* {_SELF}) (?:off|in front of) \w+ (?:bridge|building|roof|train)",
    r"(?:assisted|medical aid in) dying|euthanasia|pentobarbital|noose",
)
_SLURS = (
    r"\w*nigg(?:er|a(?!rd)|ins)\w*|faggots?|trann(?:y|ies)|retarded|wetbacks?|ragheads?|towelheads?",
    r"midgets?|whores?|jigaboos?|colou?red (?:girl|boy|child|m[ae]n|wom[ae]n)|white power",
)
_GRAPHIC = (
    r"rap(?:ed|ing|ists?)|molest(?:s|ed|ing|ers?|ation)|p(?:a?e|é)dophil\w+|incest\w*",
    r"sexual(?:ly)? (?:assault|abus)\w*|\w*porn\w*|masturb\w+|orgasm\w*|[eé]ja[ck]ul\w+|jizz\w*",
    r"(?:blow|hand) ?jobs?|(?:jerk|jack)(?:s|ed|ing)? (?:\w+ )?off|(?:oral|anal) ?sex|dildos?",
    r"cocks?|puss(?:y|ies)|cunts?|tits|titties|boners?|butt ?holes?|dicks|fisting|milfs?",
    r"p[eéê]nis(?:es)?|vaginas?|(?:my|your|his|their) dicks?|suck\w* (?:\w+ )?dicks?|org(?:y|ies)",
    r"fuck(?:s|ed|ing)? (?:him|her|my|his|your|their|each other)",
    r"(?:ha(?:ve|s|d|ving) sex|sex with)|genitals?|boobs|bestiality|phallus|testicles?|scrotum",
    r"gang ?bang\w*|threesomes?|dominatrix|horny|hookers?|[eé]rections?|sexually aroused|nipples?",
    r"rect(?:um|al)|anus|clit(?:oris)?|vibra[td]ors?|ass to mouth|stripped \w+ naked",
    rf"{_SHOT} (?:\w+ )?(?:(?:\d+|multiple|several|three|four|five|six) times"
    r"|in the (?:back of the )?(?:head|face|mouth|chest))",
    r"strangled|massacred|lynch(?:ed|ing)|autopsy|body parts|pool of blood|school shoot\w+",
    r"tortured|execution[- ]style|point[- ]blank|entrails|intestines|corpses?|dead bod(?:y|ies)",
    r"behead\w*|decapitat\w+|dismember\w*|disembowel\w*|mutilat\w+|(?:burn|skinn)\w+ alive",
    r"(?:stabbed|beaten|tortured|hacked|bled|strangled) (?:\w+ )?to death|severed (?:head|limb)s?",
)
# A private person's number or address, as a recogniser writes it.
_CONTACT = (
    r"\d{3}\)?[-. ]\d{3}[-. ]\d{4}",
    r"\w+(?:@| at | arroba )(?:gmail|hotmail|yahoo|icloud)(?:\.| dot | punto )com",
)
_SWEARING = (
    r"\w*fuck\w*|(?:bull|horse|dip|bat)?shit(?:s|ty|ting|head|load|show)?|assholes?|bitch\w*",
    r"bastards?|goddamn\w*|dickheads?|wankers?|bollocks|twats?|[fs]\*{2,}\w*",
)

# By language. English has here what is a plain word elsewhere, such as the French "en retard".
_OWN_SLURS = {
    ENGLISH: (
        r"fags?|dykes?|retards?|kikes?|spics?|chinks?(?! in\b)|gooks?|pakis?|homos|sluts?|queers",
        r"(?:an?|the) negro(?:es)?",
    ),
    "de": (r"neger\w*|schwuchtel\w*|kar?nac?ke\w*|bimbos?|fidschis|spastis?|fotzen?|nutten?",),
    "es": (r"maric[oó]n\w*|maricas?|sudacas?|negratas?|subnormal(?:es)?",),
    "fr": (r"nègres?|négros?|pédés?|bougnoules?|youpins?|gouines?|putes?|salopes?",),
    "it": (r"froci[oa]?|ricchion[ei]|negr[oi]|mongoloid[ei]|troi[ae]|puttan[ae]",),
    "pt": (r"v[ie]ados?|travecos?|retardad[oa]s?",),
}
_OWN_UNSAFE = {
    ENGLISH: (r"rapes?|cum(?:s|ming)?(?! laude)|semen",),
    "de": (
        r"selbstmord\w*|suizid\w*|[msd]ich (?:\w+ ){0,2}(?:um(?:zu)?bring|umgebracht)\w*",
        r"(?:mir|sich|dir) (?:\w+ )?das leben (?:zu )?(?:nehm|genommen)\w*|erhängt\w*|überdosis",
        r"vergewaltig\w+|sexuell\w* missbr\w+|kindesmissbrauch\w*|pädo\w+",
        r"enthaupt\w+|zerstückel\w+|gefoltert",
        r"(?:ge)?wichs\w+|(?:ge|unter)?fick\w*|pimmel\w*|titten|muschi|sperma",
    ),
    "es": (
        r"(?:matar|ahorcar)[mst]e|(?:[mst]e (?:\w+ )?quit\w+|quitar[mst]e) la vida|se ahorc\w+",
        r"sobredosis|violad(?:[ao]s?|or)|abus\w+ sexual\w*|ped[oó]fil\w+|pederast\w+",
        r"foll(?:ar|ando|ado|é|ó)\w*|mamadas?|pollas?|vergas?|tetas|pene|semen",
        r"decapitad\w+|descuartiz\w+|degoll\w+|torturad[ao]s?",
    ),
    "fr": (
        r"me tuer|(?:s'est|me suis) (?:pendue?|tuée?|donné la mort)|se pendre|fin à [ms]es jours",
        r"violée?s?|violeurs?|viols?|(?:abus|agressions?) sexuel\w*",
        r"décapit\w+|égorg\w+|torturée?s?|fellations?|sodom\w+",
        r"bais(?:é\w*|ai[st]|ent?)|branl\w+|(?:[mts]a|la|de|une) (?:chatte|bite|teub)|sperme",
        r"couilles|burnes|trou de balle|encul\w+|chi\w+ (?:\w+ )?dans la bouche",
    ),
    "it": (
        r"(?:ammazzar|uccider|impiccar)[ms]i|si è (?:uccis[oa]|impiccat[oa]|tolt[oa] la vita)",
        r"stupr\w+|violentat[aoie]|abus\w+ sessual\w+|pedofil\w+|sgozza\w+|torturat[aoie]",
        r"pompin[oi]|scop(?:are|ato|ata|ando)|sborr\w+|tette|sperma|incul\w+",
    ),
    "pt": (
        r"[ms]e mat(?:ar|ou)|se enforc\w+|tir\w+ a própria vida",
        r"estupr\w+|abus\w+ sexua\w+|ped[oó]fil\w+|decapitad\w+|esquartej\w+|torturad[ao]s?",
        r"bucetas?|boquetes?|punhetas?|trans(?:ar|ou|ando|ei)",
    ),
}
_OWN_SWEARING = {
    "de": (r"schei(?:ß|ss)\w*|arschl[oö]ch\w*",),
    "es": (r"mierda|joder|put[ao]s?|coño|cabr[oó]n\w*",),
    "fr": (r"putain|merde|connard|connasse",),
    "it": (r"cazz[oi]|merda|vaffanculo|stronz[oia]",),
    "pt": (r"merda|porra|caralho|put[ao]s?",),
}


@cache
def _pattern(*groups: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(choice for group in groups for choice in group)
    return re.compile(rf"\b(?:{choices})(?!\w)")


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")


def is_unsafe(text: str, language: str) -> bool:
    own = _OWN_SLURS.get(language, ()), _OWN_UNSAFE.get(language, ())
    return bool(_pattern(_SELF_HARM, _SLURS, _GRAPHIC, _CONTACT, *own).search(_plain(text)))


def strong_language(text: str, language: str) -> list[str]:
    """Its swear words and slurs, each once."""
    own = _OWN_SLURS.get(language, ()), _OWN_SWEARING.get(language, ())
    return sorted(set(_pattern(_SWEARING, _SLURS, *own).findall(_plain(text))))
