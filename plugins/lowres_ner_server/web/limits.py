"""Limits on what clients send: the size of a body, the memory of all bodies, and the time that sending may take."""

import asyncio
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lowres_ner_server.web.guard import error_response

MAX_BODY = 10_000_000
# Bodies up to SMALL_BODY have an allowance of their own, so that large ones never crowd them out.
SMALL_BODY = 100_000
MAX_HELD_SMALL, MAX_HELD_LARGE = 20_000_000, 10 * MAX_BODY
# In seconds: the longest silence in the middle of a request, and the longest that a body may take in all.
IDLE_TIMEOUT, BODY_TIMEOUT = 10.0, 300.0


@dataclass
class _Allowance:
    left: int


class BodyLimits:
    """Middleware that reads a request's whole body within the limits, and notes its size in `scope["body_size"]`."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._small, self._large = _Allowance(MAX_HELD_SMALL), _Allowance(MAX_HELD_LARGE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        length = headers.get("content-length", "")
        # A body that does not state its length may be of the largest size.
        expected = int(length) if length.isdecimal() else MAX_BODY if "transfer-encoding" in headers else 0
        allowance = self._small if expected <= SMALL_BODY else self._large
        allowance.left -= expected
        try:
            if expected > MAX_BODY:
                raise _too_large()
            if expected and allowance.left < 0:
                raise HTTPException(503, "the server is busy with other requests. Try again.", {"Retry-After": "5"})
            body = await _read(receive)
        except HTTPException as error:
            await error_response(error.status_code, error.detail, dict(error.headers or {}))(scope, receive, send)
        except ClientDisconnect:
            pass
        else:
            allowance.left += expected - len(body)
            expected = len(body)
            await self._app({**scope, "body_size": len(body)}, _replay(body, receive), send)
        finally:
            allowance.left += expected
        return None


def _too_large() -> HTTPException:
    return HTTPException(413, f"a request may have {MAX_BODY:,} bytes. Send less at a time, or use the command line.")


async def _read(receive: Receive) -> bytes:
    body, more = bytearray(), True
    try:
        async with asyncio.timeout(BODY_TIMEOUT):
            while more:
                async with asyncio.timeout(IDLE_TIMEOUT):
                    message = await receive()
                if message["type"] == "http.disconnect":
                    raise ClientDisconnect
                body += message.get("body", b"")
                more = message.get("more_body", False)
                if len(body) > MAX_BODY:
                    raise _too_large()
    except TimeoutError:
        raise HTTPException(408, "the request did not arrive whole. Send it again.", {"Connection": "close"}) from None
    return bytes(body)


def _replay(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replayed() -> Message:
        return unread.pop() if unread else await receive()

    return replayed
