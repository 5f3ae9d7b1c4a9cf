"""Training speed on mBERT beside transformers' Trainer: one epoch over the same BiLegalNERD records.

    python benchmarks/training.py

Each system runs in a process of its own. Loading, tokenising, validation and saving are outside the clock for all.
Our vocabulary is learned from the whole training file, as in a real run.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import replace

from recording import save

from lowres_ner.corpus.loading import load_splits
from lowres_ner.plugin import registry
from lowres_ner.runs.preparing import plan_job
from lowres_ner.runs.request import Request
from lowres_ner.text import spans_to_tags

RECORDS = 160
language = registry.languages["ug"]


def sample():
    """Records that fit the unexpanded encoder whole, so that the Trainer has to cut none."""
    splits = load_splits(language, "bilegalnerd")
    return splits, random.Random(0).sample([doc for doc in splits.train if len(doc.tokens) <= 130], RECORDS)


def ours(splits, records) -> float:
    from lowres_ner.encoding.examples import examples
    from lowres_ner.transformer.training.fine_tuning import FineTuning
    from lowres_ner.transformer.training.loop import Trainer
    from lowres_ner.transformer.training.plan import windows_of

    job = plan_job(Request(language, "mbert", splits, recipe="full"))
    tuning = FineTuning(job.corpus, job.recipe)
    whole = tuning.plan()  # As many rows are trainable as in a whole run.
    tuning.examples, tuning.schedule = examples(records, language, job.script), replace(tuning.schedule, epochs=1)
    (steps,) = tuning.plan()
    with tuning.rows_in_use({id for example in windows_of([steps, *whole]) for id in example.window.ids}):
        trainer = Trainer(tuning.model, job.recipe.train, tuning.schedule.rate, job.recipe.seed)
        started = time.perf_counter()
        for number, step in enumerate(steps):
            trainer.step(step, number, len(steps))
        return time.perf_counter() - started


def trainer(splits, records, **settings) -> float:
    import transformers

    name = registry.encoders["mbert"].hub_id
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    tags, rows = {}, []
    for record in records:
        own, _ = spans_to_tags(record.entities, *zip(*record.tokens, strict=True))
        row = tokenizer([record.text[start:end] for start, end in record.tokens], is_split_into_words=True)
        words = row.word_ids()
        firsts = [word if word != before else None for before, word in zip([None, *words], words, strict=False)]
        rows.append({**row, "labels": [-100 if at is None else tags.setdefault(own[at], len(tags)) for at in firsts]})
    with tempfile.TemporaryDirectory() as folder:
        quiet = {"save_strategy": "no", "report_to": "none", "disable_tqdm": True}
        peer = transformers.Trainer(
            transformers.AutoModelForTokenClassification.from_pretrained(name, num_labels=len(tags)),
            transformers.TrainingArguments(folder, num_train_epochs=1, use_cpu=True, **quiet, **settings),
            transformers.DataCollatorForTokenClassification(tokenizer),
            rows,
        )
        return peer.train().metrics["train_runtime"]


def tuned(splits, records) -> float:
    from lowres_ner.transformer.training.hardware import uses_bf16

    return trainer(
        splits, records, train_sampling_strategy="group_by_length", bf16=uses_bf16("auto"), optim="adamw_torch_fused"
    )


SYSTEMS = {"lowres-ner": ours, "Trainer, tuned": tuned, "Trainer, stock": trainer}

if __name__ == "__main__":
    splits, records = sample()
    words = sum(len(record.tokens) for record in records)
    if sys.argv[1:]:
        print(json.dumps(words / SYSTEMS[sys.argv[1]](splits, records)))
    else:
        outputs = {name: subprocess.check_output([sys.executable, __file__, name]) for name in SYSTEMS}
        speeds = {name: round(json.loads(output.splitlines()[-1]), 1) for name, output in outputs.items()}
        ratios = {name: round(speeds["lowres-ner"] / speed, 2) for name, speed in speeds.items()}
        save("training", {"records": RECORDS, "words": words, "words_per_second": speeds, "our_ratio": ratios})
