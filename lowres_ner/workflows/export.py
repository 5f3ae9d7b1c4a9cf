"""`export`: a small, ONNX-only folder to hand on."""

from pathlib import Path

import torch

from lowres_ner.corpus.writing import refuse_input
from lowres_ner.files import StrPath, read_json, refuse_overwrite, staged, write_json
from lowres_ner.tagging.card import write_card
from lowres_ner.tagging.loading import ONNX_FILE, USED_PIECES_FILE, full_model, load_windower
from lowres_ner.tagging.manifest import MANIFEST
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.onnx.export import sample_window, write_onnx
from lowres_ner.transformer.vocab.trimming import trim


def export(model: StrPath, out: StrPath, *, force: bool = False) -> Path:
    """Write the model without other scripts' vocabulary: in int8 if its run accepted that, else in float32."""
    (source, manifest), target = full_model(model), Path(out)
    refuse_input(target, [source])
    refuse_overwrite(target, force, MANIFEST, beside=(ONNX_FILE, "tokenizer.json", "config.json", "README.md"))
    pretrained = Pretrained(str(source.absolute()))
    tokenizer, kept = trim(pretrained.tokenizer, manifest.script, set(read_json(source / USED_PIECES_FILE)))
    network = pretrained.model().eval()
    network.set_input_embeddings(torch.nn.Embedding.from_pretrained(network.get_input_embeddings().weight[kept]))
    network.config.vocab_size = len(kept)
    sample = [kept.index(id) for id in sample_window(source, load_windower(source))]
    settings = network.config.lowres_ner
    with staged(target) as folder:
        folder.mkdir()
        write_onnx(network, folder / ONNX_FILE, manifest.precision, sample)
        tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        write_json(
            folder / "config.json",
            {"lowres_ner": settings | {"unknown_id": kept.index(settings["unknown_id"])}},
        )
        # The hashes would let a stranger test whether a given text was in the corpus.
        manifest = manifest.sealed(folder).model_copy(update={"text_hashes": frozenset()})
        manifest.save(folder)
        write_card(manifest, folder)
    return target
