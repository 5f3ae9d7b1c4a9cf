"""A model gets handed on, so it spells out no private name or number."""

import json

import pytest

import lowres_ner
from lowres_ner.encoding.privacy import address_words
from lowres_ner.text import Document, Span

NAME, NUMBER, MAILBOX, PUBLIC = "زۇلپىقار", "653101199001011234", "zulpiqar", "كۇتۇپخانىغا"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    records = []
    for day in range(100):
        text = f"{NAME} {day}-كۈنى {PUBLIC} باردى" + f" {NUMBER} {MAILBOX}.tursun@example.org" * (day % 10 == 0)
        records.append(Document(text, [Span(0, len(NAME), "PER")] * (day % 50 != 7)))
    lowres_ner.write(records, path := tmp_path_factory.mktemp("private") / "case-of-zulpiqar.jsonl")
    return path


@pytest.mark.parametrize(("kind", "mode"), [("wordpiece", "pieces"), ("unigram", "pieces"), ("wordpiece", "words")])
def test_an_export_holds_no_name_number_address_or_file_name(kind, mode, corpus, quick_run, tmp_path):
    settings = {"train.epochs": 0, "vocab.mode": mode, "export.int8": False}
    small = lowres_ner.export(quick_run(tmp_path / "run", kind, settings, data=corpus), tmp_path / "small")
    texts = "".join(json.dumps(json.loads(path.read_bytes()), ensure_ascii=False) for path in small.glob("*.json")) + (
        small / "README.md"
    ).read_text("utf-8")
    assert PUBLIC in texts
    assert [part for part in (NAME[:4], NUMBER[:6], MAILBOX[:4], "tursun") if part in texts] == []


@pytest.mark.parametrize("keep", [False, True])
def test_a_list_of_people_stays_out_of_an_export_unless_it_is_asked_for(keep, corpus, tmp_path):
    (names := tmp_path / "names.txt").write_text(f"{NAME}\nقەشقەر\tLOC\n", encoding="utf-8")
    run = lowres_ner.run("ug", data=corpus, recipe="crf", names=names, out=tmp_path / "run")
    small = lowres_ner.export(run, tmp_path / "small", keep_names=keep)
    stored = b"".join(path.read_bytes() for path in small.iterdir())
    assert (NAME.encode() in stored) == keep and "قەشقەر".encode() in stored
    assert [span.text for span in lowres_ner.load(small)(f"{NAME} 5-كۈنى باردى").entities] == [NAME]


def test_addresses_are_told_from_the_words_around_them():
    forms = "mail a . b @ c . org or https : / / d . org / e and f _ g now".split()  # noqa: SIM905
    assert set(forms) - address_words(forms) == {"mail", "or", "and", "now", *".@:/_"}
    assert address_words(["خەت", "بولات", "@", "example", ".", "org"]) == {"بولات", "example", "org"}


def test_a_model_names_neither_its_schema_file_nor_a_members_folder(corpus, tiny_encoders, tmp_path):
    (schema := tmp_path / "case-of-zulpiqar.toml").write_text("[types.PER]\n")
    encoder = tiny_encoders["wordpiece"]
    settings = {"ensemble.members": [f"untuned:{encoder}"]}
    run = lowres_ner.run("ug", data=corpus, recipe="crf", schema=schema, settings=settings, out=tmp_path / "run")
    manifest = (run.folder / "model" / "lowres_ner.json").read_text("utf-8")
    assert "untuned:" in manifest and "zulpiqar" not in manifest and encoder.name not in manifest


def test_a_name_that_was_missed_in_another_letter_case_is_private():
    named = [lowres_ner.Example(["Quenthil", "came"], ["B-PER", "O"])] * 20 + [lowres_ner.Example(["Hope"], ["B-PER"])]
    missed = lowres_ner.Example(["QUENTHIL", "quenthil", "hope"], ["O"] * 3)
    private = lowres_ner.private_words([*named, missed], lowres_ner.find_schema("general"))
    assert private == {"Quenthil", "QUENTHIL", "quenthil", "Hope"}
