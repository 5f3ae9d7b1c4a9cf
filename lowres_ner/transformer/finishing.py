"""Readying a fine-tuned encoder for tagging, and for being handed on."""

import logging
import shutil
from pathlib import Path

import torch

from lowres_ner.devices import device
from lowres_ner.files import read_json, write_json
from lowres_ner.plugin import Corpus, ExportOptions, FinishRecord, Precision
from lowres_ner.recipe import Recipe
from lowres_ner.tagging.encoder_folder import ONNX_FILE, USED_PIECES_FILE, WEIGHTS_FILE, load_windower
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.onnx.export import sample_window, write_onnx
from lowres_ner.transformer.onnx.int8 import add_int8
from lowres_ner.transformer.vocab.coverage import compare_coverage
from lowres_ner.transformer.vocab.trimming import trim

log = logging.getLogger("lowres_ner")


def finish(corpus: Corpus, recipe: Recipe, folder: Path) -> FinishRecord:
    log.info("The encoder is saved. Preparing it for fast tagging.")
    precision: Precision = "float32"
    precision, note = add_int8(corpus, folder) if recipe.export.int8 else (precision, "export.int8 is off")
    backend = "torch" if precision == "float32" or device() != "cpu" else f"onnx-{precision}"
    part, documents = ("valid", corpus.valid) if corpus.valid else ("train", corpus.train)
    before, after = Pretrained(recipe.encoder, corpus).pieces, load_windower(folder).pieces
    coverage = compare_coverage(documents, before, after, corpus.language, corpus.script) | {"measured_on": part}
    return FinishRecord({"tagging": {"backend": backend, "note": note}, "coverage": coverage}, precision)


def export(source: Path, target: Path, options: ExportOptions) -> None:
    """Only the ONNX graph, without other scripts' vocabulary."""
    if not (source / WEIGHTS_FILE).is_file():  # It is an export already.
        for name in (ONNX_FILE, "tokenizer.json", "config.json"):
            shutil.copyfile(source / name, target / name)
        return
    pretrained = Pretrained(str(source.absolute()))
    tokenizer, kept = trim(pretrained.tokenizer, options.script, set(read_json(source / USED_PIECES_FILE)))
    network = pretrained.model().eval()
    network.set_input_embeddings(torch.nn.Embedding.from_pretrained(network.get_input_embeddings().weight[kept]))
    network.config.vocab_size = len(kept)
    sample = [kept.index(id) for id in sample_window(source, load_windower(source))]
    settings = network.config.lowres_ner
    write_onnx(network, target / ONNX_FILE, options.precision, sample)
    tokenizer.save(str(target / "tokenizer.json"), pretty=False)
    write_json(target / "config.json", {"lowres_ner": settings | {"unknown_id": kept.index(settings["unknown_id"])}})
