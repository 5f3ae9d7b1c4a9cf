import gzip
import json
import subprocess
import sys

import pytest

import lowres_ner
from lowres_ner import Document, Span
from lowres_ner.corpus.loading import load_splits
from lowres_ner.corpus.preflight import preflight
from lowres_ner.errors import DataError
from lowres_ner.plugin import Splits, registry

ANY = registry.languages.default
CONLL = "Dolma B-PER\nleft O\n\n"


def test_convert_writes_to_stdout_or_a_gzipped_file(cli, save, tmp_path):
    source = save("a.txt", "Dolma NNP S-PER\nleft VBD O\n")
    assert cli("convert", source, "--to", "conll").stdout == CONLL
    cli("convert", source, "--to", "conll", "--out", tmp_path / "b.gz")
    assert gzip.decompress((tmp_path / "b.gz").read_bytes()).decode() == CONLL


def test_nothing_is_overwritten_without_force_and_the_input_never(cli, save):
    source, out = save("a.conll", CONLL), save("b.jsonl", "kept")
    assert cli("convert", source, "--out", out).exit_code == 2
    assert cli("convert", source, "--out", source, "--force").exit_code == 2
    assert cli("convert", save("bad.conll", CONLL + "a B_X\n"), "--out", out, "--force").exit_code == 1
    assert (source.read_text(), out.read_text()) == (CONLL, "kept")
    assert cli("convert", source, "--out", out, "--force").exit_code == 0
    assert "Dolma" in out.read_text()


def test_neither_file_of_a_brat_input_is_overwritten(cli, save):
    text, labels = save("in/a.txt", "Dolma"), save("in/a.ann", "T1\tPER 0 5\tDolma")
    for source in (labels, labels.parent):
        assert cli("convert", source, "--out", text, "--force").exit_code == 2


