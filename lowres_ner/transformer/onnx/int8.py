"""Giving a trained model an int8 copy, if that tags as well as the original."""

import logging
from collections.abc import Callable
from pathlib import Path

from lowres_ner.encoding.windows import WindowScorer
from lowres_ner.errors import WriteError
from lowres_ner.files import writing
from lowres_ner.plugin import Corpus, Precision, Scorer
from lowres_ner.tagging.encoder_folder import ONNX_FILE, load_windower
from lowres_ner.tagging.onnx_backend import OnnxBackend
from lowres_ner.tagging.validation import Validator, count_entities
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.onnx.export import int8_precisions, sample_window, write_onnx
from lowres_ner.transformer.torch_backend import TorchBackend
from lowres_ner.transformer.training.hardware import release_memory

log = logging.getLogger("lowres_ner")
MOST_LOSS = 0.003
# With fewer, one entity moves F1 by about as much as the loss that is allowed.
ENOUGH_ENTITIES = 500
LEAST_AGREEMENT = 0.98
AGREEMENT_RECORDS = 500
Judge = Callable[[Scorer], tuple[bool, str]]
"""Whether an int8 copy is accurate enough, and the figures."""


def add_int8(corpus: Corpus, folder: Path) -> tuple[Precision, str]:
    """Return the precision to tag in, and why. The saved model is safe whatever happens here."""
    release_memory()
    try:
        with writing(folder):
            precision, note = _try(corpus, folder)
    except WriteError:  # Repeating the command mends this, where a float32 model would stay slow for good.
        raise
    except Exception as error:
        precision, note = "float32", f"the ONNX export failed ({type(error).__name__}: {error})"
    if precision == "float32":
        (folder / ONNX_FILE).unlink(missing_ok=True)
        log.warning("tagging will use float32, which is slower: %s.", note)
    return precision, note


def _try(corpus: Corpus, folder: Path) -> tuple[Precision, str]:
    model, windower = Pretrained(str(folder.absolute())).model().eval(), load_windower(folder)
    enough = count_entities(corpus.valid) >= ENOUGH_ENTITIES
    judge = (_by_validation if enough else _by_agreement)(corpus, WindowScorer(windower, TorchBackend(model)))
    notes = []
    for precision in int8_precisions(model):
        write_onnx(model, folder / ONNX_FILE, precision, sample_window(folder, windower))
        accurate, note = judge(WindowScorer(windower, OnnxBackend(folder / ONNX_FILE)))
        notes.append(f"{precision} {note}")
        if accurate:
            return precision, "; ".join(notes)
    return "float32", "; ".join(notes)


def _validator(corpus: Corpus) -> Validator:
    """`corpus.validate` would wait for the other processes, and only the first runs this."""
    return Validator(corpus.language, corpus.script, corpus.schema, corpus.valid)


def _by_validation(corpus: Corpus, exact: Scorer) -> Judge:
    before = _validator(corpus).validate(exact)[0]

    def judge(quick: Scorer) -> tuple[bool, str]:
        after = _validator(corpus).validate(quick)[0]
        return before - after <= MOST_LOSS, f"has validation F1 {100 * after:.2f}, against float32's {100 * before:.2f}"

    return judge


def _by_agreement(corpus: Corpus, exact: Scorer) -> Judge:
    sample = corpus.train[:: max(1, len(corpus.train) // AGREEMENT_RECORDS)]
    expected = _validator(corpus).tag(exact, sample)

    def judge(quick: Scorer) -> tuple[bool, str]:
        found = _validator(corpus).tag(quick, sample)
        same = [document.entities for document in expected] == [document.entities for document in found]
        agreement = 1.0 if same else _validator(corpus).f1(expected, found)
        return agreement >= LEAST_AGREEMENT, f"agrees with float32 at {100 * agreement:.2f} F1 on the training text"

    return judge
