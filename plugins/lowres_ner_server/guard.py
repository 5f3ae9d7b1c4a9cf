"""What every request passes first: who is asking, from which page, and how much they send."""

import base64
import hmac
import ipaddress
import logging
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger("lowres_ner")
MAX_BODY = 10_000_000
_TOO_LARGE = f"a request may have {MAX_BODY:,} bytes. Send less at a time, or use the command line."
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """With `local`, only requests addressed to this computer by a loopback name are answered."""

    def __init__(self, app: ASGIApp, token: str | None, local: bool) -> None:
        self._app, self._token, self._local = app, token, local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if refusal := self._refusal(Headers(scope=scope), scope["path"]):
            return await refusal(scope, receive, send)
        received, started = 0, False

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def hardened(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            await self._app(scope, counted, hardened)
        except Exception as error:
            # An exception's message may quote the text, so neither it nor its traceback is logged.
            log.error("a request failed with %s.", type(error).__name__)
            if not started:
                await _error(500, "the server could not handle this request.")(scope, receive, send)
        return None

    def _refusal(self, headers: Headers, path: str) -> JSONResponse | None:
        host = headers.get("host", "")
        # A web page can point its own domain at 127.0.0.1, but its requests still carry that domain.
        if self._local and not is_loopback(_hostname(host)):
            return _error(403, "this server answers only to localhost and loopback addresses.")
        if "origin" in headers and headers["origin"].partition("://")[2].lower() != host.lower():
            return _error(403, "pages of other sites may not call this server.")
        if self._token and path != "/health" and not self._has_token(headers, self._token):
            refusal = _error(401, 'send the token as "Authorization: Bearer TOKEN", or as the password.')
            refusal.headers["WWW-Authenticate"] = 'Basic realm="lowres-ner", charset="UTF-8"'
            return refusal
        length = headers.get("content-length", "")
        return _error(413, _TOO_LARGE) if length.isdecimal() and float(length) > MAX_BODY else None

    @staticmethod
    def _has_token(headers: Headers, token: str) -> bool:
        scheme, _, value = headers.get("authorization", "").partition(" ")
        offered = value.strip().encode("latin-1")
        if scheme.lower() == "basic":  # Browsers and Label Studio know no other scheme.
            try:
                offered = base64.b64decode(offered).partition(b":")[2]
            except ValueError:
                return False
        return hmac.compare_digest(offered, token.encode())


def _hostname(host: str) -> str:
    try:
        return "" if "@" in host or "/" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _error(status: int, message: str) -> JSONResponse:
    return JSONResponse({"detail": message}, status)
