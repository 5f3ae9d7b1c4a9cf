import json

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


def test_an_entity_that_opens_with_i_counts_only_in_the_lenient_score(evaluate):
    result = evaluate(conll(FIRST, "Tashi/I-PER stayed/O"), "--json")
    scores = json.loads(result.stdout)
    assert (scores["f1"], scores["lenient"]["f1"]) == pytest.approx((0.8, 1))
    assert "predicted:6" in result.stderr


def test_an_illegal_gold_tag_is_an_error(evaluate, tmp_path):
    (tmp_path / "gold.conll").write_text(conll(FIRST, "Tashi/I-PER stayed/O"))
    result = evaluate(conll(FIRST, SECOND))
    assert result.exit_code == 1
    assert "gold.conll:6" in result.stderr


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


def test_only_the_entity_that_a_stray_tag_opens_is_dropped_in_any_format_of_tags(tmp_path):
    gold, columns, records = (tmp_path / name for name in ("gold.conll", "columns.conll", "records.jsonl"))
    gold.write_text("Dolma B-PER\nmet O\nDolma B-PER\n", "utf-8")
    columns.write_text("Dolma B-PER\n# a remark\nmet O\nDolma I-PER\n", "utf-8")
    records.write_text('{"tokens": ["Dolma", "", "met", "Dolma"], "ner_tags": ["B-PER", "O", "O", "I-PER"]}', "utf-8")
    for predictions in (columns, records):
        scores = lowres_ner.evaluate(gold, predictions=predictions)
        assert (scores["precision"], scores["recall"], scores["lenient"]["f1"]) == (1, 0.5, 1)


@pytest.mark.parametrize("name", ["gold.conll", "predicted"])
def test_the_report_never_replaces_an_input(evaluate, tmp_path, name):
    assert evaluate(conll(FIRST, SECOND), "--report", name, "--force").exit_code == 2
    assert (tmp_path / name).read_text() == conll(FIRST, SECOND)
