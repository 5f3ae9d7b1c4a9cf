from pathlib import Path

import lowres_ner
from lowres_ner.testing.encoders import tiny_encoder

EXAMPLE = Path(__file__).parents[2] / "examples/tibetan/label-studio.json"


def test_a_span_before_a_fused_particle_survives_training_prediction_and_export(cli, tmp_path):
    settings = (
        "train.epochs=15",
        "train.rate=5e-3",
        "train.batch_size=4",
        "baseline=false",
        "export.int8=false",
    )
    trained = cli(
        "run", "--lang", "bo", "--encoder", tiny_encoder(tmp_path / "encoder"), "--data", EXAMPLE,
        "--out", tmp_path / "run", *(f"--set={setting}" for setting in settings),
    )  # fmt: skip
    assert trained.exit_code == 0, trained.stderr
    assert (tmp_path / "run/report.html").is_file()

    gold = list(lowres_ner.read(EXAMPLE))
    texts = "".join(f"{document.text}\n" for document in gold)
    for format_name in ("jsonl", "conll", "label-studio"):
        out = tmp_path / f"predicted.{'json' if format_name == 'label-studio' else format_name}"
        assert (
            cli(
                "predict", "--model", tmp_path / "run", "--to", format_name, "--out", out, input=texts
            ).exit_code
            == 0
        )
        particles = {
            particle
            for right, predicted in zip(gold, lowres_ner.read(out), strict=True)
            for span in set(right.entities) & set(predicted.entities)
            for particle in ("འི", "ས", "ར")
            if right.text.startswith(particle, span.end)
        }
        assert particles == {"འི", "ས", "ར"}, format_name
