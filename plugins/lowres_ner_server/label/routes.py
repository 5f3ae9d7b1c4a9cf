"""The routes of the labelling page. An answer is on disk before the next sentence is sent."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel

import lowres_ner
from lowres_ner_server.web import private_app
from lowres_ner_server.web.guard import error_response


class Entity(BaseModel):
    start: int
    end: int
    label: str


class Answer(BaseModel):
    """`revision` is that of the sentence as it was shown. `wait` is as for /next."""

    revision: int
    spans: list[Entity]
    wait: bool = False

    @property
    def entities(self) -> list[lowres_ner.Span]:
        return [lowres_ner.Span(span.start, span.end, span.label) for span in self.spans]


class TypeName(BaseModel):
    name: str


def label_app(project: "lowres_ner.LabellingProject", learn: bool = True) -> FastAPI:
    """The application for one project. With `learn`, its learner starts when the server does."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        if learn:
            project.start_learning()
        yield

    app = private_app("label.html", lifespan)

    def state(**more: Any) -> JSONResponse:
        schema = project.schema
        language = {"lang": project.language.code, "direction": project.language.script(project.script).direction}
        types = [asdict(schema[name]) for name in schema.labels]
        return JSONResponse({**language, "types": types, **project.progress(), **more})

    def showing(question: Any) -> JSONResponse:
        return state(question=question and asdict(question))

    @app.exception_handler(project.Conflict)
    async def conflict(request: Request, error: Exception) -> JSONResponse:
        return error_response(409, str(error))

    @app.get("/progress")
    def progress() -> JSONResponse:
        return state()

    @app.get("/next")
    def next_sentence(wait: bool = False) -> JSONResponse:
        """With `wait`, there is no question until the learner has pre-labelled one, or has found that it cannot."""
        return showing(project.next(wait))

    @app.get("/sentences/{number}")
    def sentence(number: int) -> JSONResponse:
        return showing(project.question(number))

    @app.post("/sentences/{number}/accept")
    def accept(number: int, body: Answer) -> JSONResponse:
        project.accept(number, body.revision, body.entities)
        return showing(project.next(body.wait))

    @app.post("/sentences/{number}/skip")
    def skip(number: int, body: Answer) -> JSONResponse:
        project.skip(number, body.revision, body.entities)
        return showing(project.next(body.wait))

    @app.post("/answers/{number}/undo")
    def undo(number: int) -> JSONResponse:
        return showing(project.undo(number))

    @app.post("/skipped/reopen")
    def reopen_skipped() -> JSONResponse:
        project.reopen_skipped()
        return showing(project.next())

    @app.post("/types/add")
    def add_type(body: TypeName) -> JSONResponse:
        project.add_type(body.name)
        return state()

    @app.post("/types/remove")
    def remove_type(body: TypeName) -> JSONResponse:
        project.remove_type(body.name)
        return state()

    return app
