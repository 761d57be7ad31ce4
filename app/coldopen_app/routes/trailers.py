"""An episode's trailers."""

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from coldopen.errors import BadInputError, ConflictError
from coldopen.service.db import amendments, earlier_addresses, edits, episodes, shows
from coldopen.service.db.rows import Episode, Job, Status
from coldopen.service.sounds import SoundLibrary, ids_in
from coldopen_app import intake
from coldopen_app.auth import OwnEpisode, keyed_router, service_of
from coldopen_app.context import Service
from coldopen_app.problems import HttpProblem, documented, not_found
from coldopen_app.routes.editing import AddedTrailer, job_named
from coldopen_app.routes.public import file_responses
from coldopen_app.schemas.episodes import (
    EarlierAddress,
    EarlierAddresses,
    JobList,
    JobView,
    TrailerRequest,
)
from coldopen_app.views import job_view, public_base

router = keyed_router("Trailers")


@router.head("/v1/episodes/{id}/trailer.mp3", include_in_schema=False)
@router.get(
    "/v1/episodes/{id}/trailer.mp3",
    response_class=Response,
    responses=file_responses("mp3") | documented(409),
)
async def get_trailer_audio(
    request: Request, found: OwnEpisode, trailer: AddedTrailer = None
) -> Response:
    """The episode's trailer, which may be an edit. Answers HEAD, Range and If-None-Match."""
    service, episode, job = service_of(request), found[0], job_named(found[1], trailer)
    if job.status != Status.DONE:
        raise HttpProblem(409, "not_ready", f"There is no trailer: the episode is {job.status}.")
    headers = {"Cache-Control": "private, no-cache"}
    edit = await run_in_threadpool(edits.current, service.database, episode if job.main else job)
    return await service.playback.answer(request, edit or job, "mp3", headers)


def _inherited_sounds(
    service: Service, episode: Episode, main: Job, wanted: TrailerRequest
) -> dict[str, str]:
    """The show's, or else the episode's own trailer's, for the parts that are not asked about."""
    show = shows.find(service.database, episode.client, episode.show_id)
    ids = ids_in(show.options(episode) if show else main.options)
    library = SoundLibrary.of(service.files, episode.client)
    return {p: id for p, id in ids.items() if p not in wanted.model_fields_set and library.find(id)}


@router.post(
    "/v1/episodes/{id}/trailers", status_code=202, responses=documented(400, 409, 413, 429)
)
def add_trailer(
    request: Request, response: Response, found: OwnEpisode, wanted: TrailerRequest
) -> JobView:
    """Another length or style, from the same transcript. Asking twice makes one trailer."""
    service, episode = service_of(request), found[0]
    options = intake.options_of(wanted)
    main = found[1][0]
    language = main.options.language
    if options.language not in (None, language, (main.result or {}).get("language")):
        raise BadInputError("The language is fixed when the episode is submitted.")
    inherited = {
        "language": language,
        "vocabulary": options.vocabulary or main.options.vocabulary,
        "title": options.title or main.options.title,
        "description": options.description or episode.description,
    }
    options = options.model_copy(
        update=inherited | _inherited_sounds(service, episode, main, wanted)
    )
    intake.check_sounds(service, episode.client, options)
    intake.check_queue(service, episode.client, wanted.priority)
    job = episodes.add_trailer(service.database, episode, options, wanted.priority)
    service.on_new_job()
    response.headers["Location"] = f"/v1/episodes/{episode.id}/trailers/{job.id}"
    return job_view(request, job, *found)


@router.get("/v1/episodes/{id}/trailers")
def list_trailers(request: Request, found: OwnEpisode) -> JobList:
    return JobList(trailers=[job_view(request, job, *found) for job in found[1]])


@router.get("/v1/episodes/{id}/trailers/{trailer_id}")
def get_trailer(request: Request, found: OwnEpisode, trailer_id: str) -> JobView:
    for job in found[1]:
        if job.id == trailer_id:
            return job_view(request, job, *found)
    raise not_found("trailer")


@router.delete(
    "/v1/episodes/{id}/trailers/{trailer_id}", status_code=204, responses=documented(409)
)
def delete_trailer(request: Request, found: OwnEpisode, trailer_id: str) -> None:
    """Removes an added trailer, with its edits and their addresses."""
    if (job := job_named(found[1], trailer_id)).main:
        raise ConflictError("The episode's own trailer goes only with the episode.")
    amendments.delete_trailer(service_of(request).database, job)


@router.get("/v1/episodes/{id}/earlier-addresses")
def list_earlier_addresses(request: Request, found: OwnEpisode) -> EarlierAddresses:
    """The addresses that still play a trailer which has since been edited, undone or remade."""
    tokens = earlier_addresses.tokens(service_of(request).database, found[0])
    base = public_base(request)
    return EarlierAddresses(
        addresses=[EarlierAddress(token=token, url=f"{base}{token}.mp3") for token in tokens]
    )


@router.delete("/v1/episodes/{id}/earlier-addresses", status_code=204, responses=documented(409))
def withdraw_earlier_addresses(
    request: Request, found: OwnEpisode, token: str | None = None
) -> None:
    """Ends them all, or the one with this token. Players go on with the present trailer."""
    if not earlier_addresses.withdraw(service_of(request).database, found[0].id, token) and token:
        raise not_found("earlier address")
