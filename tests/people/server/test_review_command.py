"""`review` at its start and its end."""

import pytest

import lowres_ner
from lowres_ner.errors import DataError, WriteError
from lowres_ner_server.review import Publisher


@pytest.fixture
def review(tmp_path, tagger):
    (tmp_path / "a.txt").write_text("ۋېمبۇز كەلدى", "utf-8")
    lowres_ner.redact(tagger, tmp_path / "a.txt", out=tmp_path / "safe")
    with lowres_ner.Review(tmp_path / "safe") as opened:
        yield opened


def test_a_folder_that_redact_did_not_write_is_refused(cli, tmp_path):
    result = cli("review", tmp_path)
    assert result.exit_code and "redact" in result.stderr and "Serving" not in result.stderr


def test_a_decision_just_before_the_stop_is_published(review, tmp_path):
    with Publisher(review):
        review.hide(1, 0, 0, 6)
    (path,) = (tmp_path / "safe").rglob("0001.txt")
    assert path.read_text("utf-8") == "[PERSON-1] كەلدى\n"


def test_a_file_that_cannot_be_written_fails_the_command(review, monkeypatch, caplog):
    def full():
        raise WriteError("the disk is full")

    monkeypatch.setattr(review, "publish", full)
    with pytest.raises(DataError, match="decisions are saved"), Publisher(review):
        review.hide(1, 0, 0, 6)
    assert "the disk is full" in caplog.text
