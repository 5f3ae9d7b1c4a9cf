"""CoNLL files whose columns or sentences are not plain, and CoNLL-U."""

import pytest

import lowres_ner
from lowres_ner.errors import DataError, UsageError

FOUND = [("Dolma Tsering", "PER"), ("New Delhi", "LOC")]


@pytest.mark.parametrize(
    "content",
    [
        "Yesterday _ O O\nDolma Tsering _ O B-PER\nleft _ O O\nfor _ O O\nNew Delhi _ O B-LOC\n. _ O O\n",
        "Dolma Tsering\tB-PER\nleft\tO\nNew Delhi\tB-LOC\n",
        "1 So O\n2 Dolma Tsering B-PER\n3 left O\n4 for O\n5 New Delhi B-LOC\n",
        "1 So O -\n2 Dolma Tsering B-PER -\n3 left O -\n4 for O -\n5 New Delhi B-LOC -\n",
    ],
)
def test_a_token_may_hold_a_space(entities, content):
    assert entities(content, "a.conll") == FOUND


@pytest.mark.parametrize(
    "content",
    [
        "So O\nNew Delhi B-LOC\nis O\n",
        "So so O\nNew Delhi New Delhi B-LOC\nis be O\n",
        "Hà Nội B-LOC\nlà O\nthủ đô O\n",
        "là O\nHà Nội B-LOC\nHồ Chí Minh B-LOC\nvà O\n",
        "Dolma B-PER\nTashi B-PER unsure\nleft O\n",
    ],
)
def test_a_row_that_could_be_read_in_two_ways_is_refused(read, content):
    with pytest.raises(DataError, match=r"a\.conll:2: .*columns, but .* holds a space"):
        read(content, "a.conll")


def test_a_type_may_hold_a_space(read, entities):
    content = "-DOCSTART- -X- O\nDolma -X- _ B-First name\nT -X- _ I-First name\na -X- _ O\nb -X- _ O\nc -X- _ B-LOC\n"
    assert entities(content, "a.conll") == [("Dolma T", "First name"), ("c", "LOC")]
    assert [finding.kind for finding in read.findings] == ["spaced-type"]


@pytest.mark.parametrize("pattern", ["{n} {w} N {chunk} {tag}", "{n} {w} {tag} {chunk}", "{w} {tag} {chunk}"])
def test_the_chunk_column_is_not_taken_for_entities(entities, pattern):
    words, chunks = ["Dolma", "Tsering", "left", "New", "Delhi"], ["I-NP", "I-NP", "I-VP", "I-NP", "I-NP"]
    rows = enumerate(zip(words, chunks, ["I-PER", "I-PER", "O", "I-LOC", "I-LOC"], strict=True), 1)
    content = "".join(pattern.format(n=n, w=w, chunk=chunk, tag=tag) + "\n" for n, (w, chunk, tag) in rows)
    assert entities(content, "a.conll") == FOUND


def test_options_pick_the_columns(read, entities):
    content = "x Lhasa B-ORG B-LOC\ny Bank I-ORG O\n"
    for options in ("token=2,tag=3", "tag=-2, token=2"):
        assert (entities(content, format=f"conll:{options}"), read.findings) == ([("Lhasa Bank", "ORG")], [])
    with pytest.raises(DataError, match="this file has 4"):
        read(content, format="conll:tag=5")
    for options in ("tag=0", "tag=1", "column=3", "tag"):
        with pytest.raises(UsageError):
            read(content, format=f"conll:{options}")


def test_universal_ners_fourth_column_gives_no_warning(read, entities):
    assert entities("1\tLhasa\tB-LOC\tB-ORG\tann\n2\tTime\tO\tB-OTH\tann\n", "a.iob2") == [("Lhasa", "LOC")]
    assert read.findings == []


