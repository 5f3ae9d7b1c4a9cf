"""Listening on a socket, and opening a private page in the browser."""

import asyncio
import logging
import os
import socket
import sys
import tempfile
import threading
import webbrowser
from contextlib import ExitStack
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from lowres_ner.errors import LowresNerError
from lowres_ner_server.web import limits

log = logging.getLogger("lowres_ner")
# In seconds: how long the requests in hand may go on after Ctrl+C.
SHUTDOWN_TIMEOUT = 2


def listen(app: FastAPI, host: str, port: int) -> None:
    """Serve until interrupted."""
    with _bind(host, port) as listener:
        shown = f"[{host}]" if ":" in host else host
        log.info("Serving on http://%s:%d (Ctrl+C stops it)", shown, listener.getsockname()[1])
        _run(app, listener)


def open_private(app: FastAPI, port: int = 0, browser: bool = True) -> None:
    """Serve a `private_app` on loopback until interrupted, and print its address.

    Args:
        port: 0 takes any free one.
        browser: Also open the page, if a person at a desktop started the command.
    """
    with _bind("127.0.0.1", port) as listener, ExitStack() as stack:
        # A browser sends a fragment to nobody. A cookie would go to every port, other users' servers included.
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/#token={app.state.token}"
        log.info("Serving on %s (Ctrl+C stops it)\nKeep this address to yourself: it opens your texts.", address)
        if browser and _at_desktop():
            # Other users can read the browser's arguments, so the token goes by way of a private file.
            redirect = Path(stack.enter_context(tempfile.TemporaryDirectory()), "open.html")
            redirect.write_text(f'<meta http-equiv="refresh" content="0; url={address}">', encoding="utf-8")
            threading.Thread(target=webbrowser.open, args=[redirect.as_uri()], daemon=True).start()
        _run(app, listener)


def server_for(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http=_TimedProtocol,
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_TIMEOUT,
    )
    return uvicorn.Server(config)


def _at_desktop() -> bool:
    has_screen = sys.platform in ("win32", "darwin") or bool({"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ))
    return has_screen and sys.stderr.isatty()


def _bind(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise LowresNerError(
            f"cannot listen on {host}, port {port} ({error.strerror}). Choose another address or --port."
        ) from error
    # Otherwise an answer's body waits some 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _run(app: FastAPI, listener: socket.socket) -> None:
    # A short request takes the interpreter back from a busy thread many times, by default 5 ms later each time.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0002)
    try:
        server_for(app).run([listener])
    except KeyboardInterrupt:
        log.info("Stopped.")
    finally:
        sys.setswitchinterval(usual)


class _TimedProtocol(HttpToolsProtocol):
    """Closes a connection whose headers do not arrive in time, for which uvicorn would wait for ever."""

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._start_timer()

    def on_headers_complete(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        super().on_headers_complete()

    def _start_timer(self) -> None:
        self._timer = self._timer or self.loop.call_later(limits.IDLE_TIMEOUT, self.transport.close)
