"""Store what this release writes, for later releases' tests: python scripts/store_models.py

Run it once for each new format version. It trains tiny models on invented text, keeps their text files, and
swaps their weights for the formula in tests/stored/arrays.py.
"""

import json
import runpy
import shutil
import tempfile
from contextlib import chdir, suppress
from itertools import product
from pathlib import Path
from typing import Any
from unittest.mock import patch

import onnx
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

import lowres_ner
from lowres_ner.files import MANIFEST, RECEIPT
from lowres_ner.tagging.encoder_folder import WEIGHTS_FILE
from lowres_ner.tagging.frozen import HEAD_FILE
from lowres_ner.tagging.manifest import FORMAT_VERSION, read_manifest
from lowres_ner.testing.encoders import tiny_encoder
from lowres_ner.text import Document, Span

STORED = Path(__file__).absolute().parent.parent / "tests" / "stored"
ARRAYS = runpy.run_path(str(STORED / "arrays.py"))
PEOPLE, PLACES, VERBS = ("ئەركىن تۇرسۇن", "گۈلنار"), ("قەشقەرگە", "غۇلجىغا"), ("باردى", "كەلدى", "كۆچتى")
# The second is longer than a window, and the third has presentation forms, a tatweel and a foreign word.
TEXTS = (
    "ئەركىن تۇرسۇن قەشقەرگە باردى.",
    "گۈلنار 2019-يىلى غۇلجىغا كۆچتى، ئەركىن تۇرسۇن قەشقەرگە كەلدى، ئاندىن ئىككىسى خوتەنگە باردى.",
    "\ufb94ۈلنار Nokia بىلەن غۇلجى\N{ARABIC TATWEEL}غا كەلدى.",
)
LETTER_RULES = 'code = "ckb"\n\n[replace]\n"ۈ" = "ۇ"\n'
ENSEMBLE = {"model.layers": 1, "model.window": 16, "train.epochs": 1, "export.int8": False, "baseline": False}
SMALL = {"options.hidden": 4, "options.epochs": 1, "baseline": False}


def corpus() -> list[Document]:
    return [
        Document(f"{who} {where} {verb}.", [Span(0, len(who), "PER"), Span(len(who) + 1, len(f"{who} {where}"), "LOC")])
        for who, where, verb in product(PEOPLE, PLACES, VERBS)
    ]


def train(kept: Path) -> None:
    """Fill `kept`, working in the current folder so that no file names a path."""
    lowres_ner.write(corpus(), "corpus.jsonl")
    shutil.copy("corpus.jsonl", kept)
    Path("names.txt").write_text("گۈلنار\tGIVEN\nغۇلجا\tLOC\n", encoding="utf-8")
    Path("rules.toml").write_text(LETTER_RULES, encoding="utf-8")
    encoder = tiny_encoder(Path("tiny"))

    def store(name: str, lang: str = "ug", **arguments: Any) -> lowres_ner.RunResult:
        run = lowres_ner.run(lang, data="corpus.jsonl", out=name, **arguments)
        shutil.copytree(run.folder / "model", kept / name)
        return run

    with patch("lowres_ner.runs.stages.write_results", side_effect=KeyboardInterrupt), suppress(KeyboardInterrupt):
        lowres_ner.run("ug", data="corpus.jsonl", recipe="crf", out=kept / "interrupted")
    store("letter-rules", "rules.toml", recipe="crf")
    store("student", recipe="student", settings=SMALL)
    store("frozen", encoder=encoder, recipe="frozen", names="names.txt", settings={"baseline": False})
    with patch("lowres_ner.runs.assembling.fit_weights", return_value=[0.4, 0.35, 0.25]):
        run = store("ensemble", encoder=encoder, names="names.txt", settings=ENSEMBLE)
    shutil.copy(run.folder / "recipe.toml", kept / "ensemble.toml")
    read_manifest(model := run.folder / "model").model_copy(update={"precision": "int8"}).save(model)
    lowres_ner.export(run, kept / "export")
    for name in ("README.md", RECEIPT):
        for path in kept.rglob(name):
            path.unlink()


def described(value: NDArray[Any], peak: float) -> dict[str, Any]:
    about: dict[str, Any] = {"dtype": value.dtype.name, "shape": value.shape}
    if value.dtype.name in ("int32", "int64"):
        return about | {"values": value.ravel().tolist()}
    return about | {"peak": peak}


def describe(path: Path) -> None:
    """Replace a binary file with its description."""
    if path.suffix == ".onnx":
        model = onnx.load(path)
        arrays = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
        # Scales and rounded weights keep their sizes. With this head, no two tags are near a tie.
        peaks = {name: float(f"{abs(value).max():.1g}") for name, value in arrays.items()}
        if model.graph.node[-1].op_type == "Gemm":
            peaks |= zip(model.graph.node[-1].input[1:], (0.5, 0.7), strict=True)
        del model.graph.initializer[:]
        Path(f"{path}.graph.txt").write_text(onnx.printer.to_text(model) + "\n", encoding="utf-8")
    else:
        arrays = load_file(path)
        with safe_open(path, "numpy") as file:
            if path.name != WEIGHTS_FILE and (metadata := file.metadata()):
                write_lines(Path(f"{path}.metadata.json"), metadata)
        peaks = {name: 0.05 if "bias" in name else 0.7 for name in arrays}
        if path.name == HEAD_FILE:  # It divides by the deviations. Small ones would saturate it, and make ties.
            peaks = {name: 30.0 if name == "deviation" else peak / 2.5 for name, peak in peaks.items()}
    about = {name: described(value, peaks[name]) for name, value in sorted(arrays.items())}
    write_lines(Path(f"{path}{ARRAYS['SUFFIX']}"), about)
    path.unlink()


def write_lines(path: Path, entries: dict[str, Any]) -> None:
    lines = (f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in entries.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def record(kept: Path) -> None:
    """Build the models as the test will, seal them, and note what they find."""
    ARRAYS["write_binaries"](built := shutil.copytree(kept, Path("built")))
    found: dict[str, Any] = {"texts": TEXTS}
    for folder in sorted(path.parent for path in built.rglob(MANIFEST)):
        for place in (folder, kept / folder.relative_to(built)):
            read_manifest(folder).sealed(folder).save(place)
        tagger = lowres_ner.load(folder)
        found[folder.name] = [
            [[span.start, span.end, span.label, round(span.score or 0, 3)] for span in document.entities]
            for document in tagger.pipe(TEXTS)
        ]
    write_lines(kept / "entities.json", found)


def main() -> None:
    target = STORED / f"format-{FORMAT_VERSION}"
    if target.exists():
        raise SystemExit(f"{target} stands for what users have stored, so it is never written again.")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        (kept := Path("kept")).mkdir()
        train(kept)
        for path in [*kept.rglob("*.safetensors"), *kept.rglob("*.onnx")]:
            describe(path)
        record(kept)
        shutil.copytree(kept, target)


if __name__ == "__main__":
    main()
