import pytest

from lowres_ner.errors import DataError

WORDS = ["Dolma", "Tsering", "Kunsang", "left", "Lhasa"]
FOUND = [("Dolma Tsering Kunsang", "PER"), ("Lhasa", "LOC")]
TAGS = "B-PER I-PER I-PER O B-LOC"


def rows(pattern, tags=TAGS):
    return "".join(pattern.format(n, *pair) for n, pair in enumerate(zip(WORDS, tags.split(), strict=True), 1))


@pytest.mark.parametrize(
    "tags",
    [
        TAGS,
        "I-PER I-PER I-PER O I-LOC",
        "B-PER I-PER E-PER O S-LOC",
        "B-PER I-PER L-PER O U-LOC",
        "B-PER M-PER E-PER O S-LOC",
        "PER PER PER OTHER LOC",
    ],
)
def test_every_scheme_gives_the_same_entities(read, entities, tags):
    assert entities(rows("{1} {2}\n", tags), "a.conll") == FOUND
    assert all(finding.level == "note" for finding in read.findings)


@pytest.mark.parametrize(
    "content",
    [
        rows("{1}\t{2}\r\n"),
        rows("{1}   {2}  \r"),
        "\N{BYTE ORDER MARK}-DOCSTART- -X- O\n" + rows("{1} NNP B-NP {2}\n"),
        "# a comment\n" + rows("{0}\t{1}\t{2}\t-\tnote\n"),
        rows("{1}|NNP|{2} "),
        "Sentence #,Word,Tag\n" + rows("1,{1},{2}\n"),
        "My corpus;;\n\nTAG;WORD;Sentence #\n" + rows("{2};{1};1.0\n;;\n"),
        "word\ttag\n" + rows("{1}\t{2}\n"),
        rows("{1},{2}\n"),
        f'tokens,ner_tags\n"{WORDS}","{TAGS.split()}"\n',
        f"tokens,ner_tags\n{WORDS},{TAGS.split()}\n".replace("', '", "' '"),
        f"sentence,tags\n{' '.join(WORDS)},{TAGS}\n",
    ],
)
def test_the_layout_is_told_from_the_shape(read, entities, content):
    assert entities(content) == FOUND
    assert read.findings == []


@pytest.mark.parametrize(
    ("tag", "hint"),
    [
        ("B_PER", "B-PER"),
        ("b-PER", "B-PER"),
        ("PER", "B-PER"),
        ("X-PER", "B-PER"),
        ("0", "O"),
        ("B-", "B-PER"),
    ],
)
def test_a_bad_tag_is_named_with_its_line_and_a_fix(read, tag, hint):
    with pytest.raises(DataError, match=f'corpus.txt:3: tag "{tag}" on "Erkin".*{hint}'):
        read(f"Lhasa B-LOC\n\nErkin {tag}\nleft O\n")


@pytest.mark.parametrize(("row", "complaint"), [("Erkin", "has no tag"), ("a B-PER b O", "has 4 columns")])
def test_a_row_of_the_wrong_width_is_refused(read, row, complaint):
    with pytest.raises(DataError, match=f"corpus.txt:2: .*{complaint}"):
        read(f"Lhasa B-LOC\n{row}\nleft O\n")


def test_a_stray_inside_tag_starts_an_entity_and_is_reported(read, entities):
    assert entities("a O\nErkin I-PER\n\nLhasa B-LOC\n") == [("Erkin", "PER"), ("Lhasa", "LOC")]
    assert [(f.level, f.kind, f.source.line) for f in read.findings] == [("warning", "illegal-tag", 2)]


def test_a_type_may_hold_hyphens_or_be_o(entities):
    assert entities("a B-WORK-OF-ART\nb B-O\n") == [("a", "WORK-OF-ART"), ("b", "O")]


def test_hash_signs_and_unicode_separators_are_text(read):
    tokens = ["#", "#a=", "a\N{NARROW NO-BREAK SPACE}b", "c\N{LINE SEPARATOR}d\x85e"]
    [document] = read("".join(f"{token} O\n" for token in tokens))
    assert [document.text[start:end] for start, end in document.tokens] == tokens


def test_comments_give_the_id_and_the_spacing(read):
    [document] = read("# sent_id = s1\n# text = Lhasa, now\n1\tLhasa\tB-LOC\n2\t,\tO\n3\tnow\tO\n")
    assert (document.id, document.text) == ("s1", "Lhasa, now")


def test_a_second_column_of_entities_is_counted(read, entities):
    assert entities("1\tLhasa\tB-ORG\tB-LOC\n2\tBank\tI-ORG\tO\n") == [("Lhasa Bank", "ORG")]
    assert [finding.kind for finding in read.findings] == ["span-left-out"]


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("我 住 在 2 0 号", "我住在20号"),
        ("ལྷ་ སར་ ཕྱིན །", "ལྷ་སར་ཕྱིན།"),
        ("ལྷ་ས ར་ ཕྱིན ཅེས་ ཁོ འི་", "ལྷ་སར་ཕྱིན ཅེས་ཁོའི་"),
        ("བཀྲ ཤིས ལྷ ས །", "བཀྲ ཤིས ལྷ ས།"),
        ("ဇူလိုင် ၁၉ ၁၉၄၇ ခုနှစ်", "ဇူလိုင်၁၉ ၁၉၄၇ခုနှစ်"),
        ("กรุงเทพ 3 . 5 7 ปี", "กรุงเทพ3. 5 7ปี"),
        ("我 在 New York 住", "我在New York住"),
        ("he saw 拉萨 today", "he saw 拉萨 today"),
    ],
)
def test_tokens_of_an_unspaced_script_join_without_spaces_but_never_into_one_word(read, tokens, text):
    assert read("".join(f"{token} O\n" for token in tokens.split()))[0].text == text


def test_an_unclosed_quotation_mark_cannot_swallow_rows(read):
    with pytest.raises(DataError, match=r"a\.csv:3: a quotation mark"):
        read('word,tag\nLhasa,B-LOC\n",O\nleft,O\n', "a.csv")


def test_a_bare_quotation_mark_between_tabs_is_a_token(read):
    assert read('word\ttag\n"\tO\nLhasa\tB-LOC\n"\tO\n', "a.tsv")[0].text == '" Lhasa "'


def test_a_damaged_sentence_number_is_reported(read):
    read("Sentence #,Word,Tag\n1,a,O\n#N/A,b,O\n", "a.csv")
    assert [finding.kind for finding in read.findings] == ["sentence-number"]
