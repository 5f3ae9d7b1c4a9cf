"""Named recipes, each as its differences from the defaults."""

from lowres_ner.plugin import Preset

PRESETS = [
    Preset("default", "Expand the vocabulary and fine-tune the whole encoder.", {}),
    Preset("fast", "Fine-tune the encoder's first four layers only.", {"model": {"layers": 4}}),
    Preset(
        "best",
        "Adapt to --text, fine-tune, and go on to learn from an ensemble with a CRF and a BiLSTM.",
        {
            "train": {"layerwise": True, "adapt_words": 5_000_000},
            "distill": {"ensemble": ["crf", "bilstm-cnn-crf"], "augment": 1.0},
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
