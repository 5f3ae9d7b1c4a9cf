"""The application of `serve`."""

import logging
from pathlib import Path

import jinja2
from fastapi import FastAPI
from fastapi.middleware import Middleware
from fastapi.responses import HTMLResponse

import lowres_ner
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath
from lowres_ner_server import api, label_studio, uploads
from lowres_ner_server.scheduling import Scheduler
from lowres_ner_server.web import base_app, listen
from lowres_ner_server.web.guard import is_loopback

log = logging.getLogger("lowres_ner")
MIN_TOKEN = 16
_NEW_TOKEN = 'python -c "import secrets; print(secrets.token_urlsafe())"'


def create_app(tagger: "lowres_ner.Tagger", token: str | None = None, local: bool = True) -> FastAPI:
    """An ASGI application. With `local`, it refuses requests addressed to any name but a loopback one."""
    app = base_app("serve.html", token=token, local=local, middleware=[Middleware(Scheduler)])
    app.include_router(api.router(tagger))
    app.include_router(uploads.router(tagger))
    app.include_router(label_studio.router(tagger))

    @app.get("/docs", include_in_schema=False)
    async def docs() -> HTMLResponse:
        source = Path(__file__).with_name("docs.html").read_text(encoding="utf-8")
        return HTMLResponse(jinja2.Template(source, autoescape=True).render(api=app.openapi()))

    return app


def serve(
    model: StrPath,
    host: str = "127.0.0.1",
    port: int = 8000,
    token: str | None = None,
    lang: str | None = None,
    device: str | None = None,
) -> None:
    """Serve until interrupted. The model is loaded first, so that the first health check is a true one."""
    local, token = is_loopback(host), (token or "").strip()
    if not local and len(token) < MIN_TOKEN:
        raise UsageError(
            f'other computers may reach "{host}", so it needs a token of at least {MIN_TOKEN} characters. '
            f"Set LOWRES_NER_TOKEN to what this prints, or leave out --host: {_NEW_TOKEN}"
        )
    app = create_app(lowres_ner.load(model, lang, device=device), token, local)
    if not local:
        log.warning("the texts and the token travel unencrypted. Put a TLS proxy in front of this server.")
    listen(app, host, port)
