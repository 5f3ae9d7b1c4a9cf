"""A page that shows the texts with their entities marked."""

from collections.abc import Iterable, Iterator

import lowres_ner
from lowres_ner.plugin import Format, Output
from lowres_ner.text import Document


def write(documents: Iterable[Document], output: Output) -> Iterator[str]:
    yield lowres_ner.render_documents(documents, output.language, output.schema)


FORMAT = Format("html", "A self-contained page to read", ".html", write=write)
