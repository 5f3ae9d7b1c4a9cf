"""Encoders of other shapes and with other files. The CINO and DeBERTa here are stand-ins, not the real weights."""

import json

import numpy as np
import pytest
import sentencepiece
import torch
import transformers

import lowres_ner
from lowres_ner.encoding.windows import WindowScorer
from lowres_ner.errors import DataError
from lowres_ner.tagging.encoder_folder import load_windower
from lowres_ner.tagging.onnx_backend import OnnxBackend
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.onnx.export import write_onnx
from lowres_ner.transformer.torch_backend import TorchBackend

SIZE = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def old_style_folder(folder, config, model_file, tokenizer_class, **special_ids):
    """Only pytorch_model.bin and a sentencepiece file, with no tokenizer.json."""
    lines = ["the quick brown fox jumps over the lazy dog", "pack my box with five dozen liquor jugs"] * 5
    with (folder / model_file).open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=file,
            vocab_size=34,
            hard_vocab_limit=False,
            minloglevel=2,
            **special_ids,
        )
    config.save_pretrained(folder)
    torch.save(transformers.AutoModel.from_config(config).state_dict(), folder / "pytorch_model.bin")
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": tokenizer_class}))


def cino(folder, _):
    config = transformers.XLMRobertaConfig(vocab_size=36, max_position_embeddings=130, type_vocab_size=1, **SIZE)
    old_style_folder(folder, config, "sentencepiece.bpe.model", "XLMRobertaTokenizer")


def deberta_v3(folder, _):
    relative = {"relative_attention": True, "position_buckets": 16, "pos_att_type": ["p2c", "c2p"]}
    config = transformers.DebertaV2Config(vocab_size=48, position_biased_input=False, **relative, **SIZE)
    names = {"pad_piece": "[PAD]", "bos_piece": "[CLS]", "eos_piece": "[SEP]", "unk_piece": "[UNK]"}
    old_style_folder(folder, config, "spm.model", "DebertaV2Tokenizer", pad_id=0, bos_id=1, eos_id=2, unk_id=3, **names)


def beside_tokenizer(folder, source, make_config):
    tokenizer = transformers.AutoTokenizer.from_pretrained(source)
    tokenizer.save_pretrained(folder)
    transformers.AutoModel.from_config(make_config(len(tokenizer))).save_pretrained(folder)


def distilbert(folder, tiny):
    shape = {"dim": 32, "n_layers": 2, "n_heads": 2, "hidden_dim": 64}
    beside_tokenizer(folder, tiny["wordpiece"], lambda size: transformers.DistilBertConfig(vocab_size=size, **shape))


def modernbert(folder, tiny):
    ids = {"pad_token_id": 1, "bos_token_id": 0, "cls_token_id": 0, "eos_token_id": 2, "sep_token_id": 2}
    beside_tokenizer(
        folder,
        tiny["bpe"],
        lambda size: transformers.ModernBertConfig(vocab_size=size + 5, local_attention=16, **ids, **SIZE),
    )


def roberta(folder, tiny):
    beside_tokenizer(folder, tiny["bpe"], lambda size: transformers.RobertaConfig(vocab_size=size, **SIZE))


@pytest.mark.parametrize("build", [cino, deberta_v3, distilbert, modernbert, roberta])
def test_each_kind_of_encoder_expands_learns_and_exports(build, tiny_encoders, quick_run, small_corpus, tmp_path):
    (encoder := tmp_path / "encoder").mkdir()
    build(encoder, tiny_encoders)
    run = quick_run(tmp_path / "run", encoder=encoder, settings={"train.epochs": 2})
    assert run.metrics["coverage"]["after"]["unknown_word_rate"] == 0
    assert run.metrics["coverage"]["after"]["pieces_per_word"] < 4
    assert run.metrics["valid"]["f1"] > 0.15
    assert "failed" not in run.metrics["tagging"]["note"]

    folder, texts = run.folder / "model", [document.text for document in lowres_ner.read(small_corpus)][:5]
    model, windower = Pretrained(str(folder)).model().eval(), load_windower(folder)
    passages = [text.split()[: 3 + 9 * number] for number, text in enumerate(texts)]
    expected = np.concatenate(WindowScorer(windower, TorchBackend(model))(passages))
    write_onnx(model, tmp_path / "float.onnx", "float32", sample=[4, 5])
    found = np.concatenate(WindowScorer(windower, OnnxBackend(tmp_path / "float.onnx"))(passages))
    np.testing.assert_allclose(found, expected, atol=1e-3)

    exported = lowres_ner.load(lowres_ner.export(run, tmp_path / "small"))
    assert list(exported.pipe(texts)) == list(lowres_ner.load(run).pipe(texts))


def test_a_folder_without_its_tokenizer_is_refused(tiny_encoders, tmp_path):
    (tmp_path / "config.json").write_bytes((tiny_encoders["wordpiece"] / "config.json").read_bytes())
    with pytest.raises(DataError, match="tokenizer"):
        Pretrained(str(tmp_path))
