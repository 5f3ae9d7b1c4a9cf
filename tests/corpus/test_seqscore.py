import random

import pytest
from seqscore.conll import LineSpec, ingest_conll_file
from seqscore.scoring import compute_scores

import lowres_ner
from lowres_ner.scoring.scores import score


def test_scores_agree_with_seqscore_on_the_same_files(save):
    rng = random.Random(0)
    tags = ["O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
    gold = [rng.choices(tags, k=8) for _ in range(200)]
    guessed = [[rng.choice(tags) if rng.random() < 0.2 else tag for tag in row] for row in gold]
    paths = [
        save(name, "\n".join("".join(f"w{n} {tag}\n" for tag in row) for n, row in enumerate(rows)))
        for name, rows in (("gold.conll", gold), ("guessed.conll", guessed))
    ]
    options = {"ignore_document_boundaries": True, "allow_comment_lines": False, "quiet": True}
    reference, predicted = (
        ingest_conll_file(p, "BIO", "utf8", LineSpec(0, -1), repair="conlleval", **options) for p in paths
    )
    theirs, _ = compute_scores(predicted, reference)
    ours = score(*(list(lowres_ner.read(path)) for path in paths), None)
    assert 0.3 < theirs.f1 < 0.9
    assert [ours[key] for key in ("precision", "recall", "f1")] == pytest.approx(
        [theirs.precision, theirs.recall, theirs.f1]
    )
    assert {label: row["f1"] for label, row in ours["per_type"].items()} == pytest.approx(
        {label: row.f1 for label, row in theirs.type_scores.items()}
    )
    assert lowres_ner.compare(*paths)["f1"] == pytest.approx(theirs.f1)
