import json
import re

import numpy as np
import pytest

import lowres_ner


def conll(*records):
    return "".join("".join(f"{pair.replace('/', ' ')}\n" for pair in record.split()) + "\n" for record in records)


FIRST, SECOND = "Dolma/B-PER Tsering/I-PER left/O Lhasa./B-LOC", "Tashi/B-PER stayed/O"


@pytest.fixture
def evaluate(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.conll").write_text(conll(FIRST, SECOND))

    def invoke(predictions, *more):
        (tmp_path / "predicted").write_text(predictions)
        return cli("evaluate", "gold.conll", "--predictions", "predicted", *more)

    return invoke


def test_json_holds_fractions_and_names_its_mode(evaluate):
    scores = json.loads(evaluate(conll(FIRST, "Tashi/O stayed/O"), "--json").stdout)
    assert (scores["precision"], scores["recall"], scores["f1"]) == pytest.approx((1, 2 / 3, 0.8))
    assert scores["per_type"]["PER"]["recall"] == 0.5
    assert "strict" in scores["mode"]


def test_the_table_has_every_score(evaluate, tmp_path):
    (tmp_path / "train.conll").write_text(conll(SECOND))
    result = evaluate(conll(FIRST, "Tashi/O stayed/O"), "--against", "gold.conll", "--train", "train.conll")
    assert result.stdout.startswith("F1 80.00")
    assert "Difference -20.00" in result.stdout
    assert ["unseen", "100.00", "100.00", "100.00", "2"] in map(str.split, result.stdout.splitlines())


def test_an_i_tag_that_continues_nothing_opens_an_entity_on_either_side_with_a_warning(evaluate, tmp_path):
    stray = conll(FIRST, "Tashi/I-PER stayed/O")
    result = evaluate(stray, "--json")
    assert (json.loads(result.stdout)["f1"], "predicted:6" in result.stderr) == (1, True)
    (tmp_path / "gold.conll").write_text(stray)
    result = evaluate(conll(FIRST, SECOND), "--json")
    assert (json.loads(result.stdout)["f1"], "gold.conll:6" in result.stderr) == (1, True)


def test_labels_can_be_mapped_and_types_chosen(evaluate):
    def scores(*more):
        return json.loads(evaluate(conll(FIRST.replace("PER", "PERSON"), "Tashi/O stayed/B-X"), "--json", *more).stdout)

    assert scores()["f1"] == pytest.approx(1 / 3)
    mapped = scores("--map", "PERSON=PER", "--map", "X=")
    assert (mapped["f1"], mapped["macro_f1"]) == pytest.approx((0.8, (2 / 3 + 1) / 2))
    chosen = scores("--map", "PERSON=PER", "--types", "PER")
    assert (chosen["f1"], list(chosen["per_type"])) == (pytest.approx(2 / 3), ["PER"])


@pytest.mark.parametrize("option", [("--types", "PER,LOK"), ("--map", "LOK=PER")])
def test_a_misspelt_type_is_refused(evaluate, option):
    result = evaluate(conll(FIRST, SECOND), *option)
    assert (result.exit_code, 'Did you mean "LOC"' in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "arguments",
    [["predicted"], ["predicted", "--predictions", "./predicted"], ["gold.conll", "--predictions", "predicted"]],
)
def test_conllevals_three_columns_are_scored(evaluate, cli, tmp_path, arguments):
    rows = "Dolma/B-PER/B-PER Tsering/I-PER/I-PER left/O/O Lhasa./B-LOC/B-LOC", "Tashi/B-PER/O stayed/O/O"
    (tmp_path / "predicted").write_text(conll(*rows))
    result = cli("evaluate", *arguments, "--json")
    assert (json.loads(result.stdout)["f1"], "left out" in result.stderr) == (0.8, False)


def test_a_column_of_chunks_is_not_taken_for_gold(evaluate, cli, tmp_path):
    (tmp_path / "gold.conll").write_text(conll("Dolma/NNP/B-NP/B-PER left/VBD/B-VP/O"))
    assert cli("evaluate", "gold.conll").exit_code == 2
    assert lowres_ner.evaluate("gold.conll", predictions="gold.conll")["per_type"].keys() == {"PER"}


GROUPED = [
    {"entity_group": "PER", "score": 0.9, "word": "Dolma Tsering", "start": 0, "end": 13},
    {"entity_group": "LOC", "score": 0.9, "word": "Lhasa", "start": 19, "end": 24},
]
SUBWORDS = [
    {"entity": tag, "score": 0.9, "index": 1, "word": "", "start": start, "end": end}
    for tag, start, end in (("B-PER", 0, 3), ("I-PER", 3, 5), ("I-PER", 6, 13), ("B-LOC", 19, 24))
]
FLAIR = [
    {"text": span["word"], "start_pos": span["start"], "end_pos": span["end"]}
    | {"labels": [{"value": span["entity_group"], "confidence": 0.9}]}
    for span in GROUPED
]


@pytest.mark.parametrize("spans", [GROUPED, SUBWORDS, FLAIR])
def test_the_spans_of_other_tools_are_scored_with_or_without_their_texts(evaluate, spans):
    records = [{"text": "Dolma Tsering left Lhasa.", "entities": spans}, {"text": "Tashi stayed", "entities": []}]
    files = [json.dumps([spans, []], indent=1), f"{json.dumps(spans)}\n[]\n", "\n".join(map(json.dumps, records))]
    assert [json.loads(evaluate(file, "--json").stdout)["f1"] for file in files] == [0.8] * 3
    returned = [[span | {"score": np.float32(0.9)} for span in spans], []]
    assert lowres_ner.evaluate("gold.conll", predictions=returned)["f1"] == 0.8
    assert evaluate(json.dumps(returned, default=str)).stdout.startswith("F1 80.00")


@pytest.mark.parametrize(("lists", "message"), [([GROUPED], "1 lists of spans"), ([[], GROUPED], "predicted: list 2")])
def test_lists_of_spans_for_other_records_are_refused(evaluate, lists, message):
    result = evaluate(json.dumps(lists))
    assert (result.exit_code, message in result.stderr) == (1, True)


@pytest.fixture(scope="module")
def crf(small_corpus, tmp_path_factory):
    return lowres_ner.run("ug", data=small_corpus, recipe="crf", out=tmp_path_factory.mktemp("runs") / "first-crf")


def test_documents_rows_and_a_loaded_tagger_score_as_files_do(crf, small_corpus):
    gold, tagger = list(lowres_ner.read(small_corpus)), lowres_ner.load(crf.folder)
    rows = [json.loads(line) for line in small_corpus.read_text("utf-8").splitlines()]
    expected = lowres_ner.evaluate(small_corpus, model=crf.folder)["f1"]
    assert 0.5 < expected < 1
    assert lowres_ner.evaluate({"train": gold[:1], "test": rows}, model=tagger)["f1"] == expected
    scores = lowres_ner.evaluate(gold, predictions=tagger.pipe(gold), against=tagger, lang="ug")
    assert scores["f1"] == scores["against"]["f1"] == expected


def test_the_page_says_all_that_the_terminal_does(crf, small_corpus, cli, tmp_path):
    page = tmp_path / "page.html"
    result = cli("evaluate", small_corpus, "--model", crf.folder / "model", "--against", small_corpus, "--report", page)
    html = page.read_text("utf-8")
    assert "which flatters it" in result.stderr and "which flatters it" in html
    assert "first-crf on thefts.jsonl" in html
    assert re.search(r"trails by .*\)", result.stdout)[0] in html
    assert "test split" not in html and str(tmp_path.parent) not in html


def test_texts_may_differ_in_spacing_alone(evaluate):
    records = [
        {"text": " Dolma  Tsering left Lhasa .", "entities": [[1, 15, "PER"], [21, 26, "LOC"]]},
        {"text": "Tashi stayed", "entities": [[0, 5, "PER"]]},
    ]
    assert json.loads(evaluate("\n".join(map(json.dumps, records)), "--json").stdout)["f1"] == 1


@pytest.mark.parametrize(
    ("records", "named"),
    [
        ((SECOND, FIRST), "record 1 "),
        ((FIRST, "Tashi/B-PER went/O"), "gold.conll:6"),
        ((FIRST, "Tashi/B-PER"), "nothing more"),
        ((FIRST,), "Record 2 (gold.conll:6"),
        ((FIRST, SECOND, SECOND), "Record 3 (predicted:9"),
    ],
)
def test_predictions_for_other_records_are_refused_by_name(evaluate, records, named):
    result = evaluate(conll(*records))
    assert (result.exit_code, result.stdout) == (1, "")
    assert named in result.stderr


def test_it_takes_exactly_one_system(evaluate, cli):
    assert evaluate("", "--model", "run").exit_code == cli("evaluate", "gold.conll").exit_code == 2


def test_a_report_is_not_overwritten_without_force(evaluate, tmp_path):
    arguments = conll(FIRST, "Tashi/O stayed/O"), "--report", "page.html"
    assert [evaluate(*arguments, *more).exit_code for more in ((), (), ("--force",))] == [0, 2, 0]
    assert "1 missed" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["gold.conll", "predicted"])
def test_the_report_never_replaces_an_input(evaluate, tmp_path, name):
    assert evaluate(conll(FIRST, SECOND), "--report", name, "--force").exit_code == 2
    assert (tmp_path / name).read_text() == conll(FIRST, SECOND)
