"""Open English word lists for the narrative arc. A final `*` stands for any ending."""

_ARTICLES = "a an the"
_PREPOSITIONS = """
aboard about above across after against along alongside amid amidst among amongst around at atop
before behind below beneath beside besides between beyond by despite down during except for from in
inside into near of off on onto out outside over per through throughout till to toward towards under
underneath unlike unto up upon versus via with within without
"""
_PRONOUNS = """
i i'd i'll i'm i've me my mine myself we we'd we'll we're we've us our ours ourselves let's you
you'd you'll you're you've your yours yourself yourselves he he'd he'll he's him his himself she
she'd she'll she's her hers herself it it'd it'll it's its itself they they'd they'll they're
they've them their theirs themselves this that that'd that'll that's these those what what's
whatever which whichever who who'd who'll who's whoever whom whose anybody anyone anything everybody
everyone everything somebody someone something
"""
_AUXILIARIES = """
am is are was were be been being have has had having do does did doing done can could may might must
ought shall should will would gonna gotta could've should've would've
"""
_NEGATIONS = """
no not never none nobody nothing nowhere neither nor cannot ain't aren't can't couldn't didn't
doesn't don't hadn't hasn't haven't isn't mustn't shouldn't wasn't weren't won't wouldn't
"""
_CONJUNCTIONS = """
and but or so yet because although though if unless until whether while whereas when whenever then
also however otherwise
"""
_ADVERBS = """
again almost already anyway anywhere away back even ever here here's how just now once only quite
rather really somehow somewhere soon still there there's too very well where why
"""
# Working a problem through. Words of settled opinion and of lessons drawn ("think", "learned") are
# left out: in spoken stories they gather at the end, when the tension is over.
_DOUBT = """
doubt* unsure uncertain* unclear suspect* suspici* hesita* worr* afraid wonder wonders wondered
wondering ponder* puzzl* confus* baffl* perplex* maybe perhaps possibl* probabl* might somehow
apparently unlikely seem* appear*
"""
_OBSTACLE = """
problem* trouble* wrong mistake* difficult* impossible unable struggl* need* must should shouldn't
ought would wouldn't could couldn't can't cannot but although though however except instead whether
unless
"""
_INQUIRY = """
why ask* question* figur* solv* solution* search* investigat* examin* check* explain* decid*
decision* choos* chose choice* consider* option* plan plans planned planning thought thoughts know
knows knowing knew realiz* realis* notic* discover* recogni* feel* felt
"""

STAGING = f"{_ARTICLES} {_PREPOSITIONS}"
PLOT_PROGRESSION = f"{_PRONOUNS} {_AUXILIARIES} {_NEGATIONS} {_CONJUNCTIONS} {_ADVERBS}"
COGNITIVE_TENSION = f"{_DOUBT} {_OBSTACLE} {_INQUIRY}"
