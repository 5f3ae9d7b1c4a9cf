import sqlite3
from contextlib import closing

import pytest

import lowres_ner
from lowres_ner.errors import DataError, UsageError

TEXTS = {
    "a.txt": "زوڭتاي كەلدى. مەمەت كەتتى. ياسىن كەلدى. تۆمۈر ئىشىك.",
    "b.txt": "پۇلنى زوڭتاينىڭ ئۆيىدە مەمەتكە بەردى.",
}


class Job:
    """A redaction of the folder `in`, with its review open."""

    def __init__(self, folder, tagger):
        self.inputs, self.out, self.tagger = folder / "in", folder / "out", tagger
        self.inputs.mkdir()
        self.redact(TEXTS)
        self.review = lowres_ner.Review(self.out)

    def redact(self, texts, tagger=None, **options):
        for name, text in texts.items():
            (self.inputs / name).write_text(text, encoding="utf-8")
        lowres_ner.redact(tagger or self.tagger, self.inputs, out=self.out, **options)

    def at(self, number, word):
        start = self.review.document(number).pages[0].original.text.index(word)
        return number, 0, start, start + len(word)

    def published(self, number):
        assert self.review.publish() == []
        return (self.out / f"redacted/{number:04}.txt").read_text("utf-8").strip()


@pytest.fixture
def job(tmp_path, fake):
    with (job := Job(tmp_path, fake())).review:
        yield job


def test_the_list_has_each_document_s_doubts_and_whether_it_was_read(job):
    job.review.mark_read(2)
    assert [(d.output, d.hidden, d.doubts, d.read, d.published) for d in job.review.documents()] == [
        ("redacted/0001.txt", 2, 1, False, True),
        ("redacted/0002.txt", 1, 0, True, True),
    ]


def test_a_stale_output_leaves_the_shared_folder_as_the_decision_is_made(job):
    assert job.review.hide(*job.at(1, "زوڭتاي")) == [1]
    assert [path.name for path in (job.out / "redacted").iterdir()] == ["0002.txt"]
    with lowres_ner.Review(job.out) as again:
        assert [summary.published for summary in again.documents()] == [False, True]
    assert job.published(1).startswith("[PERSON-3] كەلدى. [PERSON-1] كەتتى.") and "زوڭتاي" in job.published(2)


def test_hiding_everywhere_reaches_inflected_forms_and_later_files_until_it_is_undone(job):
    assert job.review.hide(*job.at(2, "زوڭتاينىڭ"), everywhere=True) == [2, 1]
    job.redact(
        {
            "c.txt": "زوڭتايغا بەردى.",
        }
    )
    assert not any("زوڭتاي" in job.published(number) for number in (1, 2, 3))
    assert job.review.undo() == [2, 1, 3]
    assert all("زوڭتاي" in job.published(number) for number in (1, 2, 3))
    assert job.review.undo() == []


def test_an_output_that_someone_deleted_comes_back_only_when_its_original_is_named(job):
    (output := job.out / "redacted/0002.txt").unlink()
    job.review.hide(*job.at(1, "زوڭتاي"), everywhere=True)
    assert job.review.publish() == [] and not output.exists() and "deleted" in job.review.documents()[1].problem
    job.redact({})
    assert "زوڭتاي" not in output.read_text("utf-8") and job.review.documents()[1].published


def test_a_later_decision_outranks_an_earlier_one(job):
    job.review.keep(*job.at(1, "مەمەت"), everywhere=True)
    assert "مەمەت" in job.published(1) and "مەمەتكە" in job.published(2)
    assert [span.text for span in job.review.document(1).pages[0].kept] == ["مەمەت"]
    job.review.hide(*job.at(2, "مەمەت"))
    assert "مەمەت" in job.published(1) and "[PERSON-1]كە" in job.published(2)


def test_settling_a_doubt_everywhere_unhides_no_one(job):
    job.redact({"c.txt": "گۇۋاھچى تۆمۈر كەلدى."})
    job.review.keep(*job.at(1, "تۆمۈر"), everywhere=True)
    assert job.review.documents()[0].doubts == 0 and job.published(3) == "گۇۋاھچى [PERSON-1] كەلدى."


