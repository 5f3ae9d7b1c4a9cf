import json
from pathlib import Path

import lowres_ner
from lowres_ner.testing.encoders import tiny_encoder
from lowres_ner.text import Span

EXAMPLE = Path(__file__).parents[2] / "examples/tibetan/label-studio.json"
SETTINGS = (
    "train.epochs=15",
    "train.word_dropout=0",
    "train.resplit=0",
    "train.rate=5e-3",
    "train.batch_size=4",
    "baseline=false",
    "export.int8=false",
)


def spans_in(path):
    if path.suffix != ".label-studio":
        return [document.entities for document in lowres_ner.read(path)]
    tasks = json.loads(path.read_text(encoding="utf-8"))
    values = ([item["value"] for made in task.get("predictions", ()) for item in made["result"]] for task in tasks)
    return [[Span(value["start"], value["end"], *value["labels"]) for value in task] for task in values]


def test_a_span_before_a_fused_particle_survives_training_prediction_and_export(cli, tmp_path):
    run, encoder = tmp_path / "run", tiny_encoder(tmp_path / "encoder")
    # The tiny model only has to learn the records by heart, so they also pick its epoch.
    settings = (f"--set={setting}" for setting in SETTINGS)
    trained = cli(
        "run", "--lang", "bo", "--encoder", encoder, "--train", EXAMPLE, "--valid", EXAMPLE, "--out", run, *settings
    )
    assert trained.exit_code == 0, trained.stderr
    assert (run / "report.html").is_file()

    gold = list(lowres_ner.read(EXAMPLE))
    texts = "".join(f"{document.text}\n" for document in gold)
    for format_name in ("jsonl", "conll", "label-studio"):
        out = tmp_path / f"predicted.{format_name}"
        assert cli("predict", "--model", run, "--to", format_name, "--out", out, input=texts).exit_code == 0
        particles = {
            particle
            for document, predicted in zip(gold, spans_in(out), strict=True)
            for span in set(document.entities) & set(predicted)
            for particle in ("འི", "ས", "ར")
            if document.text.startswith(particle, span.end)
        }
        assert particles == {"འི", "ས", "ར"}, format_name
