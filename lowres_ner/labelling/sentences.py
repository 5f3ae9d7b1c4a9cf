"""Cutting records into sentences that remember the document which they came from."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from lowres_ner.corpus.grouping import document_names
from lowres_ner.corpus.same_text import text_hash
from lowres_ner.corpus.splitting import LARGEST_DOCUMENT
from lowres_ner.files import digest
from lowres_ner.plugin import Language
from lowres_ner.tagging.tagger import Tagger
from lowres_ner.text import Document, Offsets

# In characters. Text without punctuation is cut between words, into pieces that a person can label.
LONGEST_SENTENCE = 1000


def sentence_offsets(text: str, language: Language) -> Iterator[Offsets]:
    for start, end in language.sentences(text):
        if end - start > LONGEST_SENTENCE:
            starts = [start + at for at in language.words(text[start:end]).starts]
            while end - start > LONGEST_SENTENCE:
                word = bisect_right(starts, start + LONGEST_SENTENCE) - 1
                cut = starts[word] if word >= 0 and starts[word] > start else start + LONGEST_SENTENCE
                if piece := text[start:cut].rstrip():
                    yield start, start + len(piece)
                start = cut
        yield start, end


def cut(record: Document, document: str, language: Language) -> list[Document]:
    """The record's sentences without labels, each with `document` as its `meta["document"]`."""
    offsets, meta = list(sentence_offsets(record.text, language)), {**record.meta, "document": document}
    numbered = len(offsets) > 1 and record.id is not None
    return [
        Document(record.text[start:end], (), f"{record.id}.{number}" if numbered else record.id, meta, record.source)
        for number, (start, end) in enumerate(offsets, 1)
    ]


def record_name(record: Document) -> str:
    """The name of a record as a document of its own."""
    source = record.source
    return str(source) if source and not source.file.startswith("<") else f"text {digest([record.text])[:12]}"


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def known_hashes(tagger: Tagger) -> frozenset[str]:
    """The hashes of the records, and of their sentences, that a model was trained, validated or tested on."""
    return tagger.manifest.text_hashes | tagger.manifest.sentence_hashes


def new_sentences(records: Sequence[Document], tagger: Tagger) -> Iterator[Document]:
    """Each different sentence that is in none of the model's own records."""
    known, seen = known_hashes(tagger), set()
    for record, document in zip(records, _documents(records), strict=True):
        if text_hash(tagger.language, tagger.script, record.text) in known:
            continue
        for sentence in cut(replace(record, entities=()), document, tagger.language):
            key = text_hash(tagger.language, tagger.script, sentence.text)
            if key not in known and key not in seen and has_letters(sentence.text):
                seen.add(key)
                yield sentence


def _documents(records: Sequence[Document]) -> Iterable[str]:
    """A file that is a large share of the input is an archive, and its records are the documents."""
    names = document_names(records)
    sizes = Counter(names)
    for record, name in zip(records, names, strict=True):
        is_archive = record.source and name == record.source.file and sizes[name] > LARGEST_DOCUMENT * len(records)
        yield name if name and not is_archive else record_name(record)
