"""The routes for tagging, redacting and reading files."""

import re
import tempfile
import threading
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field, model_validator

import lowres_ner
from lowres_ner.errors import DataError, LowresNerError, UsageError
from lowres_ner.plugin import record
from lowres_ner.text import Document, Source
from lowres_ner_server.batching import SHORT_TEXT, Batcher
from lowres_ner_server.guard import MAX_BODY

MAX_TEXTS = 10_000
_SUFFIX = re.compile(r"(\.[a-z0-9]{1,12}){0,2}")
# PDFium must not be called from two threads at once.
_EXTRACTING = threading.Lock()


class Texts(BaseModel):
    """Either one text or a list of them."""

    model_config = ConfigDict(extra="forbid")
    text: str | None = None
    texts: list[str] | None = Field(None, max_length=MAX_TEXTS)

    @model_validator(mode="after")
    def _one_or_many(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError('send either {"text": "..."} or {"texts": ["...", "..."]}')
        return self

    def documents(self) -> list[Document]:
        if self.texts is None:
            return [Document(self.text or "")]
        return [Document(text, source=Source(f"texts[{index}]")) for index, text in enumerate(self.texts)]

    def answer(self, tagged: Iterable[Document]) -> JSONResponse:
        results = [{"text": done.text, "entities": record(done)["entities"]} for done in tagged]
        return JSONResponse(results[0] if self.texts is None else {"documents": results})


class Page(BaseModel):
    text: str
    ocr: bool = Field(False, description="Whether OCR read it. If so, every run of digits is hidden.")


class Pages(BaseModel):
    """One text, or the pages of one document, which share their placeholders."""

    model_config = ConfigDict(extra="forbid")
    text: str | None = None
    pages: list[Page] = Field([], max_length=MAX_TEXTS)


class Entity(BaseModel):
    start: int = Field(description="In code points, from 0.")
    end: int = Field(description="Exclusive.")
    label: str
    text: str
    score: float


class Tagged(BaseModel):
    text: str
    entities: list[Entity]


class ManyTagged(BaseModel):
    documents: list[Tagged]


def router(tagger: "lowres_ner.Tagger") -> APIRouter:
    routes, batcher = APIRouter(tags=["Tagging"]), Batcher(tagger)
    try:
        redactor, no_redaction = lowres_ner.Redactor(tagger), None
    except UsageError as error:
        redactor, no_redaction = None, str(error)

    @routes.get("/model")
    async def model() -> dict[str, Any]:
        """The model's language, version and types, and why it cannot redact if it cannot."""
        return {
            "language": {"code": tagger.language.code, "name": tagger.language.name},
            "direction": tagger.language.script(tagger.script).direction,
            "version": tagger.version,
            "starter": tagger.manifest.starter,
            "types": [asdict(tagger.schema[label]) for label in tagger.schema.labels],
            "no_redaction": no_redaction,
            "max_bytes": MAX_BODY,
        }

    @routes.post("/tag", response_model=Tagged | ManyTagged)
    async def tag(body: Texts) -> JSONResponse:
        """Find the entities of one text, or of many. Many come back in order, under "documents"."""
        if body.text is not None and len(body.text) <= SHORT_TEXT:
            return body.answer([await batcher(Document(body.text))])
        return await run_in_threadpool(lambda: body.answer(tagger.pipe(body.documents())))

    @routes.post("/redact")
    def redact(body: Pages) -> dict[str, Any]:
        """Hide people and places. "hidden" has offsets into the original; pages come back under "pages"."""
        if redactor is None:
            raise UsageError(no_redaction)
        if (body.text is None) == (not body.pages):
            raise DataError('send either {"text": "..."} or {"pages": [{"text": "..."}]}.')
        pages = body.pages or [Page(text=body.text or "", ocr=False)]
        documents = (
            Document(page.text, meta={"ocr": page.ocr}, source=Source("request", page=number))
            for number, page in enumerate(pages, 1)
        )
        results = [redaction.record() for redaction in redactor.pipe(documents)]
        return {"pages": results} if body.pages else results[0]

    @routes.post("/extract")
    async def extract(request: Request, suffix: str = ".txt") -> dict[str, list[Page]]:
        """The text of the file in the request's body. `suffix` is how its name ends, such as .pdf."""
        if not _SUFFIX.fullmatch(suffix.lower()):
            raise DataError("suffix must be the end of a file's name, such as .pdf.")
        return {"pages": await run_in_threadpool(_read, await request.body(), suffix.lower(), tagger)}

    return routes


def _read(content: bytes, suffix: str, tagger: "lowres_ner.Tagger") -> list[Page]:
    with _EXTRACTING, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"file{suffix}")
        path.write_bytes(content)
        try:
            documents = list(lowres_ner.read_inputs([path], tagger.language, whole=True))
        except LowresNerError as error:
            raise DataError(str(error).replace(str(path), "the file")) from error
    return [Page(text=document.text, ocr=bool(document.meta.get("ocr"))) for document in documents]
