"""Tiny random encoders with real tokenizer models, for tests that must not download anything."""

import string
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

_LETTERS = string.ascii_letters + string.digits + string.punctuation
_WORDS = ("the", "and", "ing", "an", "la", "ka")
_SIZE: dict[str, Any] = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 64,
    "max_position_embeddings": 130,
}


def tiny_encoder(folder: Path, kind: str = "wordpiece") -> Path:
    """Write an encoder that knows only ASCII. `kind` is "wordpiece", "unigram" or "bpe"."""
    torch.manual_seed(0)
    if kind == "wordpiece":
        names = {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
        pieces = [*names.values(), *(mark + piece for mark in ("", "##") for piece in (*_LETTERS, *_WORDS))]
        tokenizer = Tokenizer(models.WordPiece({piece: id for id, piece in enumerate(pieces)}, unk_token="[UNK]"))
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
        config: Any = transformers.BertConfig(vocab_size=len(pieces), **_SIZE)
    else:
        names = {"cls_token": "<s>", "pad_token": "<pad>", "sep_token": "</s>", "unk_token": "<unk>"}
        if kind == "unigram":
            pieces = [*names.values(), "▁", *_LETTERS, *_WORDS, *(f"▁{word}" for word in _WORDS)]
            tokenizer = Tokenizer(models.Unigram([(piece, -10.0) for piece in pieces], 3, False))
            tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
                [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
            )
        else:
            pieces = [*names.values(), *sorted(pre_tokenizers.ByteLevel.alphabet()), "an"]
            tokenizer = Tokenizer(models.BPE({piece: id for id, piece in enumerate(pieces)}, [("a", "n")]))
            tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
            tokenizer.decoder = decoders.ByteLevel()
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
        family = transformers.XLMRobertaConfig if kind == "unigram" else transformers.RobertaConfig
        config = family(vocab_size=len(pieces), **_SIZE)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.TokenizersBackend(tokenizer_object=tokenizer, **names).save_pretrained(folder)
    return folder
