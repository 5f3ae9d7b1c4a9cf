"""Taggers that need no encoder: a CRF, a BiLSTM, a BiLSTM-CNN-CRF, and the student that `distill` trains."""

from lowres_ner.plugin import Method, Preset, hookimpl


@hookimpl
def lowres_ner_methods() -> list[Method]:
    from lowres_ner_baselines.methods import METHODS

    return METHODS


@hookimpl
def lowres_ner_recipes() -> list[Preset]:
    descriptions = {
        "crf": "A CRF over words, affixes and shapes. It needs no encoder and trains in seconds.",
        "bilstm": "A BiLSTM over word embeddings learned from the corpus alone.",
        "bilstm-cnn-crf": "A BiLSTM over words and a character CNN, under a CRF layer.",
    }
    student = {"method": "bilstm-cnn", "distill": {"augment": 1.0}, "options": {"epochs": 15}}
    return [
        *(Preset(name, description, {"method": name}) for name, description in descriptions.items()),
        Preset("student", "The BiLSTM with a character CNN that `distill` trains on a teacher's scores.", student),
    ]
