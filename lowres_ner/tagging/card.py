"""What a model says about itself: its card for people, and its manifest for programs."""

from pathlib import Path

from lowres_ner.files import StrPath, write_text
from lowres_ner.plugin import registry
from lowres_ner.tagging.loading import WEIGHTS_FILE, checked_manifest, model_folder
from lowres_ner.tagging.manifest import Manifest

_TRIMMED = "- The scores are from before other scripts' pieces were dropped. Foreign words may be tagged differently."
_PLAIN_USE = """
## Use with transformers alone

Give it normalised words, split as in training. Read each word's tag at its first piece.
`lowres_ner.plugin.registry.languages["{language}"].words(text).forms` gives such words.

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


def describe(path: StrPath) -> Manifest:
    """A model's `language`, `script` and `label_schema`, without the time and memory that loading it takes."""
    return checked_manifest(model_folder(path))


def write_card(manifest: Manifest, folder: Path) -> None:
    language, schema = registry.languages.find(manifest.language), manifest.label_schema
    encoder = manifest.recipe.get("encoder")
    lines = [
        f"---\nlanguage: {manifest.language}\npipeline_tag: token-classification\n---\n",
        f"# {language.name} named-entity tagger\n",
        f"Trained with lowres-ner by the {manifest.method} method{f', from {encoder}' if encoder else ''}.",
        f"It reads {language.name} in the {manifest.script} script.\n",
        "    lowres-ner predict --model THIS_FOLDER texts.txt\n",
        "## Types\n",
        *(f"- `{label}`: {schema[label].title}. {schema[label].description}".rstrip() for label in schema.labels),
        "\n## Data\n",
        f"- Corpus: {manifest.data_name}",
        f"- Terms: {manifest.data_terms or 'not recorded; ask whoever trained this model'}",
        "\n## Scores\n\nStrict entity scores on that corpus, in percent.\n",
        "| Split | Precision | Recall | F1 |\n|---|---|---|---|",
        *(
            f"| {split} | " + " | ".join(f"{100 * scores[key]:.1f}" for key in ("precision", "recall", "f1")) + " |"
            for split, scores in manifest.scores.items()
        ),
        "\n## Limits\n",
        *([_TRIMMED] if manifest.method == "transformer" and WEIGHTS_FILE not in manifest.files else []),
        *(["- It learned from model-written demonstration data and is not fit for real work."] * manifest.starter),
        "- It misses entities and invents some, the more so on text unlike its corpus. Have a person check.",
        "- Weights can retain parts of the training text. The corpus's terms and the encoder's licence apply.",
    ]
    if WEIGHTS_FILE in manifest.files and manifest.method == "transformer":
        own = (text for text in language.samples if language.detect_script(text) == manifest.script)
        words = language.words(next(own, "2018 .")).forms
        lines.append(_PLAIN_USE.format(language=manifest.language, words=words))
    write_text(folder / "README.md", "\n".join(lines) + "\n")
