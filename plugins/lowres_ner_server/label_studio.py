"""The routes that Label Studio calls on an ML back end. Their bodies carry its users' secrets."""

import logging
from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, field_validator

import lowres_ner
from lowres_ner.errors import DataError
from lowres_ner.text import Document
from lowres_ner_server.bodies import MAX_TEXTS, Items
from lowres_ner_server.config import Target, read_config, write_config
from lowres_ner_server.scheduling import CurrentJob

log = logging.getLogger("lowres_ner")
_TRAINING = ("ANNOTATION_CREATED", "ANNOTATION_UPDATED", "ANNOTATION_DELETED", "START_TRAINING")


class Setup(BaseModel):
    config: str | None = Field(None, alias="schema")


class Version(BaseModel):
    model_version: str


class Task(BaseModel):
    data: dict[str, Any] = {}


class Tasks(BaseModel):
    tasks: Items[Task]
    label_config: str | None = Field(None, max_length=1_000_000)

    @field_validator("tasks", mode="before")
    @classmethod
    def _few_enough(cls, tasks: object) -> object:
        if isinstance(tasks, list) and len(tasks) > MAX_TEXTS:
            raise HTTPException(413, f"a request may have {MAX_TEXTS:,} tasks. Select fewer at a time.")
        return tasks


class Prediction(Version):
    score: float = Field(description="That of the least sure entity.")
    result: list[dict[str, Any]] = Field(description="A region for each entity, in Label Studio's format.")


class Predictions(BaseModel):
    results: list[Prediction]


class Event(BaseModel):
    action: str = ""


class Acknowledgement(BaseModel):
    result: dict[str, Any] = {}
    status: str = "ok"


def router(tagger: "lowres_ner.Tagger") -> APIRouter:
    routes = APIRouter(tags=["Label Studio"])
    own_config = write_config(tagger.schema, "ltr")

    # Label Studio gives up on these within seconds, so they do not queue for a thread.
    @routes.post("/setup")
    async def setup(body: Setup) -> Version:
        """The model's version, which changes with its weights."""
        return Version(model_version=tagger.version)

    @routes.post("/webhook", response_model=Acknowledgement)
    async def webhook(body: Event) -> JSONResponse:
        """Acknowledge an event. The server never trains: export the project and use `lowres-ner run`."""
        return JSONResponse(Acknowledgement().model_dump(), 201 if body.action in _TRAINING else 200)

    @routes.post("/predict", response_model=Predictions)
    def predict(body: Tasks, job: CurrentJob) -> JSONResponse:
        """One result for each task, in order."""
        target = read_config(body.label_config or own_config, tagger.schema)
        texts = [_text(task, target) for task in body.tasks]
        if texts and all(text is None for text in texts):
            raise DataError(f'no task has a text under "{target.data_key}". Correct the labelling config.')
        outcomes = list(job.paced(tagger).pipe((text or "" for text in texts), on_error="yield"))
        if missed := sum(not isinstance(outcome, Document) for outcome in outcomes) + texts.count(None):
            log.warning("%d tasks have no text that this model can read, and got no entities.", missed)
        # Label Studio drops a whole batch unless every task has its result.
        results = (_result(outcome if isinstance(outcome, Document) else Document(""), target) for outcome in outcomes)
        return JSONResponse({"results": [{"model_version": tagger.version, **result} for result in results]})

    return routes


def _text(task: Task, target: Target) -> str | None:
    # A plain text file that is imported before the config is set has its lines under this key.
    value = task.data.get(target.data_key, task.data.get("$undefined$"))
    if value is None:
        value = task.data
        for key in target.data_key.split("."):
            value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None


def _result(document: Document, target: Target) -> dict[str, Any]:
    spans = [span for span in document.entities if span.label in target.labels]
    regions = [
        {
            "id": f"e{span.start}-{span.end}",
            "from_name": target.from_name,
            "to_name": target.to_name,
            "type": "labels",
            "score": span.score,
            "value": {
                "start": span.start,
                "end": span.end,
                "text": span.text,
                "labels": [target.labels[span.label]],
            },
        }
        for span in spans
    ]
    return {"score": min((span.score or 0.0 for span in spans), default=1.0), "result": regions}
