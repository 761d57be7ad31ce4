"""The app factory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from coldopen_app import error_handlers
from coldopen_app.admission import Admission
from coldopen_app.context import Service
from coldopen_app.dashboard import routes as dashboard
from coldopen_app.routes import (
    corrections,
    deliverables,
    editing,
    edits,
    episodes,
    exports,
    operations,
    public,
    shows,
    sounds,
    submit,
    trailers,
)


def create_app(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        for chore in service.chores:
            chore.start()
        yield
        for chore in service.chores:
            chore.end()
        service.heavy.close()

    app = FastAPIOffline(
        title="Coldopen",
        summary="Turns a podcast episode into a short audio trailer.",
        version=version("coldopen"),
        lifespan=lifespan,
        redoc_url=None,
        # Swagger UI would otherwise send the document's address to an outside validator.
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service, app.state.admission = service, Admission()
    error_handlers.install(app)
    for router in (
        public.router,
        submit.router,
        episodes.router,
        trailers.router,
        editing.router,
        edits.router,
        corrections.router,
        exports.router,
        deliverables.router,
        sounds.router,
        shows.router,
        operations.router,
        operations.open_router,
        dashboard.router,
    ):
        app.include_router(router)
    return app
