import json
import re
from itertools import product

import pytest

import lowres_ner
from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import registry
from lowres_ner.projection import matching
from lowres_ner.projection.matching import LeftOut, locate
from lowres_ner.projection.records import split_sentences
from lowres_ner.text import Document, Span


def marked(text):
    plain, spans = "", []
    for place, part in enumerate(re.split(r"\[(.*?)\]", text)):
        if place % 2:
            part, label = part.split("|")
            spans.append(Span(len(plain), len(plain) + len(part), label))
        plain += part
    return Document(plain, spans)


def corpus(folder, *texts):
    lowres_ner.write(map(marked, texts), folder / "corpus.jsonl")
    return folder / "corpus.jsonl"


def carry(source, translation, lang="und", **spellings):
    entities = marked(source).entities
    table = {span.text: [spellings.get(span.text, span.text)] for span in entities}
    return Document(translation, locate(entities, table, translation, registry.languages[lang]))


@pytest.mark.parametrize(
    ("source", "expected", "lang", "spellings"),
    [
        ("[York|A] or [New York|B]", "[New York|B] oder [York|A].", "und", {}),
        ("[Munich|L], [Munich|L]", "[München|L], ja [Münchens|L] Mitte", "und", {"Munich": "München."}),
        ("[Rice|P] eats rice", "[Rice|P] isst rice", "und", {}),
        ("[Bush|P] spoke", "[Bush|P] sprach", "und", {"Bush": "Busch"}),
        ("[EC|O]", "bei der [Europäischen Kommission|O],", "und", {"EC": "Europäische Kommission"}),
        ("[Kashgar|L]", "ئۇ [قەشقەردىن|L] كەلدى.", "ug", {"Kashgar": "قەشقەر"}),
        ("[phone|I]", "ئۇ [تېلېفونلارنى|I] ئالدى.", "ug", {"phone": "تېلېفون"}),
        ("[Lhasa|L]", "ཁོ་[ལྷ་ས|L]་ནས་ཡོང་།", "bo", {"Lhasa": "ལྷ་ས།"}),
        ("[Lhasa|L]", "我住在[拉萨|L]。", "und", {"Lhasa": "拉萨"}),
    ],
)
def test_entities_are_found_through_reordering_and_inflection(source, expected, lang, spellings):
    assert carry(source, marked(expected).text, lang, **spellings) == marked(expected)


@pytest.mark.parametrize(
    ("source", "translation", "reason"),
    [
        ("[Austria|L]", "in Australia", "not found"),
        ("[Ali|P]", "Alice kam", "not found"),
        ("[12 March 2018|T]", "am 12 March 2019", "not found"),
        ("[1400|M]", "14000", "not found"),
        ("[Bonn|L] and [Bonn|L]", "nur Bonn", "not found"),
        ("[Bonn|L]", "Bonn und Bonn", "more than one"),
        ("[Jordan|P] in [Jordan|L]", "Jordan in Jordan", "more than one"),
    ],
)
def test_a_doubtful_entity_is_never_guessed(source, translation, reason):
    with pytest.raises(LeftOut, match=reason):
        carry(source, translation)


def test_each_of_many_names_is_compared_only_with_its_own_place(monkeypatch):
    compared, score = [], matching._score
    monkeypatch.setattr(matching, "_score", lambda *given: compared.append(given) or score(*given))
    monkeypatch.setattr(matching.WordIndex, "sharing", None)
    names = [f"[Dolma{''.join(letters)}|P]" for letters in product("abcdefghij", repeat=3)]
    expected = marked(" und ".join(reversed(names)))
    assert carry(" and ".join(names), expected.text) == expected
    assert len(compared) <= 3 * len(names)


def test_a_record_is_cut_into_sentences_but_never_inside_an_entity():
    parts = split_sentences(marked("Go to [Yahoo! Japan|O]. See [Bonn|L]."), registry.languages.default)
    assert parts == [marked("Go to [Yahoo! Japan|O]. "), marked("See [Bonn|L].")]


@pytest.mark.parametrize(
    "table",
    [
        '"Go," said Dolma in Munich.\t"Geh", sagte Dolma in München.\nMunich\tMünchen\n',
        "\ufeffText;Translation\r\n;\r\n"
        '"""Go,"" said Dolma in Munich.";"""Geh"", sagte Dolma in München."\r\n'
        "Munich ;München\r\n",
        'id\tTarget\tSource\n1\tSo Dolma in München\t"Go," said Dolma in Munich.\n2\tMünchen\tMunich\n',
    ],
)
def test_supplied_translations_are_used_and_what_is_left_out_is_counted(cli, tmp_path, table):
    file = corpus(tmp_path, '"Go," said [Dolma|PER] in [Munich|LOC].', "No [Tashi|PER].")
    (tmp_path / "t.csv").write_text(table, "utf-8", newline="")
    result = cli("project", file, "--translations", tmp_path / "t.csv", "--left-out", tmp_path / "rest.jsonl")
    assert [span["text"] for span in json.loads(result.stdout)["entities"]] == ["Dolma", "München"]
    assert "corpus.jsonl:2: left out" in result.stderr
    assert "Kept 1 of 2 records" in result.stderr
    assert [record.text for record in lowres_ner.read(tmp_path / "rest.jsonl")] == ["No Tashi."]


