"""Named recipes, each as its differences from the defaults."""

from lowres_ner.plugin import Preset

_QUICK_MEMBERS = ["crf", "bilstm-cnn-crf"]

PRESETS = [
    Preset(
        "default",
        "Expand the vocabulary, fine-tune the encoder's lower layers, and join it with the quick members that help.",
        {"model": {"layers": "auto"}, "train": {"frozen_layers": "auto"}, "ensemble": {"members": _QUICK_MEMBERS}},
    ),
    Preset("fast", "Fine-tune the encoder's first four layers only, with no ensemble.", {"model": {"layers": 4}}),
    Preset("full", "Expand the vocabulary and fine-tune the whole encoder, with no ensemble.", {}),
    Preset(
        "best",
        "Adapt to --text, fine-tune the whole encoder, and join it with quick members and frozen heads on XLM-R.",
        {
            "train": {"frozen_layers": "auto", "layerwise": True, "adapt_words": 5_000_000},
            "ensemble": {"members": [*_QUICK_MEMBERS, "transfer", "frozen:xlmr-large"]},
        },
    ),
    Preset(
        "paper",
        "Tulajiang et al. (2024): whole words, random rows, 20 epochs at a low rate.",
        {
            "vocab": {"mode": "words", "init": "random"},
            "train": {
                "epochs": 20,
                "rate": 1e-5,
                "weight_decay": 0.01,
                "batch_size": 16,
                "warmup_steps": 500,
                "attention_dropout": 0.1,
                "word_dropout": 0.0,
                "resplit": 0.0,
                "mention_swap": 0.0,
                "name_swap": 0.0,
            },
        },
    ),
    Preset(
        "untuned",
        "The encoder as it comes, under an untrained classifier.",
        {"vocab": {"mode": "none"}, "train": {"epochs": 0}, "export": {"int8": False}},
    ),
]