def test_two_people_are_joined_and_parted(job):
    job.review.join(1, "[PERSON-2]", "[PERSON-1]")
    assert job.review.document(1).pages[0].placeholders == ["[PERSON-1]", "[PERSON-1]"]
    job.review.part(*job.at(1, "ياسىن"))
    assert job.review.document(1).pages[0].placeholders == ["[PERSON-1]", "[PERSON-2]"]
    job.redact({"c.txt": "مەمەت ئەلى كەلدى. مەمەت كەتتى. مەمەتكە بەردى."})
    start = job.review.document(3).pages[0].hidden[1].start
    job.review.part(3, 0, start, start + 1)
    assert job.published(3) == "[PERSON-1] كەلدى. [PERSON-2] كەتتى. [PERSON-2]كە بەردى."


def test_decisions_survive_a_new_model_and_a_corrected_original(job, fake):
    job.review.hide(*job.at(1, "زوڭتاي"))
    job.review.keep(*job.at(1, "ياسىن"))
    job.review.mark_read(1)
    job.redact({}, fake({"ئىشىك": "B-NS", "ياسىن": "B-NHCS"}, version="v2"))
    assert job.published(1) == "[PERSON-3] كەلدى. [PERSON-1] كەتتى. ياسىن كەلدى. تۆمۈر [PLACE-1]."
    assert job.review.documents()[0].read
    job.redact({"a.txt": "سوت ئېچىلدى.\n" + TEXTS["a.txt"]})
    assert job.published(1) == "سوت ئېچىلدى.\n[PERSON-3] كەلدى. [PERSON-1] كەتتى. ياسىن كەلدى. تۆمۈر ئىشىك."
    assert not job.review.documents()[0].read


def test_a_bad_decision_is_refused_and_leaves_no_trace(job):
    for refused in (
        lambda: job.review.hide(9, 0, 0, 1),
        lambda: job.review.hide(1, 0, 5, 9999),
        lambda: job.review.hide(1, 0, 0, 1, "Memet"),
        lambda: job.review.join(1, "[PERSON-1]", "[PERSON-9]"),
        lambda: job.review.part(1, 0, 0, 1),
        lambda: job.review.keep_picture(1, "none"),
    ):
        with pytest.raises(UsageError):
            refused()
    assert job.review.undo() == []


def test_a_missing_damaged_or_newer_redaction_is_named(job, tmp_path):
    with pytest.raises(DataError, match="no redaction here"):
        lowres_ner.Review(job.inputs)
    with closing(sqlite3.connect(tmp_path / "out.private/redaction.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(DataError, match="version 99"):
        lowres_ner.Review(job.out)
    (tmp_path / "out.private/redaction.sqlite").write_bytes(b"no database" * 99)
    with pytest.raises(DataError, match="damaged"):
        lowres_ner.Review(job.out)


def test_hiding_a_stem_everywhere_gives_all_its_forms_one_placeholder(job):
    job.redact({"c.txt": "ئۇ بازارغا باردى. بازاردىن كەلدى."})
    job.review.hide(*job.at(3, "بازار"), everywhere=True)
    assert job.published(3) == "ئۇ [PERSON-1]غا باردى. [PERSON-1]دىن كەلدى."


def test_no_private_folder_comes_to_lie_in_a_shared_one(job):
    with pytest.raises(UsageError, match="is a redaction to share"):
        lowres_ner.redact(job.tagger, job.inputs, out=job.out / "more")
    with pytest.raises(UsageError, match="holds the originals"):
        lowres_ner.redact(job.tagger, [lowres_ner.Document(TEXTS["a.txt"])], out=job.out.parent, force=True)
    assert not list(job.out.rglob("*.private"))


def test_a_list_is_neither_published_nor_left_in_the_shared_folder(job):
    job.redact({"keep.txt": "ياسىن"}, keep=job.inputs / "keep.txt")
    assert len(job.review.documents()) == len(TEXTS)
    (job.out / "hide.txt").write_text("زوڭتاي", encoding="utf-8")
    with pytest.raises(UsageError, match=r"hide\.txt"):
        job.redact({}, hide=job.out / "hide.txt")


def test_notes_in_the_key_file_are_not_overwritten(job):
    private = job.out.with_name("out.private")
    job.redact({})
    (private / "key.csv").write_text("0001 is the first hearing")
    job.redact({})
    assert [path.read_text() for path in private.glob("key-*.csv")] == ["0001 is the first hearing"]
    assert "a.txt" in (private / "key.csv").read_text("utf-8")
