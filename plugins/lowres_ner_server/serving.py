"""Listening on a socket."""

import logging
import socket

import uvicorn

import lowres_ner
from lowres_ner.errors import LowresNerError, UsageError
from lowres_ner.files import StrPath
from lowres_ner_server.app import create_app
from lowres_ner_server.guard import is_loopback

log = logging.getLogger("lowres_ner")


def serve(model: StrPath, host: str = "127.0.0.1", port: int = 8000, token: str | None = None) -> None:
    """Serve until interrupted. The model is loaded first, so that the first health check is a true one."""
    local, token = is_loopback(host), (token or "").strip()
    if not local and not token:
        raise UsageError(
            f'other computers may reach "{host}", so it needs a token. Set LOWRES_NER_TOKEN to a long random '
            "secret, or leave out --host."
        )
    app = create_app(lowres_ner.load(model), token, local)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise LowresNerError(
            f"cannot listen on {host}, port {port} ({error.strerror}). Choose another --host or --port."
        ) from error
    with listener:
        # Otherwise an answer's body waits some 40 ms for its headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        shown = f"[{host}]" if ":" in host else host
        log.info("Serving on http://%s:%d (Ctrl+C stops it)", shown, listener.getsockname()[1])
        if not local:
            log.warning("the texts and the token travel unencrypted. Put a TLS proxy in front of this server.")
        config = uvicorn.Config(app, log_level="warning", access_log=False, server_header=False, ws="none")
        try:
            uvicorn.Server(config).run([listener])
        except KeyboardInterrupt:
            log.info("Stopped.")
