"""The web application."""

from importlib.metadata import version
from pathlib import Path

import jinja2
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

import lowres_ner
from lowres_ner.errors import LowresNerError
from lowres_ner_server import api, label_studio
from lowres_ner_server.guard import Guard

_HERE = Path(__file__).parent


def create_app(tagger: "lowres_ner.Tagger", token: str | None = None, local: bool = True) -> FastAPI:
    """An ASGI application. With `local`, it refuses requests addressed to any name but a loopback one."""
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(title="lowres-ner", version=version("lowres-ner"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token, local=local)
    app.include_router(api.router(tagger))
    app.include_router(label_studio.router(tagger))
    app.mount("/static", StaticFiles(directory=_HERE / "static"))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers at once, also while the model is busy. It needs no token."""
        return {"status": "UP", "model_class": "lowres-ner"}

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_HERE / "static" / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> HTMLResponse:
        template = jinja2.Template((_HERE / "docs.html").read_text(encoding="utf-8"), autoescape=True)
        return HTMLResponse(template.render(api=app.openapi()))

    @app.exception_handler(LowresNerError)
    async def refused(request: Request, error: LowresNerError) -> JSONResponse:
        return _unprocessable(str(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        # FastAPI's own answer repeats the input, which may be huge, or a lone surrogate that cannot be sent.
        first = error.errors()[0]
        is_json = "json" in request.headers.get("content-type", "")
        hint = "" if is_json else ' Send JSON, with "Content-Type: application/json".'
        return _unprocessable(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.{hint}")

    return app


def _unprocessable(message: str) -> JSONResponse:
    return JSONResponse({"detail": message.encode(errors="backslashreplace").decode()}, 422)
