"""The server's routes."""

import json
from concurrent.futures import BrokenExecutor
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi_offline import FastAPIOffline
from jinja2 import Template
from starlette.requests import ClientDisconnect

from corevent.errors import CoreventError
from corevent.extractor import Extractor
from corevent.io.notes import shorten
from corevent.server import jobs, label_studio, schema
from corevent.server.admission import Admission, check_token, drain
from corevent.server.settings import Limits
from corevent.server.workers import Job, Workers
from corevent.systems import usable_cores
from corevent.version import __version__

_PAGE = Path(__file__).with_name("paste.html")
_MOST_WARNINGS = 5
# The environment could otherwise make FastAPI send traces, with users' text in them.
_NO_TELEMETRY = dict.fromkeys(["tracing", "metrics", "logs", "auto_configure"], False)


def create_app(extractor: Extractor, limits: Limits, token: str | None = None) -> FastAPI:
    """Make the application. Its workers live as long as it is served."""
    count = limits.workers or usable_cores()
    workers, admission = Workers(extractor, count), Admission(limits, count)
    model_version = label_studio.version_of(extractor)
    page = Template(_PAGE.read_text(encoding="utf-8"), autoescape=True).render(extractor=extractor)
    app = FastAPIOffline(
        title="corevent",
        summary="Find the events in English text.",
        version=__version__,
        redoc_url=None,
        lifespan=lambda _: workers.running(),
        swagger_ui_parameters={"validatorUrl": None},
        telemetry=_NO_TELEMETRY,
    )

    async def answer(request: Request, job: Job, media_type: str = "application/json") -> Response:
        with admission.place(request):
            body = await admission.body(request)
            async with workers.turn() as run:
                if await request.is_disconnected():
                    raise ClientDisconnect
                done = await run(job, body)
        response = Response(done.body, media_type=media_type)
        for warning in done.warnings[:_MOST_WARNINGS]:
            response.headers.append("Corevent-Warning", ascii(warning[:500])[1:-1].strip())
        return response

    async def authorised(request: Request) -> None:
        if token is not None:
            check_token(request, token)

    routes = APIRouter(dependencies=[Depends(authorised)])

    @routes.post("/extract", openapi_extra=schema.BODY, responses=schema.RESPONSES)
    async def extract(request: Request, query: Annotated[schema.Query, Query()]) -> Response:
        """Find the events in one document or a list of them, and answer in the same shape."""
        return await answer(request, partial(jobs.extract, options=query.model_dump(exclude_none=True)))

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Say that the server is up, and how many requests it has in hand. This needs no token."""
        return {"status": "UP", "version": __version__, "requests": admission.count}

    @routes.get("/", include_in_schema=False)
    async def paste() -> Response:
        return HTMLResponse(page)

    @routes.post("/view", include_in_schema=False)
    async def view(request: Request) -> Response:
        return await answer(request, jobs.view, "text/html")

    @routes.post("/setup", tags=["Label Studio"])
    async def setup(request: Request) -> dict[str, Any]:
        """Name the model, at once: Label Studio asks before each prediction, and waits only 3 seconds."""
        await drain(request)
        return {"model_version": model_version}

    @routes.post("/predict", tags=["Label Studio"])
    async def predict(request: Request) -> Response:
        """Give each of `tasks` a prediction, in the labels of `label_config`."""
        return await answer(request, label_studio.predict)

    @routes.post("/webhook", tags=["Label Studio"])
    async def webhook(request: Request) -> dict[str, Any]:
        """Accept news of an annotation. The server learns nothing from it."""
        await drain(request)
        return {}

    app.include_router(routes)
    for kind in (
        HTTPException,
        RequestValidationError,
        CoreventError,
        ClientDisconnect,
        BrokenExecutor,
        MemoryError,
    ):
        app.add_exception_handler(kind, _refuse)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    """Give every refusal one shape: `detail` is a sentence."""
    status, reason, headers = 422, str(error), None
    if isinstance(error, HTTPException):
        status, reason, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        reason = " ".join(map(_cause, error.errors()))
    elif isinstance(error, BrokenExecutor | MemoryError):
        status, reason = 500, "the worker died, or ran out of memory. Send less at a time."
    elif isinstance(error, ClientDisconnect):
        return Response(status_code=400)
    await drain(request)
    if request.url.path.endswith("/view"):  # A person reads this one.
        return Response(reason.encode(errors="replace"), status, headers, "text/plain")
    return Response(json.dumps({"detail": reason}), status, headers, "application/json")


def _cause(error: Any) -> str:
    name = shorten(str(error["loc"][1]))
    if error["type"] == "extra_forbidden":
        return f"there is no option {name!r}. The options are: {', '.join(schema.Query.model_fields)}."
    return f"{name}: {error['msg']}."