def test_a_file_without_blank_lines_is_cut_at_sentence_ends_but_not_in_an_entity(read):
    documents = read("St B-LOC\n. I-LOC\nGall I-LOC\nwon O\n! O\n” O\n" * 30, "a.conll")
    assert [(d.text, d.source.line) for d in documents] == [("St . Gall won ! ”", 6 * n + 1) for n in range(30)]
    assert "into 30 records" in read.findings[0].message
    assert len(read("word,tag\n" + "Lhasa,B-LOC\n。,O\n" * 60, "a.csv")) == 60
    assert len(read("Lhasa B-LOC\n" * 200, "a.conll")) == 1
    assert "Put a blank line" in read.findings[0].message


def test_a_new_count_starts_a_sentence(read):
    assert [document.text for document in read("1 a B-X\n2 b O\n1 c O\n", "a.conll")] == ["a b", "c"]
    assert [document.text for document in read("0 a B-X\n1 b O\n2 c O\n", "a.conll")] == ["a b c"]
    assert [document.text for document in read("1 a B-X\n1 b O\n\n2 c O\n", "a.conll")] == ["a b", "c"]


def test_each_sentence_names_the_text_that_it_is_from(read):
    def names(content):
        return [document.meta.get("document") for document in read(content, "a.conll")]

    assert names("# newdoc id = x\na B-X\n\nb O\n\n# newdoc id = y\nc O\n") == ["x", "x", "y"]
    first, same, other = names(content := "-DOCSTART- O\n\na B-X\n\nb O\n\n-DOCSTART- O\n\nc O\n")
    assert first == same != other
    assert names("-DOCSTART- O\n\nnew O\n\n" + content)[1:] == [first, same, other]
    assert names("-DOCSTART- O\na B-X\n\nb O\n") == [None, None]


def conllu(*rows):
    return "".join("\t".join([id, form, *"_______", misc]) + "\n" for id, form, misc in map(str.split, rows))


@pytest.mark.parametrize("key", ["name", "NER", "Anything"])
def test_conllu_has_its_tags_in_misc(read, key):
    rows = (f"1 Dolma {key}=B-PER", "2 left _", "2.1 gone _", f"3 Lhasa SpaceAfter=No|{key}=B-LOC", f"4 . {key}=O")
    [document] = read("# sent_id = s1\n" + conllu(*rows))
    assert (document.id, document.text) == ("s1", "Dolma left Lhasa.")
    assert [(span.text, span.label) for span in document.entities] == [("Dolma", "PER"), ("Lhasa", "LOC")]


def test_a_token_of_several_words_keeps_its_spelling(read, entities):
    rows = ("1 Banco NE=B-ORG", "2-3 del _", "2 de NE=I-ORG", "3 el NE=I-ORG", "4 Sur NE=E-ORG")
    assert (entities("# text = Banco del Sur\n" + conllu(*rows)), read.findings) == ([("Banco del Sur", "ORG")], [])


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (conllu("1 Dolma SpaceAfter=No"), ": no word has an entity tag in its MISC column"),
        (conllu("1 a NE=O", "2 b NE=O") + "3\tc\tNE=O\n", ":3: this line has 3 columns, not 10"),
        (conllu("1 a NE=O", "2 b NE=O", "x c NE=O"), ":1: this sentence is not valid CoNLL-U"),
        (conllu("1 a NE=B-PER", "2 b NE=B_PER"), ':2: tag "B_PER" on "b"'),
    ],
)
def test_bad_conllu_names_the_cause(read, content, complaint):
    with pytest.raises(DataError, match=rf"a\.conllu{complaint}"):
        read(content, "a.conllu")


def test_the_tag_may_stand_before_its_token(entities):
    content = "O\tshow\nB-ACTOR\tdolma\nI-ACTOR\ttsering\nO\tfilms\n"
    assert entities(content, "films.bio") == [("dolma tsering", "ACTOR")]


def test_an_old_word_file_is_named_where_a_corpus_is_expected(tmp_path):
    (path := tmp_path / "judgment.doc").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600))
    with pytest.raises(DataError, match=r"old Word file \(\.doc\)"):
        list(lowres_ner.read(path))
