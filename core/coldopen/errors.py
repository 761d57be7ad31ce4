"""Every failure that Coldopen explains to its user, each in one sentence."""


class ColdopenError(Exception):
    """The base of all expected failures. `code` names the cause for programs."""

    code = "error"


class BadInputError(ColdopenError):
    """The input is at fault, so trying again cannot help."""

    code = "bad_input"


class NoSpeechError(BadInputError):
    code = "no_speech"

    def __init__(self, message: str = "No speech found in this file.") -> None:
        super().__init__(message)


class MisfitError(BadInputError):
    """A transcript is not that of the audio."""

    code = "wrong_transcript"


class LanguageError(BadInputError):
    """The speech model does not know the language."""

    code = "wrong_language"


class UntimedError(BadInputError):
    def __init__(
        self, message: str = "A transcript needs times to cut by: give JSON, WebVTT or SRT."
    ) -> None:
        super().__init__(message)


class TooLargeError(BadInputError):
    code = "too_large"


class ModelUnavailableError(ColdopenError):
    """A model could not be downloaded or loaded."""

    code = "model_unavailable"


class UnavailableError(ColdopenError):
    """The database, the storage or the disk is away or full. Work waits until it is back."""

    code = "unavailable"


class DownloadError(ColdopenError):
    """A host failed in a way that may pass."""

    code = "download_failed"


class RefusedDownloadError(BadInputError):
    code = "download_refused"


class ConflictError(ColdopenError):
    """The request does not fit what is on record."""

    code = "conflict"


class StaleEditError(ConflictError):
    code = "stale_edit"

    def __init__(self, message: str = "The trailer has been changed since you read it.") -> None:
        super().__init__(message)


class SourceGoneError(ConflictError):
    code = "source_gone"

    def __init__(
        self, message: str = "The episode's audio is no longer kept; submit it again."
    ) -> None:
        super().__init__(message)
