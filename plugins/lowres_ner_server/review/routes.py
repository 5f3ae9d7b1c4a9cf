"""The routes of the review page. A decision is on disk before its answer is sent."""

import threading
from collections.abc import Callable, Collection
from dataclasses import asdict
from typing import Any

from fastapi import FastAPI, HTTPException
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel

import lowres_ner
from lowres_ner.files import digest
from lowres_ner_server.review.publisher import Publisher
from lowres_ner_server.web import private_app


class Decision(BaseModel):
    """`version` is that of the document as the reviewer saw it."""

    version: str


class StretchDecision(Decision):
    page: int
    start: int
    end: int
    label: str = "PERSON"
    everywhere: bool = False


class JoinDecision(Decision):
    placeholder: str
    into: str


class PictureDecision(Decision):
    id: str
    keep: bool


class ReadDecision(Decision):
    read: bool


def review_app(review: "lowres_ner.Review", publisher: Publisher) -> FastAPI:
    """The application for one redacted folder."""
    app, deciding = private_app("review.html"), threading.Lock()

    def answer(number: int | None, changed: Collection[int] = ()) -> JSONResponse:
        wanted, writing = {number, *changed}, publisher.busy
        summaries = [asdict(summary) for summary in review.documents() if summary.number in wanted]
        shown = None if number is None else _shown(review, number)
        return JSONResponse({"document": shown, "summaries": summaries, "changed": len(changed), "writing": writing})

    def decide(number: int, body: Decision, action: Callable[[], list[int]]) -> JSONResponse:
        with deciding:
            if _shown(review, number)["version"] != body.version:
                raise HTTPException(409, "this document has changed, in another tab or by `redact`. Look again.")
            changed = action()
        publisher.wake()
        return answer(number, changed)

    @app.get("/documents")
    def documents() -> JSONResponse:
        language = review.language
        return JSONResponse(
            {
                "lang": language.code,
                "direction": language.scripts[0].direction if language.scripts else "ltr",
                "labels": review.labels,
                "writing": publisher.busy,
                "summaries": [vars(summary) for summary in review.documents()],
                "failure": publisher.failure,
            }
        )

    @app.get("/documents/{number}")
    def document(number: int) -> JSONResponse:
        return answer(number)

    @app.get("/documents/{number}/picture")
    def picture(number: int, id: str) -> Response:
        content, media_type = review.picture(number, id)
        return Response(content, media_type=media_type)

    @app.post("/documents/{number}/hide")
    def hide(number: int, body: StretchDecision) -> JSONResponse:
        place = (number, body.page, body.start, body.end)
        return decide(number, body, lambda: review.hide(*place, label=body.label, everywhere=body.everywhere))

    @app.post("/documents/{number}/keep")
    def keep(number: int, body: StretchDecision) -> JSONResponse:
        place = (number, body.page, body.start, body.end)
        return decide(number, body, lambda: review.keep(*place, everywhere=body.everywhere))

    @app.post("/documents/{number}/part")
    def part(number: int, body: StretchDecision) -> JSONResponse:
        return decide(number, body, lambda: review.part(number, body.page, body.start, body.end))

    @app.post("/documents/{number}/join")
    def join(number: int, body: JoinDecision) -> JSONResponse:
        return decide(number, body, lambda: review.join(number, body.placeholder, body.into))

    @app.post("/documents/{number}/picture")
    def keep_picture(number: int, body: PictureDecision) -> JSONResponse:
        return decide(number, body, lambda: review.keep_picture(number, body.id, body.keep))

    @app.post("/documents/{number}/read")
    def mark_read(number: int, body: ReadDecision) -> JSONResponse:
        return decide(number, body, lambda: review.mark_read(number, body.read))

    @app.post("/undo")
    def undo() -> JSONResponse:
        with deciding:
            changed = review.undo()
        publisher.wake()
        return answer(changed[0] if changed else None, changed)

    return app


def _shown(review: "lowres_ner.Review", number: int) -> dict[str, Any]:
    """A document as the page draws it, with a `version` that changes whenever its text or marks do."""
    stored = review.document(number)
    pages = [
        {
            **page.record(),
            "text": page.original.text,
            "page": page.original.source.page if page.original.source else None,
            "kept": [{"start": span.start, "end": span.end} for span in page.kept],
        }
        for page in stored.pages
    ]
    pictures = [asdict(picture) for picture in stored.pictures]
    version = digest([pages, pictures])
    return {"number": number, "version": version, "pages": pages, "pictures": pictures, "notes": stored.notes}
