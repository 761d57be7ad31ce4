"""From a received body to an accepted episode."""

import hashlib
import json
import logging
import re
import time
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import unquote

from pydantic import TypeAdapter, ValidationError

from coldopen.errors import BadInputError, ConflictError
from coldopen.options import Options
from coldopen.service import disk, given_transcript
from coldopen.service.db import episodes, pending_deletes, queue
from coldopen.service.db.rows import Episode, Priority, new_id
from coldopen.service.episode_files import GIVEN_TRANSCRIPT, EpisodeFiles, episode_folder
from coldopen.service.safe_http import check_address
from coldopen.service.sounds import SoundLibrary, ids_in
from coldopen.text.languages import with_script
from coldopen_app.context import Service
from coldopen_app.problems import HttpProblem, sentence_for
from coldopen_app.schemas.episodes import RetryChanges, TrailerRequest, UrlSubmission
from coldopen_app.uploads import Body, Part

log = logging.getLogger(__name__)

MAX_FILENAME_BYTES = 200
# Later options count only when given, so that a request retried across an upgrade is the same one.
_FIRST_FIELDS = {
    *("seconds", "style", "top_k", "language", "title"),
    *("priority", "external_id", "webhook_url", "url"),
}
_OBJECT = TypeAdapter(dict[str, Any])


@dataclass(frozen=True)
class Offer:
    """An episode as a client has offered it, checked as far as can be without decoding."""

    fields: UrlSubmission
    options: Options
    audio: Part | None
    transcript: bytes | None  # As it is stored.
    fingerprint: str


def check_queue(service: Service, client: str, priority: Priority) -> None:
    limit = service.settings.max_waiting
    if queue.count_waiting(service.database, client, priority) >= limit:
        raise HttpProblem(
            429, "queue_full", f"You have {limit} jobs waiting at {priority} priority."
        )


def check_disk(service: Service, size: int) -> None:
    # For a moment there are two copies: the one received and the one stored.
    disk.require_room(service.settings, 2 * size)


def options_of(request: TrailerRequest) -> Options:
    for name, text in ("title", request.title), ("description", request.description):
        if text and "\0" in text:
            raise BadInputError(f"The {name} holds a NUL character.")
    language = with_script(request.language) if request.language else None
    return request.options().model_copy(update={"language": language})


def check_sounds(service: Service, client: str, options: Options) -> None:
    SoundLibrary.of(service.files, client).check(ids_in(options), options.seconds)


def resubmission(service: Service, wanted: RetryChanges) -> dict[str, Any]:
    """The episode's fields that a retry changes."""
    changes: dict[str, Any] = {}
    if "language" in wanted.model_fields_set:
        changes["language"] = with_script(wanted.language) if wanted.language else None
    if wanted.url:
        check_address(wanted.url, service.settings.allow_hosts)
        changes |= {"url": wanted.url, "filename": safe_name(_last_part(wanted.url))}
    if wanted.without_transcript:
        changes["has_transcript"] = False
    if wanted.any_length:
        changes["any_length"] = True
    return changes


def _fields(query: dict[str, str], parts: dict[str, Part], is_json: bool) -> UrlSubmission:
    try:
        if is_json:
            given = _OBJECT.validate_json(parts["json"].rewound().read())
        else:
            # Browsers send the fields that were left blank.
            given = {
                name: part.rewound().read().decode() for name, part in parts.items() if part.size
            }
        return UrlSubmission.model_validate(query | given)
    except ValidationError as error:
        raise BadInputError(sentence_for(error.errors())) from None
    except UnicodeDecodeError:
        raise BadInputError("An option is not UTF-8; send the audio as `file`.") from None


def read_offer(service: Service, client: str, query: dict[str, str], body: Body) -> Offer:
    parts = dict(body.parts)
    audio, text = parts.pop("file", None), parts.pop("transcript", None)
    fields = _fields(query, parts, body.is_json)
    if (audio is None) == (fields.url is None):
        raise BadInputError("Send either the audio, as `file` or as the body, or its `url`.")
    if audio and not audio.size:
        raise BadInputError("The file is empty.")
    if audio and audio.rewound().read(2) in (b'{"', b"{ "):
        raise BadInputError("This is JSON, not audio; send it as `Content-Type: application/json`.")
    for address in filter(None, (fields.url, fields.webhook_url)):
        check_address(address, service.settings.allow_hosts)
    options = options_of(fields)
    transcript = None
    if text and (text.size or text.filename):
        read = partial(given_transcript.to_stored, text.rewound().read(), options.language)
        transcript = service.parsers.of(client)(text.size, read)
    hashes = [part and part.hash.hexdigest() for part in (audio, text)]
    asked = fields.model_dump(
        include=_FIRST_FIELDS | fields.model_dump(exclude_defaults=True).keys()
    )
    fingerprint = hashlib.sha256(json.dumps([asked, hashes]).encode()).hexdigest()
    return Offer(fields, options, audio, transcript, fingerprint)


def _last_part(url: str) -> str:
    return unquote(url.split("?")[0])


def safe_name(name: str | None) -> str | None:
    """A name that is safe on any disk. It titles a trailer whose episode has no other title."""
    name = re.sub(r'[\x00-\x1f<>:"|?*]', " ", re.split(r"[/\\]", name or "")[-1])
    return name.encode()[-MAX_FILENAME_BYTES:].decode(errors="ignore").strip(". ") or None


def _same_request(earlier: Episode, offer: Offer) -> str:
    if earlier.fingerprint != offer.fingerprint:
        raise HttpProblem(
            422, "idempotency_mismatch", "This Idempotency-Key was used for another request."
        )
    return earlier.id


def accept(service: Service, client: str, offer: Offer, idempotency_key: str | None) -> str:
    """Stores the files, then the record, and returns the episode's id."""
    database, fields = service.database, offer.fields

    def earlier() -> Episode | None:
        return episodes.find_by_key(database, client, idempotency_key) if idempotency_key else None

    if first := earlier():
        return _same_request(first, offer)
    check_queue(service, client, fields.priority)
    check_sounds(service, client, offer.options)
    episode = Episode(
        id=new_id(),
        client=client,
        created_at=time.time(),
        external_id=fields.external_id,
        title=offer.options.title,
        description=offer.options.description,
        language=offer.options.language,
        filename=safe_name(offer.audio.filename if offer.audio else _last_part(fields.url or "")),
        url=fields.url,
        webhook_url=fields.webhook_url,
        has_transcript=offer.transcript is not None,
        digest=offer.audio.hash.hexdigest() if offer.audio else None,
        source_used_at=time.time() if offer.audio else None,
        idempotency_key=idempotency_key,
        fingerprint=offer.fingerprint,
    )
    files = EpisodeFiles.of(service.files, episode.id)
    hold = None
    if offer.audio or offer.transcript:
        hold = pending_deletes.hold(database, episode_folder(episode.id))
    if offer.audio:
        files.source.write(offer.audio.hash.hexdigest(), offer.audio.rewound())
    if offer.transcript:
        files.root.write(GIVEN_TRANSCRIPT, offer.transcript)
    try:
        episodes.accept(database, episode, offer.options, fields.priority, hold)
    except ConflictError:
        files.root.clear()
        if first := earlier():  # Another server took the same request meanwhile.
            return _same_request(first, offer)
        raise
    log.info("Episode accepted", extra={"episode": episode.id, "client": client})
    service.on_new_job()
    return episode.id
