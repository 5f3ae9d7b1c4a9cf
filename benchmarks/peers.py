"""Other ways to tag with a fine-tuned encoder. It imports nothing of lowres-ner, so Flair's environment can run it.

    python benchmarks/peers.py PEER MODEL_FOLDER < job.json

Reads {"warm": texts, "sets": {name: texts}} and prints {name: {"seconds", "spans"}}.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
import transformers


def pipeline(folder):
    """As its documentation shows, with a stride so that it cuts no text."""
    tagger = transformers.pipeline(
        "token-classification", folder, aggregation_strategy="first", stride=64, device="cpu"
    )
    return lambda texts: [[(e["start"], e["end"], e["entity_group"]) for e in found] for found in tagger(texts)]


def spans_of(tagged_words):
    spans = []
    for start, end, tag in tagged_words:
        if tag.startswith("I-") and spans and spans[-1][2:] == [tag[2:], True]:
            spans[-1][1] = end
            continue
        if spans:
            spans[-1][3] = False
        if tag != "O":
            spans.append([start, end, tag[2:], True])
    return [span[:3] for span in spans]


def onnx_int8(folder):
    """Exported, optimised and quantised with ONNX Runtime's tools, on sorted batches of the size that is fastest."""
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForTokenClassification.from_pretrained(folder, attn_implementation="eager").eval()
    names, labels = ["input_ids", "attention_mask"], model.config.id2label
    with tempfile.TemporaryDirectory() as scratch:
        traced, quantised = Path(scratch, "float.onnx"), Path(scratch, "int8.onnx")
        sample = tokenizer(["a b c d", "a"], padding=True, return_tensors="pt")
        axes = {name: {0: "batch", 1: "pieces"} for name in (*names, "logits")}
        inputs = tuple(sample[name] for name in names)
        torch.onnx.export(
            model, inputs, traced, input_names=names, output_names=["logits"], dynamic_axes=axes, dynamo=False
        )
        fused = optimize_model(str(traced), "bert", model.config.num_attention_heads, model.config.hidden_size)
        print("fused:", {op: n for op, n in fused.get_fused_operator_statistics().items() if n}, file=sys.stderr)
        fused.save_model_to_file(str(traced))
        quantize_dynamic(traced, quantised, per_channel=True, extra_options={"DefaultTensorType": 1})
        session = onnxruntime.InferenceSession(quantised)

    def tag(texts, size):
        encoded = tokenizer(texts, truncation=True, return_overflowing_tokens=True)
        windows, words = encoded.encodings, [[] for _ in encoded.encodings]
        order = sorted(range(len(windows)), key=lambda index: len(windows[index]))
        for first in range(0, len(order), size):
            members = order[first : first + size]
            ids = np.zeros((len(members), len(windows[members[-1]])), np.int64)
            for row, index in enumerate(members):
                ids[row, : len(windows[index])] = windows[index].ids
            best = session.run(None, dict(zip(names, (ids, (ids > 0).astype(np.int64)), strict=True)))[0].argmax(-1)
            for row, index in enumerate(members):
                previous, window = None, windows[index]
                for word, (start, end), label in zip(window.word_ids, window.offsets, best[row].tolist(), strict=False):
                    if word is not None and word == previous:
                        words[index][-1][1] = end
                    elif word is not None:
                        words[index].append([start, end, labels[label]])
                    previous = word
        found = [[] for _ in texts]
        for text, own in zip(encoded["overflow_to_sample_mapping"], words, strict=True):
            found[text] += spans_of(own)
        return found

    size = min((1, 4, 16), key=lambda size: clocked(lambda texts: tag(texts, size), JOB["warm"])["seconds"])
    print("batch size:", size, file=sys.stderr)
    return lambda texts: tag(texts, size)


def flair(folder):
    """Flair's SequenceTagger around the same weights and classifier, with no RNN or CRF."""
    from flair.data import Dictionary, Sentence
    from flair.embeddings import TransformerWordEmbeddings
    from flair.models import SequenceTagger

    model = transformers.AutoModelForTokenClassification.from_pretrained(folder)
    tags = Dictionary(add_unk=False)
    for _, tag in sorted(model.config.id2label.items()):
        tags.add_item(tag)
    with tempfile.TemporaryDirectory() as scratch:
        # Flair needs transformers 4, which does not know the tokenizer class that version 5 saves.
        model.base_model.save_pretrained(scratch)
        transformers.BertTokenizerFast(
            tokenizer_file=f"{folder}/tokenizer.json", do_lower_case=False, model_max_length=512
        ).save_pretrained(scratch)
        embeddings = TransformerWordEmbeddings(scratch, layers="-1", subtoken_pooling="first", fine_tune=False)
    plain = {"use_rnn": False, "use_crf": False, "reproject_embeddings": False}
    tagger = SequenceTagger(embeddings, tags, "ner", tag_format="BIO", **plain).eval()
    tagger.linear = model.classifier

    def tag(texts):
        sentences = [Sentence(text) for text in texts]
        tagger.predict(sentences)
        return [[(s.start_position, s.end_position, s.tag) for s in own.get_spans("ner")] for own in sentences]

    return tag


def clocked(tag, texts):
    started = time.perf_counter()
    spans = tag(texts)
    return {"seconds": time.perf_counter() - started, "spans": spans}


if __name__ == "__main__":
    JOB = json.load(sys.stdin)
    tagger = {"pipeline": pipeline, "onnx-int8": onnx_int8, "flair": flair}[sys.argv[1]](sys.argv[2])
    tagger(JOB["warm"][:2])
    print(json.dumps({name: clocked(tagger, texts) for name, texts in JOB["sets"].items()}))
