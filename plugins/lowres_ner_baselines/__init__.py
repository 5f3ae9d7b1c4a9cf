"""Taggers that need no encoder: a CRF, a BiLSTM and a BiLSTM-CNN-CRF."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from lowres_ner.plugin import Method, Preset, hookimpl

_CRF_OPTIONS = {"l1": 0.1, "l2": 0.1, "iterations": 60}
_LSTM_OPTIONS = {"epochs": 30, "patience": 6, "learning_rate": 0.003, "batch_size": 16, "hidden": 128}


def _later(target: str) -> Callable[..., Any]:
    """The function, imported when it is called: the CRF must not wait for torch."""
    return lambda *args: resolve_name(f"lowres_ner_baselines.{target}")(*args)


@hookimpl
def lowres_ner_methods() -> list[Method]:
    load_lstm = _later("network:load")
    return [
        Method("crf", _later("crf:train"), _later("crf:load"), _CRF_OPTIONS),
        Method("bilstm", _later("lstm:train_bilstm"), load_lstm, _LSTM_OPTIONS),
        Method("bilstm-cnn-crf", _later("lstm:train_bilstm_cnn_crf"), load_lstm, _LSTM_OPTIONS),
    ]


@hookimpl
def lowres_ner_recipes() -> list[Preset]:
    descriptions = {
        "crf": "A CRF over words, affixes and shapes. It needs no encoder and trains in seconds.",
        "bilstm": "A BiLSTM over word embeddings learned from the corpus alone.",
        "bilstm-cnn-crf": "A BiLSTM over words and a character CNN, under a CRF layer.",
    }
    return [Preset(name, description, {"method": name}) for name, description in descriptions.items()]
