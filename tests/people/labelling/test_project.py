"""The project's file: what enters it, and that no answer is lost or doubled."""

import json
import os
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import lowres_ner
from lowres_ner import Document, Span
from lowres_ner.corpus.loading import load_splits
from lowres_ner.errors import DataError, UsageError
from lowres_ner.labelling.project.database import VERSION

STORED = Path(__file__).parents[2] / "stored"


def parts(path):
    return {own.text: own.meta["part"] for own in lowres_ner.read_inputs(path)}


def write_files(folder, sentences, size):
    folder.mkdir(exist_ok=True)
    for start in range(0, len(sentences), size):
        lines = [own.text for own in sentences[start : start + size]]
        (folder / f"{lines[0].split()[2]}.txt").write_text("\n".join(lines), "utf-8")
    return folder


@pytest.mark.parametrize("files", [5, 30])
def test_a_document_stays_in_one_part(opened, path, invented, tmp_path, files):
    opened(write_files(tmp_path / "texts", invented(300), 300 // files))
    homes = defaultdict(set)
    for own in lowres_ner.read_inputs(path):
        homes[own.source.file].add(own.meta["part"])
    assert len(homes) == files and {len(own) for own in homes.values()} == {1}
    assert 30 <= Counter(parts(path).values())["test"] <= 75


@pytest.mark.parametrize("separator", ["\n", " "])
def test_one_long_document_still_gives_a_test_share(opened, path, invented, tmp_path, separator):
    (tmp_path / "a.txt").write_text(separator.join(own.text for own in invented(100)), "utf-8")
    opened(tmp_path / "a.txt")
    assert Counter(parts(path).values()) == {"train": 80, "valid": 10, "test": 10}


def test_a_corpus_without_a_test_part_takes_none_from_new_texts(opened, path, invented):
    opened([replace(own, meta={"part": "train"}) for own in invented(200)])
    opened([Document(own.text) for own in invented(20, 200)])
    assert Counter(parts(path).values()) == {"train": 216, "valid": 2, "test": 2}


def test_more_files_are_added_once_and_move_no_record(opened, invented, tmp_path, path):
    write_files(tmp_path, invented(100), 10)
    opened(tmp_path)  # The project lies in the folder that it reads.
    before = parts(path)
    write_files(tmp_path, invented(100, 100), 10)
    (tmp_path / "copy.txt").write_text(invented(1)[0].text.upper(), "utf-8")
    with (tmp_path / "0.txt").open("a") as file:
        file.write("\nA line that came later.")
    for _ in range(2):
        assert opened(tmp_path).progress()["counts"]["total"] == 201
    after = parts(path)
    assert len(after) == 201 and before.items() <= after.items()
    assert after["A line that came later."] == before[invented(1)[0].text]


def test_a_sentence_is_shown_with_its_neighbours_though_one_is_a_repeat(opened):
    project = opened([Document("It rained. Zuvqa came."), Document("It rained. Wujax left. ***")])
    shown = {own.text: (own.before, own.after) for own in map(project.question, (2, 4))}
    assert shown == {"Zuvqa came.": ("It rained.", ""), "Wujax left.": ("It rained.", "***")}
    assert project.progress()["counts"]["total"] == 3


def test_text_without_punctuation_is_cut_between_words_and_none_is_lost(opened, path):
    words = [f"word{number}" for number in range(600)]
    opened([Document(" ".join(words))])
    assert " ".join(parts(path)).split() == words and max(map(len, parts(path))) <= 1000


def test_a_bad_file_stops_no_other_and_predictions_are_no_labels(opened, tmp_path, caplog):
    (tmp_path / "bad.txt").write_bytes(b"\xff\x00\xfe\x01" * 50)
    lowres_ner.write([Document("Zuvqa came.", [Span(0, 5, "PER", 0.9)])], tmp_path / "found.jsonl")
    project = opened([tmp_path / "bad.txt", tmp_path / "found.jsonl"])
    counts = project.progress()["counts"]
    assert (counts["total"], counts["imported"]) == (1, 0) and "bad.txt" in project.errors[0] in caplog.text


def test_run_check_and_convert_read_the_labels_in_their_parts(project, path, label, cli):
    asked = label(project, 60)
    fixed, splits = parts(path), load_splits(project.language, path, seed=7)
    for part in ("train", "valid", "test"):
        assert {own.text for own in getattr(splits, part)} == {own.text for own in asked if fixed[own.text] == part}
    assert len(splits.test) == 12 and splits.valid and splits.paths == [path]
    assert len(load_splits(project.language, train=path).test) == 0
    assert list(lowres_ner.check(path)["splits"]) == ["train", "valid", "test"]
    records = list(map(json.loads, cli("convert", path, "--format", "project:part=test").stdout.splitlines()))
    assert [own["text"] for own in records] == [own.text for own in splits.test] and all(r["entities"] for r in records)
    done = lowres_ner.run("en", data=path, recipe="crf", out=path.parent / "run")
    assert done.metrics["test"]["support"] == sum(len(own.entities) for own in splits.test)


def test_an_answer_sent_twice_counts_once_and_a_different_one_is_refused(project, path):
    asked = project.next()
    for _ in range(2):
        project.accept(asked.number, asked.revision, [Span(0, 2, "PER")])
    project.skip(asked.number, asked.revision)
    with pytest.raises(project.Conflict):
        project.accept(asked.number, asked.revision, [])
    assert [own.entities for own in lowres_ner.read(path)] == [[Span(0, 2, "PER")]]
    project.undo(project.progress()["last_answer"])
    assert project.progress()["last_answer"] is None


def test_undone_answers_come_back_in_order_with_their_spans(project, label, opened, invented):
    asked = label(project, 6)
    for _ in range(3):
        answer = project.progress()["last_answer"]
        assert project.undo(answer) == project.undo(answer)
    again, gold = label(opened(), 3), {own.text: own.entities for own in invented(200)}
    assert [(own.text, own.spans) for own in again] == [(own.text, gold[own.text]) for own in asked[3:]]


def test_a_skipped_sentence_is_no_label_and_can_come_back(opened, path):
    project = opened([Document("Zuvqa came.")])
    project.skip(1, 0)
    assert project.next() is None
    with pytest.raises(DataError, match="no labelled record"):
        list(lowres_ner.read(path))
    project.reopen_skipped()
    assert project.next().number == 1


@pytest.mark.parametrize("span", [Span(0, 999, "PER"), Span(2, 2, "PER"), Span(0, 2, "WHO")])
def test_a_bad_span_is_not_stored(project, span):
    with pytest.raises(lowres_ner.LowresNerError):
        project.accept(1, 0, [span])
    assert project.progress()["last_answer"] is None


def test_earlier_answers_teach_nothing_about_a_new_type(project, label, path):
    (first,) = label(project, 1)
    for name in ("DAY", "day", "TYPO"):
        project.add_type(name)
    project.remove_type("TYPO")
    project.accept((second := project.next()).number, second.revision, [Span(3, 6, "DAY")])
    assert project.schema.labels == ["PER", "LOC", "DAY"]
    assert {own.text: own.types for own in lowres_ner.read(path)} == {first.text: {"PER", "LOC"}, second.text: None}
    with pytest.raises(UsageError, match="used in 1 sentence"):
        project.remove_type("DAY")
    for name in ("", "O", "A B", "\ud800"):
        with pytest.raises(UsageError, match="cannot name a type"):
            project.add_type(name)


def test_a_corpus_keeps_its_labels_and_parts_and_its_sentences_are_not_offered(
    opened, path, invented, tmp_path, caplog
):
    one, two, three, four = invented(4)
    joined = replace(one, text=f"{one.text} {two.text}")
    opened([Document(two.text), Document(four.text)])
    lowres_ner.write([joined], tmp_path / "train.jsonl")
    lowres_ner.write([three, three.with_entities([Span(0, 2, "PER")])], tmp_path / "test.jsonl")
    opened([tmp_path / "train.jsonl", tmp_path / "test.jsonl"])
    project = opened([Document(one.text)])
    read = [(own.text, own.entities, own.meta["part"]) for own in lowres_ner.read(path)]
    assert read == [(joined.text, one.entities, "train"), (three.text, three.entities, "test")]
    assert project.progress()["counts"]["total"] == 3 and project.next().text == four.text
    assert "1 record(s) have other labels" in caplog.text


@pytest.mark.parametrize("format", ["brat", "label-studio", "conll", "huggingface"])
def test_a_corpus_in_any_format_enters_with_its_labels(opened, path, invented, tmp_path, format):
    records = [replace(own, id=f"d{number}") for number, own in enumerate(invented(12))]
    lowres_ner.write(records, corpus := tmp_path / f"corpus.{format}", format)
    assert opened(corpus).progress()["counts"]["total"] == 12
    names = [sorted(span.text for own in read for span in own.entities) for read in (records, lowres_ner.read(path))]
    assert names[0] == names[1]


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_the_file_and_its_journal_are_private(project, path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("DELETE FROM sentences")
        modes = {own.name: own.stat().st_mode & 0o777 for own in path.parent.glob("project*")}
    assert modes == {"project.sqlite": 0o600, "project.sqlite-journal": 0o600}


def test_a_wrong_command_changes_nothing(cli, project, path, tmp_path):
    (text := tmp_path / "a.txt").write_text("Zuvqa came.", "utf-8")
    (tmp_path / "empty.txt").write_text("", "utf-8")
    new = tmp_path / "new.sqlite"
    for arguments, message in [
        ([text, "--lang", "en"], "is no labelling project"),
        ([path], "open in another command"),
        ([new, "--lang", "en"], "name the files"),
        ([new, text], "Give --lang"),
        ([new, text, "--lang", "bo"], "Check --lang"),
        ([new, tmp_path / "empty.txt", "--lang", "en"], "no text"),
        ([new, tmp_path / "missing.txt", "--lang", "en"], "no such file"),
    ]:
        result = cli("label", *arguments)
        assert result.exit_code and message in result.stderr, arguments
    project.close()
    assert "in the language en" in cli("label", path, "--lang", "ug").stderr
    assert text.read_text("utf-8") == "Zuvqa came." and len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (f"PRAGMA user_version = {VERSION + 1}", "Upgrade"),
        ("UPDATE answers SET spans = '[[5'", "damaged"),
        ("UPDATE settings SET value = '7'", "damaged"),
        ("DROP TABLE answers", "damaged"),
    ],
)
def test_a_later_or_damaged_project_is_refused(project, path, label, change, message):
    label(project, 1)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(change)
    with pytest.raises(DataError, match=message):
        list(lowres_ner.read(path))


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_stored_project_opens_whole(path, opened, learning, version):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((STORED / f"labelling-{version}.sql").read_text("utf-8"))
    read = [(own.meta["part"], own.types, *[(s.text, s.label) for s in own.entities]) for own in lowres_ner.read(path)]
    assert read == [
        ("test", {"PER"}, ("Wujax", "PER")),
        ("train", {"PER", "LOC"}, ("Zuvqa", "PER"), ("Altona", "LOC")),
        ("train", None, ("Monday", "DAY")),
    ]
    project = opened([Document("ZUVQA went to Altona.")])
    counts = {"total": 6, "test": 0, "others": 2, "imported": 1, "skipped": 1, "doubtful": 0}
    assert project.progress()["counts"] == counts
    assert (project.next().reason, project.next().spans) == ("undone", [Span(0, 5, "PER")])
    assert learning()().tagger("Zuvqa went to Altona.").entities[-1].label == "LOC"
