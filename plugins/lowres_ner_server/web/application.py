"""The application that each command adds its routes to."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware import Middleware
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from starlette.types import Scope

from lowres_ner.errors import LowresNerError
from lowres_ner_server.web.guard import Guard, error_response
from lowres_ner_server.web.limits import BodyLimits

Lifespan = Callable[[FastAPI], AbstractAsyncContextManager[None]]
_STATIC = Path(__file__).parent.parent / "static"


class Health(BaseModel):
    status: str = "UP"
    model_class: str = "lowres-ner"


def base_app(
    page: str,
    *,
    token: str | None,
    local: bool = True,
    private: bool = False,
    middleware: Sequence[Middleware] = (),
    lifespan: Lifespan | None = None,
) -> FastAPI:
    """An application behind the guards, with its page, /static and /health. A LowresNerError becomes a 422.

    Args:
        page: The file in static/ that is shown at /.
        token, local, private: As for `Guard`.
        middleware: What runs after the guards.
        lifespan: FastAPI's context for the start and the stop.
    """
    app = FastAPI(
        title="lowres-ner",
        version=version("lowres-ner"),
        # FastAPI's own documentation pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        middleware=[Middleware(Guard, token=token, local=local, private=private), Middleware(BodyLimits), *middleware],
        lifespan=lifespan,
        # Where the environment sets OpenTelemetry up, FastAPI would export errors, and they may quote a text.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.token = token
    app.mount("/static", _StaticFiles(directory=_STATIC))

    @app.get("/health")
    async def health() -> Health:
        """Answers at once, also while the model is busy. It needs no token."""
        return Health()

    @app.get("/", include_in_schema=False)
    async def index() -> FileResponse:
        return FileResponse(_STATIC / page, media_type="text/html")

    @app.exception_handler(LowresNerError)
    async def refused(request: Request, error: LowresNerError) -> JSONResponse:
        return error_response(422, str(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        # FastAPI's own answer repeats the input, which may be huge, or a lone surrogate that cannot be sent.
        first = error.errors()[0]
        is_json = "json" in request.headers.get("content-type", "")
        hint = "" if is_json else ' Send JSON, with "Content-Type: application/json".'
        return error_response(422, f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}.{hint}")

    return app


def private_app(page: str, lifespan: Lifespan | None = None) -> FastAPI:
    """An application for one person's own files. Every route needs the random token in `app.state.token`."""
    return base_app(page, token=secrets.token_urlsafe(24), private=True, lifespan=lifespan)


class _StaticFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Python takes the type from the Windows registry, where it is often text/plain, and no browser runs that.
        if path.endswith(".js"):
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response
