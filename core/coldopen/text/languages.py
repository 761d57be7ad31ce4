"""Language codes, as Whisper spells them."""

from coldopen.errors import BadInputError

ENGLISH = "en"
WHISPER_SPELLINGS = {"arb": "ar", "cmn": "zh", "fil": "tl", "jv": "jw", "nb": "no"}
CHINESE_SCRIPTS = ("zh-Hans", "zh-Hant")
DETECTION_CHARACTERS = 3000
DETECTION_PLACES = 6
# A few words fit some other language by chance, so it must beat English by this log-likelihood.
ENGLISH_HEAD_START = 20.0


def normalise(code: str) -> str:
    """The language of a tag: "en" for "en-US", "EN" or "eng"."""
    from langcodes import (
        Language,  # Loading its tables would slow `--help`.
        tag_is_valid,  # Loading its tables would slow `--help`.
    )

    tag = code.strip()
    language = Language.get(tag).language if tag_is_valid(tag) else None
    if language is None or language.startswith("x-"):
        raise BadInputError(f"{code!r} is not a language code such as en, de or pt-BR.")
    return WHISPER_SPELLINGS.get(language, language)


def with_script(code: str) -> str:
    """The same, but "zh-Hant" for "zh-TW": all of a tag that shapes a transcript."""
    from langcodes import Language

    language = normalise(code)
    tag = Language.get(code.strip())
    if language == "zh" and (tag.script or tag.territory):
        script = Language.make("zh", script=tag.script, territory=tag.territory).maximize().script
        return next((name for name in CHINESE_SCRIPTS if name.endswith(str(script))), language)
    return language


def detect(text: str) -> str:
    """The language of a text, judged throughout, since an opening ad may be in another."""
    import py3langid

    step = max(len(text), DETECTION_CHARACTERS) // DETECTION_PLACES
    length = DETECTION_CHARACTERS // DETECTION_PLACES
    taste = "".join(text[start : start + length] for start in range(0, len(text), step))
    # Longer codes are dialects and creoles, which Whisper and spaCy treat as their neighbours.
    scores = {code: score for code, score in py3langid.rank(taste.lower()) if len(code) == 2}
    scores[ENGLISH] += ENGLISH_HEAD_START
    return normalise(max(scores, key=scores.__getitem__))