def test_convert_and_check_load_no_model_library(save):
    code = (
        "import sys, lowres_ner as n; n.convert(sys.argv[1]); n.check(sys.argv[1]); "
        "sys.exit(bool({'torch', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code, save("a.conll", CONLL)], check=False).returncode == 0


def test_split_writes_the_parts_that_run_would_make(cli, save, corpus, tmp_path):
    source, out = save("a.jsonl", corpus), tmp_path / "parts"
    counts, splits = json.loads(cli("split", source, "--out", out, "--json").stdout), load_splits(ANY, source)
    assert list(lowres_ner.read(out / "test.jsonl")) == splits.test
    assert counts["valid"]["records"] == lowres_ner.check(out)["splits"]["valid"]["records"] == len(splits.valid)
    assert cli("split", source, "--out", out).exit_code == 2
    assert cli("split", out / "train.jsonl", "--out", out, "--force").exit_code == 2
    assert cli("split", source, "--out", out, "--ratio", "9:1:0", "--force").exit_code == 0
    assert sorted(path.name for path in out.glob("*.jsonl")) == ["train.jsonl", "valid.jsonl"]
    save("parts/test.conll", CONLL)
    assert "would be taken for a part" in cli("split", source, "--out", out, "--force").stderr


@pytest.mark.parametrize("ratio", ["8:1", "0:1:1", "8:-1:1", "nan:1:1", "a:b:c"])
def test_split_refuses_a_bad_ratio(cli, save, corpus, tmp_path, ratio):
    assert cli("split", save("a.jsonl", corpus), "--out", tmp_path / "o", "--ratio", ratio).exit_code == 2


def test_check_passes_a_clean_corpus_with_its_counts(cli, save, corpus):
    result = cli("check", save("a.jsonl", corpus))
    assert result.exit_code == 0
    assert " ".join(result.stdout.split()) == (
        "a.jsonl records 100 words 600 entities 110 PER 100 LOC 10 Pass: 0 error(s), 0 warning(s)."
    )


def test_check_lists_every_bad_tag_and_fails(cli, save):
    result = cli("check", save("a.conll", "a B-PER\nb B_PER\n\nc O\nd I-PER\ne B_PER\n"), "--json")
    lines = [f["line"] for f in json.loads(result.stdout)["findings"] if f["kind"] == "illegal-tag"]
    assert (result.exit_code, sorted(lines)) == (1, [2, 5, 6])


@pytest.mark.parametrize(
    ("kind", "document"),
    [
        ("conflicting-labels", Document("Dolma left Lhasa on day 1", [Span(0, 5, "LOC")])),
        ("misspelt-type", Document("Erkin", [Span(0, 5, "PRE")])),
        ("misspelt-type", Document("Erkin", [Span(0, 5, "Per")])),
        ("rare-type", Document("Erkin", [Span(0, 5, "WITNESS")])),
        ("off-word-edge", Document("Erkin", [Span(0, 3, "PER")])),
        ("overlapping-spans", Document("Lhasa Dolma", [Span(0, 11, "PER"), Span(0, 5, "LOC")])),
        ("model-labels", Document("Erkin", [Span(0, 5, "PER", 0.5)])),
        ("other-script", Document("ئەركىن كەلدى")),
        ("mixed-script", Document("he left Lh\N{CYRILLIC SMALL LETTER A}sa")),
        ("broken-text", Document("a\N{REPLACEMENT CHARACTER}b")),
        ("broken-text", Document("ئەركىن".encode().decode("cp1252", "ignore"))),
    ],
)
def test_each_fault_is_found_at_its_line(save, corpus, kind, document):
    result = lowres_ner.check(save("a.jsonl", [*corpus, document]))
    assert [(f["kind"], f["line"]) for f in result["findings"]] == [(kind, 101)]


def test_shared_records_only_warn(save, corpus, caplog):
    result = lowres_ner.check(save("train.jsonl", corpus), save("test.jsonl", corpus[:2]))
    assert (result["ok"], [f["kind"] for f in result["findings"]]) == (True, ["shared-record"] * 2)
    preflight(Splits(corpus, corpus[:2], []), registry.languages["und"])
    assert "shared-record: 2 in all" in caplog.text


def test_training_stops_on_a_corpus_without_entities_or_in_a_foreign_script(corpus):
    with pytest.raises(DataError, match="has no entity"):
        preflight(Splits([Document("a")], corpus, []), registry.languages["und"])
    with pytest.raises(DataError, match="Check --lang"):
        preflight(Splits(corpus, [], []), registry.languages["bo"])


def test_a_seeded_sample_can_be_reviewed_and_compared(cli, save, corpus, tmp_path):
    source, out = save("a.jsonl", corpus), tmp_path / "sample.jsonl"
    assert cli("check", source, "--sample", 7).stdout.count("PER: ") == 7
    assert lowres_ner.check(source, sample=7)["sample"] == lowres_ner.check(source, sample=7, out=out)["sample"]
    result = lowres_ner.compare(source, out)
    assert (result["records"], result["matching_rate"], len(result["unpaired"]["a"])) == (7, 1, 93)


def test_compare_gives_rates_by_type_and_lists_differences_across_formats(cli, save):
    spans = [Span(0, 5, "PER"), Span(7, 12, "PER"), Span(16, 21, "LOC")]
    a = save("a.jsonl", [Document("Dolma, Erkin in Lhasa today", spans)])
    b = save("b.conll", "Dolma B-PER\n, O\nErkin B-ORG\nin O\nLhasa B-LOC\ntoday B-DATE\n")
    result = json.loads(cli("compare", a, b, "--json").stdout)
    assert (result["matching_rate"], result["f1"]) == pytest.approx((2 / 3, 4 / 7))
    assert result["per_type"]["PER"]["matching_rate"] == 0.5
    assert [difference["kind"] for difference in result["differences"]] == ["type", "only-b"]
    assert 'a.jsonl:1: A has PER "Erkin", B has ORG "Erkin"' in cli("compare", a, b).stdout
    assert cli("compare", a, save("c.conll", CONLL)).exit_code == 1


def test_an_outputs_name_picks_its_format_and_a_misleading_one_is_pointed_out(cli, tmp_path):
    source = tmp_path / "in.conll"
    source.write_text("Dolma B-PER\nleft O\n", "utf-8")
    cli("convert", source, "--out", tmp_path / "a.conll")
    assert (tmp_path / "a.conll").read_text().split() == source.read_text().split()
    assert "--to conll" in cli("convert", source, "--to", "jsonl", "--out", tmp_path / "b.conll").stderr
    assert cli("convert", source, "--to", "huggingface", "--out", tmp_path / "a.jsonl").stderr == ""


def test_an_option_that_takes_one_value_is_not_given_twice(cli, save, corpus):
    result = cli("convert", save("a.jsonl", corpus), "--to", "conll", "--to=csv")
    assert result.exit_code == 2 and "--to is given 2 times" in result.stderr
