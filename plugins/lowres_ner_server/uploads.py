"""The route that reads the text of an uploaded file."""

import re
import tempfile
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import ValidationError

import lowres_ner
from lowres_ner.errors import DataError, LowresNerError
from lowres_ner.plugin import Language
from lowres_ner.text import Document
from lowres_ner_server.bodies import MAX_TEXTS, Entity, Extracted, Page
from lowres_ner_server.scheduling import CurrentJob, Job
from lowres_ner_server.web.limits import MAX_BODY

_SUFFIX = re.compile(r"(\.[a-z0-9]{1,12}){0,2}")
_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


def router(tagger: "lowres_ner.Tagger") -> APIRouter:
    routes = APIRouter(tags=["Tagging"])

    @routes.post("/extract", response_model=Extracted, openapi_extra={"requestBody": _FILE})
    async def extract(request: Request, job: CurrentJob, suffix: str = ".txt") -> JSONResponse:
        """The text of the file in the request's body. The parameter suffix is how its name ends, such as .pdf."""
        if not _SUFFIX.fullmatch(suffix.lower()):
            raise DataError("suffix must be the end of a file's name, such as .pdf.")
        if not (content := await request.body()):
            raise DataError("this file is empty. Check that it is the right one.")
        return await run_in_threadpool(_read, content, suffix.lower(), tagger.language, job)

    return routes


def _read(content: bytes, suffix: str, language: Language, job: Job) -> JSONResponse:
    pages: list[Page] = []
    errors: list[str] = []
    size = 0

    def note(error: LowresNerError) -> None:
        errors.append(str(error).replace(str(path), "the file").removeprefix("the file: "))
        check_size()

    def check_size() -> None:
        job.checkpoint()
        if size > MAX_BODY or len(pages) + len(errors) > MAX_TEXTS:
            limit = f"{MAX_BODY:,} bytes of text" if size > MAX_BODY else f"{MAX_TEXTS:,} pages or records"
            raise HTTPException(413, f"this file holds over {limit}. Use the command line.")

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"file{suffix}")
        path.write_bytes(content)
        for document in lowres_ner.read_inputs([path], language, whole=True, on_error=note):
            pages.append(_page(document))
            size += len(document.text.encode(errors="replace"))
            check_size()
    if not any(page.text.strip() for page in pages):
        raise DataError(errors[0] if errors else "there is no text in this file. Check that it is the right one.")
    answer = Extracted(pages=pages, errors=errors).model_dump()
    # The status tells of a lost page, so that a client which looks no further never takes a part for the whole.
    return JSONResponse({"detail": errors[0], **answer}, 422) if errors else JSONResponse(answer)


def _page(document: Document) -> Page:
    meta, number = document.meta, document.source.page if document.source else None
    entities = [Entity(start=span.start, end=span.end, label=span.label, text=span.text) for span in document.entities]
    page = Page(text=document.text, ocr=bool(meta.get("ocr")), page=number).model_copy(update={"entities": entities})
    try:
        return Page(**dict(page) | {key: meta[key] for key in ("notes", "tables", "covered") if key in meta})
    except ValidationError:  # A corpus's records may use these keys for something else.
        return page
