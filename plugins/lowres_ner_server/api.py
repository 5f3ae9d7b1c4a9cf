"""The routes that use the model: tagging, redacting and the table of entities."""

from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, Response

import lowres_ner
from lowres_ner.errors import LowresNerError, UsageError
from lowres_ner.plugin import Language, Output, record, registry
from lowres_ner.text import Document, Source
from lowres_ner_server import bodies
from lowres_ner_server.batching import Batcher
from lowres_ner_server.scheduling import CurrentJob, Job
from lowres_ner_server.web.limits import MAX_BODY

# Redaction keeps about a kilobyte a word, and 10 MB may be anything from one to five million words.
MAX_REDACTED_WORDS = 1_000_000
_BLOCK = 20_000
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def router(tagger: "lowres_ner.Tagger") -> APIRouter:
    routes, batcher = APIRouter(tags=["Tagging"]), Batcher(tagger)

    info = bodies.ModelInfo(
        language=bodies.LanguageName(code=tagger.language.code, name=tagger.language.name),
        direction=tagger.language.script(tagger.script).direction,
        version=tagger.version,
        starter=tagger.manifest.starter,
        types=[tagger.schema[label] for label in tagger.schema.labels],
        no_redaction=_why_no_redaction(tagger),
        max_bytes=MAX_BODY,
    )

    @routes.get("/model")
    async def model() -> bodies.ModelInfo:
        """The model's language, version and types, and why it cannot redact if it cannot."""
        return info

    @routes.post("/tag", response_model=bodies.Tagged | bodies.ManyTagged)
    async def tag(body: bodies.Texts, job: CurrentJob) -> JSONResponse:
        """Find the entities of one text, or of many. Many come back in order, under "documents"."""
        if body.texts is not None:
            return await run_in_threadpool(_tag_many, job.paced(tagger), body.texts)
        if job.is_short:
            return JSONResponse(_result(await batcher(Document(body.text or ""))))
        return await run_in_threadpool(lambda: JSONResponse(_result(job.paced(tagger)(body.text or ""))))

    @routes.post("/redact", response_model=bodies.Redacted | bodies.RedactedPages)
    def redact(body: bodies.Pages, job: CurrentJob) -> JSONResponse:
        """Hide people, places and identifiers. Pages come back under "pages"."""
        _check_words(body.text or "\n".join(page.text for page in body.pages), tagger.language, job)
        documents = (
            Document(
                page.text,
                [entity.span() for entity in page.entities],
                meta={"ocr": page.ocr, "tables": page.tables, "covered": page.covered},
                source=Source("the text", page=page.page or number),
            )
            for number, page in enumerate(body.pages, 1)
        )
        redactor = lowres_ner.Redactor(job.paced(tagger.cautious()), checkpoint=job.checkpoint)
        if body.text is not None:
            return JSONResponse(redactor(body.text).record())
        return JSONResponse({"pages": [redaction.record() for redaction in redactor.pipe(documents)]})

    @routes.post("/table", response_class=Response, responses={200: {"content": {_XLSX: {}}}})
    def table(body: bodies.Table) -> Response:
        """The entities of tagged texts as an XLSX workbook, with the file, page and sentence of each."""
        documents = (
            Document(
                part.text,
                [entity.span() for entity in part.entities],
                source=Source(part.file, page=part.page),
            )
            for part in body.documents
        )
        output = Output(lambda _: None, tagger.language, tagger.schema)
        return Response(b"".join(registry.formats["xlsx"].encoded(documents, output)), media_type=_XLSX)

    return routes


def _tag_many(tagger: "lowres_ner.Tagger", texts: Sequence[str]) -> JSONResponse:
    documents = [Document(text, source=Source(f"texts[{index}]")) for index, text in enumerate(texts)]
    results = [_result(outcome) for outcome in tagger.pipe(documents, on_error="yield")]
    # The status tells of a failure, so that a client which looks no further misses no entity in silence.
    if failure := next((result["error"] for result in results if "error" in result), None):
        return JSONResponse({"detail": failure, "documents": results}, 422)
    return JSONResponse({"documents": results})


def _result(outcome: Document | LowresNerError) -> dict[str, Any]:
    if isinstance(outcome, LowresNerError):
        return {"error": str(outcome)}
    return {"text": outcome.text, "entities": record(outcome)["entities"]}


def _check_words(text: str, language: Language, job: Job) -> None:
    if len(text) <= MAX_REDACTED_WORDS:
        return
    words = 0
    for start in range(0, len(text), _BLOCK):
        job.checkpoint()
        if (words := words + len(language.words(text[start : start + _BLOCK]))) > MAX_REDACTED_WORDS:
            raise HTTPException(413, f"a text to redact may have {MAX_REDACTED_WORDS:,} words. Split it.")


def _why_no_redaction(tagger: "lowres_ner.Tagger") -> str | None:
    try:
        lowres_ner.Redactor(tagger)
    except UsageError as error:
        return str(error)
    return None
