"""A redaction that an earlier release stored opens whole. Never change its file: add one for each new version."""

import sqlite3
from contextlib import closing
from pathlib import Path

import lowres_ner

STORED = Path(__file__).parents[1] / "stored"


def test_a_redaction_of_version_1_keeps_its_numbers_decisions_and_placeholders(tmp_path, fake):
    (private := tmp_path / "safe.private").mkdir()
    with closing(sqlite3.connect(private / "redaction.sqlite")) as connection:
        connection.executescript((STORED / "redaction-1.sql").read_text("utf-8"))
    expected = [
        "[PERSON-4] كەلدى. [PERSON-1] كەتتى. ياسىن كەلدى. تۆمۈر ئىشىك. [PERSON-1].\n",
        "پۇلنى [PERSON-4]نىڭ ئۆيىدە [PERSON-5]كە بەردى. [HIDDEN-1] [PHONE-1]\n",
    ]

    (shared := tmp_path / "safe/redacted").mkdir(parents=True)
    for number, text in enumerate(expected, 1):
        (shared / f"{number:04}.txt").write_bytes(text.encode())

    def published():
        return [path.read_text("utf-8") for path in sorted(shared.glob("*.txt"))]

    with lowres_ner.Review(tmp_path / "safe") as review:
        assert [review.document(number).pages[0].lines for number in (1, 2)] == expected
        assert [(summary.read, summary.doubts) for summary in review.documents()] == [(False, 0), (True, 0)]
        lowres_ner.redact(fake(version="v2"), lowres_ner.Document("زوڭتاي قىزىل زاۋۇت"), out=tmp_path / "safe")
        assert published() == [*expected, "[PERSON-1] [HIDDEN-1]\n"]
        assert sum(1 for _ in iter(review.undo, [])) == 6
        assert review.publish() == [] and published()[0].startswith("زوڭتاي كەلدى. [PERSON-1] كەتتى. [PERSON-2]")
