"""The check that every request passes first: who is asking, and from which page."""

import asyncio
import base64
import hmac
import ipaddress
import logging
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger("lowres_ner")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data: blob:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def error_response(status: int, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": message.encode(errors="backslashreplace").decode()}, status, headers)


class Guard:
    """Middleware that refuses strangers, hardens every response and keeps texts out of the log.

    Args:
        token: The secret that requests must carry, if any.
        local: Answer only requests that are addressed to a loopback name.
        private: The page sends the token itself, having found it in its address. So the page's own files, which
            hold no data, need no token, and the browser is never asked for a password.
    """

    def __init__(self, app: ASGIApp, token: str | None, local: bool, private: bool) -> None:
        self._app, self._token, self._local, self._private = app, token, local, private

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = False

        async def hardened(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            return await (self._refusal(scope) or self._app)(scope, receive, hardened)
        except asyncio.CancelledError:
            failure = error_response(503, "the server is stopping.")
        except Exception as error:
            # An exception's message may quote the text, so neither it nor its traceback is logged.
            log.error("a request failed with %s.", type(error).__name__)
            failure = error_response(500, "the server could not handle this request.")
        if not started:
            await failure(scope, receive, hardened)
        return None

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        # A web page can point its own domain at 127.0.0.1, but its requests still carry that domain.
        if self._local and not is_loopback(_hostname(host)):
            return error_response(403, "this server answers only to localhost and loopback addresses.")
        if "origin" in headers and headers["origin"].partition("://")[2].lower() != host.lower():
            return error_response(403, "pages of other sites may not call this server.")
        if not self._token or self._is_open(scope) or hmac.compare_digest(_offered(headers), self._token.encode()):
            return None
        if self._private:
            return error_response(401, "open the whole address that the command printed. It is new at every start.")
        found = "the token is wrong" if "authorization" in headers else "this server needs its token"
        return error_response(
            401,
            f'{found}. Send it as "Authorization: Bearer TOKEN". In a browser, reload and give it as the password.',
            {"WWW-Authenticate": 'Basic realm="lowres-ner", charset="UTF-8"'},
        )

    def _is_open(self, scope: Scope) -> bool:
        path = scope["path"]
        is_page = scope["method"] == "GET" and (path == "/" or path.startswith("/static/"))
        return path == "/health" or (self._private and is_page)


def _offered(headers: Headers) -> bytes:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    offered = value.strip().encode("latin-1")
    if scheme.lower() != "basic":  # Browsers and Label Studio know no other scheme.
        return offered
    try:
        return base64.b64decode(offered).partition(b":")[2]
    except ValueError:
        return b""


def _hostname(host: str) -> str:
    try:
        return "" if "@" in host or "/" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
