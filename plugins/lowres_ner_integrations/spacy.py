"""A spaCy pipeline component that sets `doc.ents`. spaCy imports this module through its entry point."""

from __future__ import annotations

import os
import shutil
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import lowres_ner
from lowres_ner.errors import UsageError, needs_extra
from lowres_ner.files import StrPath

with needs_extra("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span
    from spacy.util import minibatch, raise_error

FACTORY = "lowres_ner"
SCORE = "lowres_ner_score"
_MODEL_FOLDER = "model"

ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]


class EntityTagger:
    """The component. `model` and `lang` are those of `lowres_ner.load`."""

    def __init__(self, name: str, model: StrPath | lowres_ner.Tagger | None, lang: str | None = None) -> None:
        self.name, self.model, self.lang = name, model, lang
        self._on_error: ErrorHandler = raise_error
        Span.set_extension(SCORE, default=None, force=True)

    @property
    def tagger(self) -> lowres_ner.Tagger:
        # Loaded late, since spacy.load builds the component from the path that it had on another machine.
        if self.model is None:
            raise UsageError('the component has no model. Add it with config={"model": "runs/ug"}.')
        if isinstance(self.model, str | os.PathLike):
            self.model = lowres_ner.load(self.model, self.lang)
        return self.model

    @property
    def labels(self) -> tuple[str, ...]:
        """The entity types, once the model is loaded. spacy.load asks for them before it gives the model's folder."""
        return () if isinstance(self.model, str | os.PathLike | None) else tuple(self.model.schema.labels)

    def __call__(self, doc: Doc) -> Doc:
        return _set_entities(doc, self.tagger(doc.text).entities)

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        """Tag a batch at a time. A text that the model cannot read goes to the pipeline's error handler."""
        for batch in minibatch(docs, size=batch_size):
            for doc, tagged in zip(batch, self.tagger.pipe([doc.text for doc in batch], on_error="yield"), strict=True):
                if isinstance(tagged, Exception):
                    self._on_error(self.name, self, [doc], tagged)
                else:
                    yield _set_entities(doc, tagged.entities)

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._on_error = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._on_error

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Copy the model into the saved pipeline, so that it needs nothing outside itself."""
        target = Path(path, _MODEL_FOLDER)
        if (source := self.tagger.folder) is None:  # Another project's classifier, which the config names.
            shutil.rmtree(target, ignore_errors=True)
            return
        if target.resolve() == source.resolve():
            return
        # A whole copy comes first, so that a full disk leaves an earlier model as it was.
        scratch = target.with_name(f".partial.{_MODEL_FOLDER}")
        shutil.rmtree(scratch, ignore_errors=True)
        shutil.copytree(source, scratch)
        shutil.rmtree(target, ignore_errors=True)
        scratch.replace(target)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> EntityTagger:
        saved = Path(path, _MODEL_FOLDER).absolute()
        self.model = lowres_ner.load(saved) if saved.is_dir() else self.tagger
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Through __init__, so that another process also knows the score's extension.
        return EntityTagger, (self.name, self.model, self.lang), {"_on_error": self._on_error}


@Language.factory(
    FACTORY,
    default_config={"model": None, "lang": None},
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    retokenizes=True,
)
def make_component(nlp: Language, name: str, model: str | None, lang: str | None) -> EntityTagger:
    return EntityTagger(name, model, lang)


def add_tagger(
    nlp: Language, model: StrPath | lowres_ner.Tagger, lang: str | None = None, **placement: Any
) -> EntityTagger:
    """Add a tagger to a pipeline, and load it now.

    Args:
        nlp: The pipeline.
        model: A run, a model folder, a Hub id or a loaded tagger.
        lang: The language of the texts. Only a token classifier that was not trained here needs it.
        placement: `name`, `first`, `before` or `after`, as for `nlp.add_pipe`.
    """
    tagger = lowres_ner.load(model, lang)
    name = tagger.folder or tagger.manifest.recipe.get("encoder")
    config = {"model": name and str(name), "lang": None if tagger.folder else tagger.language.code}
    component = nlp.add_pipe(FACTORY, config=config, **placement)
    assert isinstance(component, EntityTagger)
    component.model = tagger
    return component


def _set_entities(doc: Doc, entities: Sequence[lowres_ner.Span]) -> Doc:
    """Give the doc these entities, and keep those of its own that overlap none of them."""
    earlier = list(map(_anchor, doc.ents))
    _split_tokens(doc, sorted({edge for entity in entities for edge in (entity.start, entity.end)}))
    spans = []
    for entity in entities:
        span = _span(doc, entity.start, entity.end, entity.label)
        span._.set(SCORE, entity.score)
        spans.append(span)
    taken = {token.i for span in spans for token in span}
    kept = [span for span in (_span(doc, *place) for place in earlier) if taken.isdisjoint(range(span.start, span.end))]
    doc.set_ents(spans + kept)
    return doc


def _anchor(span: Span) -> tuple[int, int, str, str, str]:
    return span.start_char, span.end_char, span.label_, span.kb_id_, span.id_


def _span(doc: Doc, start: int, end: int, label: str, kb_id: str = "", id: str = "") -> Span:
    span = doc.char_span(start, end, label, kb_id, alignment_mode="expand", span_id=id)
    return Span(doc, 0, 0, label) if span is None else span


def _split_tokens(doc: Doc, edges: list[int]) -> None:
    """Cut each token inside which an entity starts or ends, as in a script that has no spaces."""
    inside = ((t, edges[bisect_right(edges, t.idx) : bisect_left(edges, t.idx + len(t))]) for t in doc)
    if not (cuts := [(token, found) for token, found in inside if found]):
        return
    # spaCy does not move the spans of its groups when tokens are split.
    groups = {name: (list(map(_anchor, group)), group.attrs) for name, group in doc.spans.items()}
    parsed = doc.has_annotation("DEP")
    starts = None if parsed else {token.idx: token.is_sent_start for token in doc}
    with doc.retokenize() as retokenizer:
        for token, found in cuts:
            bounds = [0, *(edge - token.idx for edge in found), len(token)]
            pieces = [token.text[start:end] for start, end in pairwise(bounds)]
            # The first piece takes the token's place in the parse, and the others depend on it.
            heads: list[Any] = [(token, 0)] * len(pieces)
            if token.head != token:
                heads[0] = token.head
            attrs: dict[Any, Any] = {"DEP": [token.dep_, *["dep"] * len(found)]} if parsed else {}
            retokenizer.split(token, pieces, heads, attrs)
    if starts is not None:
        inner = False if doc.has_annotation("SENT_START") else None
        for token in doc:
            token.is_sent_start = starts.get(token.idx, inner)
    for name, (places, attrs) in groups.items():
        doc.spans[name] = [_span(doc, *place) for place in places]
        doc.spans[name].attrs = attrs
