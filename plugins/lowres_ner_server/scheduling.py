"""Sharing one model between requests: short ones go first, long ones are few, and abandoned ones stop."""

import asyncio
import gc
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

import lowres_ner
from lowres_ner.plugin import cores
from lowres_ner_server.web.guard import error_response

# The largest bodies, in bytes, of the short and the medium lane.
SHORT_BODY, MEDIUM_BODY = 4_000, 200_000
MAX_WAITING = 500
# In seconds. While shorter requests keep coming, a job pauses and then works in turn, so that it still ends.
LONGEST_PAUSE, TURN = 0.4, 0.1
# The characters that a core scores between two checkpoints.
SLICE = 1_500
_MODEL_ROUTES = ("/tag", "/redact", "/predict", "/table")


class Abandoned(Exception):
    """The client has left, so its job stops."""


@dataclass
class Lane:
    """Requests of one size. `slots` bounds how many run, and with that their memory."""

    slots: asyncio.Semaphore
    yields_to: Sequence["Lane"] = ()
    waiting: int = 0
    running: int = 0
    idle: threading.Event = field(default_factory=threading.Event)

    def count(self, change: int) -> None:
        self.running += change
        if self.running:
            self.idle.clear()
        else:
            self.idle.set()


class Job:
    """The work of one request, which its thread interrupts at checkpoints."""

    def __init__(self, lane: Lane) -> None:
        self.abandoned, self._lane, self._turn_ends = False, lane, 0.0

    @property
    def is_short(self) -> bool:
        return not self._lane.yields_to

    def checkpoint(self) -> None:
        """Let shorter requests go first, and raise Abandoned if the client has left."""
        busy = next((lane for lane in self._lane.yields_to if lane.running), None)
        if busy and time.monotonic() > self._turn_ends and not busy.idle.wait(LONGEST_PAUSE):
            self._turn_ends = time.monotonic() + TURN
        if self.abandoned:
            raise Abandoned

    def paced(self, tagger: "lowres_ner.Tagger") -> "lowres_ner.Tagger":
        """The same tagger, with a checkpoint before every few passages."""

        def scorer(passages: Sequence[Sequence[str]]) -> list[Any]:
            scores: list[Any] = []
            for part in _slices(passages):
                self.checkpoint()
                scores += tagger.scorer(part)
            return scores

        # A new tagger would warn of unseen letters anew, at every request.
        manifest = tagger.manifest.model_copy(update={"letters": ""})
        return lowres_ner.Tagger(scorer, manifest, language=tagger.language)


async def _current_job(request: Request) -> Job:
    job: Job = request.scope["job"]
    return job


CurrentJob = Annotated[Job, Depends(_current_job)]


def _slices(passages: Sequence[Sequence[str]]) -> Iterator[Sequence[Sequence[str]]]:
    first, size, limit = 0, 0, SLICE * cores()
    for end, forms in enumerate(passages, 1):
        size += sum(map(len, forms))
        if size >= limit or end == len(passages):
            yield passages[first:end]
            first, size = end, 0


@contextmanager
def _no_full_collections() -> Iterator[None]:
    """A full garbage collection over a long job's millions of objects would stop every thread for half a second."""
    young, middle, old = gc.get_threshold()
    gc.set_threshold(young, middle, 1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(young, middle, old)


class Scheduler:
    """Middleware that makes a request wait for a slot in its lane, before its JSON is even parsed."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._short = Lane(asyncio.Semaphore(24))
        self._medium = Lane(asyncio.Semaphore(2), [self._short])
        self._long = Lane(asyncio.Semaphore(1), [self._short, self._medium])
        # A small file may be much work, and PDFium must not be called from two threads at once.
        self._files = Lane(asyncio.Semaphore(1), [self._short])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not (lane := self._lane(scope)):
            return await self._app(scope, receive, send)
        if lane.waiting >= MAX_WAITING:
            busy = error_response(503, "too many requests are waiting. Try again.", {"Retry-After": "5"})
            return await busy(scope, receive, send)
        job, body = Job(lane), [await receive()]

        async def watch() -> Message:
            message = await receive()  # After the body, only the end of the connection can arrive.
            job.abandoned = True
            return message

        async def replay() -> Message:
            return body.pop() if body else await asyncio.shield(left)

        left, slot = asyncio.create_task(watch()), asyncio.create_task(lane.slots.acquire())
        try:
            lane.waiting += 1
            await asyncio.wait([left, slot], return_when=asyncio.FIRST_COMPLETED)
            lane.waiting -= 1
            if not left.done():
                await self._run(lane, {**scope, "job": job}, replay, send)
        finally:
            job.abandoned = True
            left.cancel()
            if not slot.cancel():
                lane.slots.release()
        return None

    async def _run(self, lane: Lane, scope: Scope, receive: Receive, send: Send) -> None:
        lane.count(1)
        try:
            with suppress(Abandoned), _no_full_collections() if lane is self._long else nullcontext():
                await self._app(scope, receive, send)
        finally:
            lane.count(-1)

    def _lane(self, scope: Scope) -> Lane | None:
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if path == "/extract":
            return self._files
        size = scope.get("body_size", 0)
        # Any other large body waits too, since parsing it takes memory.
        if path not in _MODEL_ROUTES and size <= MEDIUM_BODY:
            return None
        return self._short if size <= SHORT_BODY else self._medium if size <= MEDIUM_BODY else self._long
