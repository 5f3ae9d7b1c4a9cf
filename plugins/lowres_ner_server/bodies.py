"""What the routes of `serve` take and give. The OpenAPI description is made from these."""

from collections.abc import Sequence
from typing import Annotated, Any, Self, TypeVar

from fastapi import HTTPException
from pydantic import BaseModel, Field, model_validator

from lowres_ner.plugin import EntityType, quote
from lowres_ner.text import Span

MAX_TEXTS, MAX_TABLE_ROWS = 10_000, 100_000
_MAX_DEPTH = 5
T = TypeVar("T")
# A list that stops at its first bad item, since a million errors would fill the memory.
Items = Annotated[list[T], Field(fail_fast=True)]


class _Closed(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, body: Any) -> Any:
        # pydantic's extra="forbid" would build an error for each of a million keys.
        for key in body if isinstance(body, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"the key {quote(key)} is unknown. Known: {', '.join(cls.model_fields)}")
        return body


class Texts(_Closed):
    """Either one text or a list of them."""

    text: str | None = None
    texts: Items[str] | None = Field(None, max_length=MAX_TEXTS)

    @model_validator(mode="after")
    def _one_or_many(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError('send either {"text": "..."} or {"texts": ["...", "..."]}')
        return self


class Stretch(BaseModel):
    start: int = Field(description="In code points, from 0.")
    end: int = Field(description="Exclusive.")


class Entity(Stretch):
    label: str
    text: str = ""
    score: float | None = None

    def span(self) -> Span:
        return Span(self.start, self.end, self.label, self.score)


def _check_overlap(text: str, entities: Sequence[Entity]) -> None:
    """A document copies each entity's text, so many long ones over one text would fill the memory."""
    if sum(abs(entity.end - entity.start) for entity in entities) > _MAX_DEPTH * len(text):
        raise ValueError(f"the entities cover their text over {_MAX_DEPTH} times. Check their offsets")


class Tagged(BaseModel):
    text: str
    entities: Items[Entity]


class Failure(BaseModel):
    """Stands in the place of a text that could not be read."""

    error: str


class ManyTagged(BaseModel):
    documents: list[Tagged | Failure]


class Page(BaseModel):
    text: str
    ocr: bool = Field(False, description="Whether OCR read it. If so, every run of digits is hidden.")
    page: int | None = Field(None, description="Its number in the file, from 1, if the file has pages.")
    notes: Items[str] = Field(default=[], description="What was read by OCR or left out.")
    tables: Items[Items[Items[tuple[int, int]]]] = Field(default=[], description="Rows of cells, each [start, end].")
    covered: Items[tuple[int, int]] = Field(default=[], description="What a picture may lie over. It is hidden.")
    entities: Items[Entity] = Field(default=[], description="The file's own labels. Its people are hidden too.")

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        _check_overlap(self.text, self.entities)
        return self


class Extracted(BaseModel):
    pages: list[Page]
    errors: list[str] = Field(description="The pages or records that could not be read.")


class Pages(_Closed):
    """One text, or the pages of one document, which share their placeholders."""

    text: str | None = None
    pages: Items[Page] = Field([], max_length=MAX_TEXTS)

    @model_validator(mode="after")
    def _one_or_many(self) -> Self:
        if (self.text is None) == (not self.pages):
            raise ValueError('send either {"text": "..."} or {"pages": [{"text": "..."}]}')
        return self


class Doubt(Stretch):
    reason: str


class Hidden(Doubt):
    label: str
    placeholder: str
    unsure: bool = Field(description="Whether it is a guess, hidden only to be safe.")


class Redacted(BaseModel):
    """Only `text` may be shared. The offsets are into the original, and give each name's length away."""

    text: str
    hidden: list[Hidden]
    doubtful: list[Doubt] = Field(description="Words that may be names, and are still in the text.")


class RedactedPages(BaseModel):
    pages: list[Redacted]


class TablePart(Tagged):
    """A tagged text, and where it came from."""

    file: str = Field("", max_length=1_000)
    page: int | None = None


class Table(_Closed):
    documents: Items[TablePart] = Field(max_length=MAX_TEXTS)

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if sum(len(part.entities) for part in self.documents) > MAX_TABLE_ROWS:
            raise HTTPException(413, f"a table may have {MAX_TABLE_ROWS:,} entities. Use `predict --to xlsx`.")
        for part in self.documents:
            _check_overlap(part.text, part.entities)
        return self


class LanguageName(BaseModel):
    code: str
    name: str


class ModelInfo(BaseModel):
    language: LanguageName
    direction: str = Field(description="ltr, rtl, or ttb for top to bottom.")
    version: str
    starter: bool = Field(description="Whether it was trained on demonstration data.")
    types: list[EntityType]
    no_redaction: str | None = Field(description="Why it cannot redact, if it cannot.")
    max_bytes: int = Field(description="The largest body of a request.")
