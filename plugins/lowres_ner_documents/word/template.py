"""The template of a redacted DOCX: safe XML, with slots for the text and pictures that were read."""

from dataclasses import dataclass
from typing import TypeAlias

from lowres_ner_documents.flow import Paragraph
from lowres_ner_documents.word.drawings import Shape


@dataclass(frozen=True, slots=True)
class TextSlot:
    """A piece of a paragraph, with its run's properties.

    `xml` stands for it if it is not replaced, as a page break does for a line feed. A list's label has no run.
    """

    paragraph: Paragraph
    offset: int
    text: str
    properties: str = ""
    xml: str | None = None
    is_label: bool = False


@dataclass(frozen=True, slots=True)
class PictureSlot:
    """A picture, with the name of its part in the original and its number among the file's shapes."""

    shape: Shape
    part: str
    number: int

    @property
    def id(self) -> str:
        return f"picture-{self.number}"


Template: TypeAlias = list[str | TextSlot | PictureSlot]
