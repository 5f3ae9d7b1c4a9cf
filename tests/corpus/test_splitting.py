import random
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lowres_ner
from lowres_ner import Document, Span
from lowres_ner.corpus.loading import load_splits
from lowres_ner.corpus.same_text import count_words, text_key
from lowres_ner.corpus.splitting import divide, divide_evenly
from lowres_ner.plugin import registry
from lowres_ner.text import Source

ANY = registry.languages.default


def record(number, **fields):
    return Document(f"Dolma left on day {number}", [Span(0, 5, "PER")], number, **fields)


def homes(parts):
    return {document.id: number for number, part in enumerate(parts) for document in part}


def test_a_seed_always_gives_the_same_split(corpus):
    tested = [document.id for document in divide(corpus, (8, 1, 1), 0)[2]]
    assert tested == [5, 8, 9, 15, 21, 33, 49, 51, 53, 55, 60, 61, 69, 71, 84]
    assert divide(corpus, (8, 1, 1), 1) != divide(corpus, (8, 1, 1), 0)


def test_an_even_split_is_balanced_and_as_unfinished_runs_of_0_2_0_have_it(corpus):
    parts = divide_evenly(corpus, (8, 1, 1), by_source=False)
    assert [document.id for document in parts[2]] == [14, 17, 23, 28, 33, 37, 42, 82, 90, 92]
    assert [sum(len(document.entities) == 2 for document in part) for part in parts] == [8, 1, 1]


@pytest.mark.parametrize("seed", range(3))
def test_a_record_keeps_its_part_when_the_corpus_grows_is_reordered_or_corrected(seed):
    records = [record(number) for number in range(2000)]
    before = homes(divide(records[:300], (8, 1, 1), seed))
    random.Random(seed).shuffle(records)
    parts = divide([document.with_entities([Span(0, 5, "X")]) for document in records], (8, 1, 1), seed)
    assert before.items() <= homes(parts).items()
    assert [len(part) for part in parts] == pytest.approx([1600, 200, 200], abs=50)


@given(st.integers(0, 99))
def test_even_in_a_tiny_corpus_no_training_record_is_later_tested_on(seed):
    trained = set()
    for size in range(10, 40):
        train, valid, test = divide([record(number) for number in range(size)], (8, 1, 1), seed)
        assert train and valid and test
        assert trained.isdisjoint(document.id for document in test)
        trained.update(document.id for document in train)


@pytest.mark.parametrize("split", [divide, divide_evenly])
@given(st.lists(st.integers(0, 12)), st.integers(0, 999))
def test_no_record_is_lost_no_part_is_empty_and_duplicates_stay_together(split, numbers, seed):
    documents = [
        Document(("Text {}", "text  {}\u200f")[i % 2].format(n), [Span(0, 1, "X")] * (n % 7 == 0), n)
        for i, n in enumerate([*numbers, 20, 21, 22])
    ]
    parts = split(documents, (8, 1, 1), seed)
    assert all(parts)
    assert Counter(d.id for part in parts for d in part) == Counter(d.id for d in documents)
    assert sum(len({d.id for d in part}) for part in parts) == len({d.id for d in documents})


@pytest.mark.parametrize(
    "origin",
    [
        lambda case, number: {"source": Source(f"cases/{case}.txt", number)},
        lambda case, number: {"source": Source(f"cases/{case}.pdf", page=number)},
        lambda case, number: {"source": Source("archive.txt", case + 1)},
        lambda case, number: {"source": Source("archive.jsonl", case + 1)},
        lambda case, number: {"meta": {"doc_id": case}},
    ],
)
def test_the_sentences_of_a_document_stay_together(origin, save, tmp_path):
    records = [record(n, **origin(n // 5, n % 5 + 1)) for n in range(200)]
    records[::5] = [replace(document, text="Dolma signed it") for document in records[::5]]
    splits, in_memory = load_splits(ANY, path := save("a.jsonl", records)), load_splits(ANY, records)
    lowres_ner.split(path, tmp_path / "parts")
    written = [list(lowres_ner.read(tmp_path / f"parts/{name}.jsonl")) for name in ("train", "valid", "test")]
    parts = homes([splits.train, splits.valid, splits.test])
    assert parts == homes(written) == homes([in_memory.train, in_memory.valid, in_memory.test])
    for found in (parts, homes(divide_evenly(splits.pooled().train, [1] * 5))):
        assert len({(number // 5, part) for number, part in found.items()}) == 40
    assert all(not doc.source or doc.source == (records[doc.id].source or doc.source) for doc in written[2])


def test_two_copies_of_a_document_stay_together(corpus):
    copies = [replace(doc, meta={"document": f"{name}{doc.id // 2}"}) for name in "ab" for doc in corpus]
    assert sum(len({doc.id for doc in part}) for part in divide(copies, (8, 1, 1))) == 100


def test_spelling_variants_and_transliterations_are_the_same_text_in_their_language():
    uyghur = registry.languages["ug"]
    assert text_key("Erkin keldi", uyghur, "Arab") == text_key("ئەركىن  كەلدى", uyghur, "Arab")
    assert text_key("Erkin keldi") == text_key("ERKIN\N{ZERO WIDTH SPACE}keldi") != text_key("ئەركىن كەلدى")


def test_words_are_tokens_or_syllables():
    assert count_words([Document("a b c", tokens=[(0, 3)]), Document("拉萨 left, ལྷ་ས་")]) == 6
    assert count_words([Document("မြန်မာစာ")], registry.languages.default) == 3