def test_the_list_of_texts_can_be_filled_in_and_handed_back(cli, tmp_path):
    file, table = corpus(tmp_path, "To [Munich|LOC]"), tmp_path / "t.jsonl"
    rows = map(json.loads, cli("project", file, "--list").stdout.splitlines())
    filled = (json.dumps(row | {"target": row["source"].replace("Munich", "München")}) for row in rows)
    table.write_text("\n".join(filled))
    assert lowres_ner.project(file, translations=table).documents[0].entities[0].text == "München"


def test_a_row_split_by_an_unquoted_comma_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("Go now,Geh, jetzt\n")
    with pytest.raises(DataError, match=r"t\.csv:1: this row has 3 cells"):
        lowres_ner.project(corpus(tmp_path, "Go now"), translations=tmp_path / "t.csv")


def test_t5_carries_english_into_german_and_cuts_nothing(tmp_path):
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download("google-t5/t5-small", "model.safetensors")
    except OSError:
        pytest.skip("google-t5/t5-small cannot be downloaded")
    file = corpus(
        tmp_path,
        "[Anna Berg|PER] visited [Munich|LOC]. [Peter Klein|PER] works for the [European Commission|ORG].",
        "[Bonn|LOC] " + "and more " * 300,
        "He flew to [北京|LOC].",
    )
    result = lowres_ner.project(file, model="google-t5/t5-small", source="en", target="de")
    (document,) = result.documents
    assert [(span.text, span.label) for span in document.entities] == [
        ("Anna Berg", "PER"), ("München", "LOC"), ("Peter Klein", "PER"), ("Europäische Kommission", "ORG"),
    ]  # fmt: skip
    assert result.reasons == {"a sentence is too long for the model": 1, "the model lacks a letter": 1}


def test_nllb_codes_are_checked_and_used_and_an_unfinished_translation_is_refused(tmp_path):
    import torch
    from transformers import M2M100Config, M2M100ForConditionalGeneration, NllbTokenizer

    from lowres_ner.projection.translator import Translator

    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", "a"]
    tokenizer = NllbTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}, merges=[])
    sizes = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1, "max_position_embeddings": 16}
    torch.manual_seed(0)
    model = M2M100ForConditionalGeneration(M2M100Config(vocab_size=len(tokenizer), **sizes))
    model.generation_config.update(min_new_tokens=15, forced_eos_token_id=2)
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    with pytest.raises(UsageError, match=r"--target .*uig_Arab"):
        Translator(str(tmp_path), "zho_Hans", "ug", None)
    translator = Translator(str(tmp_path), "zho_Hans", "uig_Arab", None)
    source = translator.tokenizer("a")["input_ids"]
    assert source[0] == tokenizer.convert_tokens_to_ids("zho_Hans")
    assert translator._generate([source])[0][0] == tokenizer.convert_tokens_to_ids("uig_Arab")
    assert translator.translate(["a"])["a"].reason == "the model did not finish a translation"


def test_an_output_that_cannot_be_written_is_refused_before_any_translating(cli, tmp_path):
    command = ("project", corpus(tmp_path, "To [Munich|LOC]"), "--translations", tmp_path / "absent")
    (tmp_path / "folder").mkdir()
    assert "Name the folder with --out" in cli(*command, "--to", "brat").stderr
    assert "the name of a file" in cli(*command, "--out", tmp_path / "folder").stderr


def test_a_translation_nested_too_deeply_is_named_by_its_line(tmp_path):
    (tmp_path / "t.jsonl").write_text('{"source": ' + "[" * 100_000)
    with pytest.raises(DataError, match=r"t\.jsonl:1: this line is not"):
        lowres_ner.project(corpus(tmp_path, "Go now"), translations=tmp_path / "t.jsonl")


def test_a_model_on_a_hub_that_does_not_answer_is_refused_with_the_cause(tmp_path, monkeypatch):
    def stalled(*arguments, **options):
        raise TimeoutError("timed out")

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", stalled)
    with pytest.raises(DataError, match=r"could be loaded \(the Hub"):
        lowres_ner.project(corpus(tmp_path, "Go now"), model="nobody/translator")
