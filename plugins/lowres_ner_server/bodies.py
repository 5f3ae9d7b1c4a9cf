"""What the routes of `serve` take and give. The OpenAPI description is made from these."""

from typing import Any, Self

from pydantic import BaseModel, Field, model_validator

from lowres_ner.plugin import EntityType, quote

MAX_TEXTS = 10_000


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
    texts: list[str] | None = Field(None, max_length=MAX_TEXTS, fail_fast=True)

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


class Tagged(BaseModel):
    text: str
    entities: list[Entity] = Field(fail_fast=True)


class Failure(BaseModel):
    """Stands in the place of a text that could not be read."""

    error: str


class ManyTagged(BaseModel):
    documents: list[Tagged | Failure]


class Page(BaseModel):
    text: str
    ocr: bool = Field(False, description="Whether OCR read it. If so, every run of digits is hidden.")
    page: int | None = Field(None, description="Its number in the file, from 1, if the file has pages.")
    notes: list[str] = Field([], description="What was read by OCR or left out.", fail_fast=True)
    tables: list[Any] = Field([], description="Each table's rows of cells, and each cell as [start, end].")


class Extracted(BaseModel):
    pages: list[Page]
    errors: list[str] = Field(description="The pages or records that could not be read.")


class Pages(_Closed):
    """One text, or the pages of one document, which share their placeholders."""

    text: str | None = None
    pages: list[Page] = Field([], max_length=MAX_TEXTS, fail_fast=True)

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
    documents: list[TablePart] = Field(max_length=MAX_TEXTS, fail_fast=True)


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
