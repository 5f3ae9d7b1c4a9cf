"""A model's card: what it says about itself to people."""

from collections.abc import Iterator
from pathlib import Path

from lowres_ner.files import write_text
from lowres_ner.tagging.encoder_folder import ONNX_FILE, WEIGHTS_FILE
from lowres_ner.tagging.manifest import CARD, Manifest, Scores

_COLUMNS = ("precision", "recall", "f1", "token_f1")
_PLAIN_USE = """
## Use with transformers alone

Give it normalised words, split as in training. Read each word's tag at its first piece.
`lowres_ner.describe(folder).restore_language().words(text).forms` gives such words.

```python
from transformers import AutoModelForTokenClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained(folder)
model = AutoModelForTokenClassification.from_pretrained(folder)
words = {words!r}
inputs = tokenizer(words, is_split_into_words=True, return_tensors="pt")
logits = model(**inputs).logits[0]
firsts = [inputs.word_to_tokens(index).start for index in range(len(words))]
tags = [model.config.id2label[tag] for tag in logits[firsts].argmax(-1).tolist()]
```
"""


def write_card(manifest: Manifest, folder: Path) -> None:
    language, schema = manifest.restore_language(), manifest.label_schema
    origin = f"the {manifest.method} method"
    if encoder := manifest.recipe.get("encoder"):
        origin += f", from {encoder}"
    if manifest.encoder_revision:
        origin += f" at revision {manifest.encoder_revision}"
    lines = [
        f'---\nlanguage: "{manifest.language}"\npipeline_tag: token-classification\n---\n',
        f"# {language.name} named-entity tagger\n",
        f"Trained with lowres-ner by {origin}. It reads {language.name} in the {manifest.script} script.\n",
        "    lowres-ner predict --model THIS_FOLDER texts.txt\n",
        "## Types\n",
        *(f"- `{label}`: {schema[label].title}. {schema[label].description}".rstrip() for label in schema.labels),
        "\n## Data\n",
        f"- Public corpora: {manifest.data_name or 'none. Files of its maker are not named'}",
        f"- Terms: {manifest.data_terms or 'not recorded; ask whoever trained this model'}",
        *_scores(manifest),
        "\n## Limits\n",
        *_limits(manifest),
    ]
    if WEIGHTS_FILE in manifest.files:
        own = (text for text in language.samples if language.detect_script(text) == manifest.script)
        lines.append(_PLAIN_USE.format(words=language.words(next(own, "2018 .")).forms))
    write_text(folder / CARD, "\n".join(lines) + "\n")


def _scores(manifest: Manifest) -> Iterator[str]:
    yield "\n## Scores\n"
    if not manifest.scores:
        yield "It has not been scored, as it was given no labelled text of this language."
        return
    kind = "Entity scores on the corpus's tokens" if manifest.format_version == 1 else "Scores of exact entities"
    yield f"{kind}, in percent.\n"
    yield "| Model | Split | Precision | Recall | F1 | Token F1 |\n|---|---|---|---|---|---|"
    yield from _rows("The ensemble" if manifest.members else "This model", manifest.scores)
    if manifest.members:
        yield from _rows("The model at the top of the folder, alone", manifest.scores_alone)
        members = ", ".join(f"`{member.folder.as_posix()}` ({member.weight:.0%})" for member in manifest.members)
        yield f"\nlowres-ner joins its probabilities with those of {members}. transformers loads it alone."


def _rows(title: str, scores: Scores) -> Iterator[str]:
    for split, own in scores.items():
        cells = (f"{100 * own[key]:.1f}" if key in own else "" for key in _COLUMNS)
        yield f"| {' | '.join([title, split, *cells])} |"


def _limits(manifest: Manifest) -> Iterator[str]:
    if ONNX_FILE in manifest.files and WEIGHTS_FILE not in manifest.files:
        yield "- It was scored before other scripts' pieces were dropped. Foreign words may be tagged differently."
    if manifest.starter:
        yield "- It learned from model-written demonstration data and is not fit for real work."
    yield "- It misses entities and invents some, the more so on text unlike its corpus. Have a person check."
    yield "- Weights can retain parts of the training text. The corpus's terms and the encoder's licence apply."
