from dataclasses import replace

import pytest

import lowres_ner
from lowres_ner import Document, Span
from lowres_ner.corpus.loading import load_splits, read_gold
from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import Splits, registry

ANY, UYGHUR = registry.languages.default, registry.languages["ug"]


def sentences(pattern, label, count=30):
    return [Document(pattern.format(n), [Span(0, pattern.index(" "), label)], n) for n in range(count)]


def records(splits):
    return [*splits.train, *splits.valid, *splits.test]


@pytest.mark.parametrize("option", ["data", "train"])
def test_joined_corpora_keep_their_parts_and_say_which_types_they_lack(option, save, corpus):
    paths = [save("a.jsonl", corpus), save("b.jsonl", sentences("Tashi came {} times", "PER"))]
    joined, (a, b) = load_splits(ANY, **{option: paths}), (load_splits(ANY, **{option: path}) for path in paths)
    assert (joined.train, joined.valid, joined.test) == (a.train + b.train, a.valid + b.valid, a.test + b.test)
    assert {(doc.text[:5], doc.types) for doc in records(joined)} == {("Dolma", None), ("Tashi", frozenset({"PER"}))}
    assert (joined.name, joined.paths, len(joined.pooled().train)) == ("a.jsonl+b.jsonl", paths, 130)


def test_no_corpus_teaches_what_another_is_scored_on(corpus):
    given = Splits(corpus[:10], corpus[10:20], corpus[20:30], "given", "CC BY.")
    other = Splits(corpus[:40], [], [], "other", "Research only.")
    joined = load_splits(ANY, [given, other], source=[corpus[25:50]])
    assert {doc.id for doc in (*joined.train, *joined.sources[0].documents)} == {*range(10), *range(30, 50)}
    assert joined.terms == "given: CC BY. other: Research only."


def test_a_label_map_renames_and_drops_types_in_every_corpus(corpus):
    source = sentences("Tashi came {} times", "PERSON")
    joined = load_splits(ANY, corpus, source=source, label_map=["PERSON=PER", "LOC="])
    assert {span.label for doc in (*records(joined), *joined.sources[0].documents) for span in doc.entities} == {"PER"}


@pytest.mark.parametrize(
    ("pairs", "complaint"), [("PRE=X", "unknown type in --map"), ("PER", "OLD=NEW"), ("PER=A,PER=B", "two new names")]
)
def test_a_wrong_label_map_is_refused(pairs, complaint, corpus):
    with pytest.raises(UsageError, match=complaint):
        load_splits(ANY, corpus, label_map=pairs)


def test_a_source_has_the_language_and_script_that_its_name_gives(save, corpus):
    path = save("kk.jsonl", sentences("Асқар {} рет келді", "PER"))
    found = load_splits(ANY, corpus, source=[path, f"kk:{path}", f"kk-Arab:{path}", "starter"]).sources
    assert [(source.language.code, source.script) for source in found] == [
        ("und", "Cyrl"),
        ("kk", "Cyrl"),
        ("kk", "Arab"),
        ("ug", "Arab"),
    ]
    assert found[0].documents[0].types == {"PER"} and "Apache" in found[3].terms


def test_a_corpus_in_another_script_is_read_in_the_first_ones():
    arabic, latin = sentences("ئەركىن {} قېتىم كەلدى", "PER", 5), sentences("Tursun {} qétim ketti", "PER")
    assert load_splits(UYGHUR, [arabic, latin]).script == "Arab"
    assert load_splits(UYGHUR, arabic, script="latn").script == "Latn"
    with pytest.raises(DataError, match="no sound transliteration"):
        load_splits(ANY, [arabic, latin])


def test_convert_transliterates_and_relabels_with_spans_on_the_same_words(tmp_path):
    document = Document("ئۇ ئەركىن تۇرسۇن بىلەن كەلدى.", [Span(3, 16, "NHCS")], tokens=[(0, 2), (3, 9), (10, 16)])
    lowres_ner.convert([document], out=tmp_path / "a.jsonl", lang="ug", script="Latn", label_map={"NHCS": "PER"})
    (found,) = lowres_ner.read(tmp_path / "a.jsonl")
    assert found.text == "u erkin tursun bilen keldi."
    assert [(span.label, span.text) for span in found.entities] == [("PER", "erkin tursun")]


def test_documents_rows_and_parts_by_name_are_corpora(corpus):
    rows = [{"tokens": ["Dolma", f"left{n}"], "ner_tags": ["B-PER", "O"]} for n in range(20)]
    splits = load_splits(ANY, {"train": rows, "validation": corpus[:2], "test": iter(corpus[2:5])})
    assert [len(splits.train), len(splits.valid), len(splits.test)] == [20, 2, 3]
    assert read_gold({"train": rows, "test": corpus[:2]}, None, ANY) == corpus[:2]
    assert [replace(doc, meta={}) for doc in load_splits(ANY, [rows]).test] == load_splits(ANY, rows).test
    with pytest.raises(DataError, match='split "extra"'):
        load_splits(ANY, {"train": rows, "extra": rows})


def test_several_training_files_share_the_files_that_score_them(corpus):
    people = sentences("Tashi came {} times", "PER")
    splits = load_splits(ANY, train=[people, corpus[:50]], valid=corpus[40:60], test={"train": [], "test": people[:1]})
    assert (len(splits.train), splits.valid, splits.test) == (69, corpus[40:60], people[:1])
    assert (splits.train[0].types, splits.test[0].types) == ({"PER"}, None)
