"""What is checked before a head is trained: that it has something to start from, and an encoder that can read."""

import logging

from lowres_ner.encoding.examples import word_forms
from lowres_ner.errors import UsageError
from lowres_ner.plugin import Corpus
from lowres_ner.transformer.frozen.encoder import FrozenEncoder
from lowres_ner.transformer.frozen.general import general_head, general_heads, named_match
from lowres_ner.transformer.frozen.method import GENERAL_SCHEMA, FrozenOptions

log = logging.getLogger("lowres_ner")
# An encoder does not know a script if it has no piece for this share of the words, or cuts them this finely.
UNKNOWN_WORDS, PIECES_A_LETTER = 0.3, 0.85
_EXPANSION = "label some sentences and leave out --recipe, which expands the vocabulary and fine-tunes the encoder"


def check_general_head(encoder: FrozenEncoder, options: FrozenOptions) -> None:
    if options.start == "general" and not general_head(encoder):
        known = " and ".join(f"{head.about['encoder']} (layers {head.about['layers']})" for head in general_heads())
        raise UsageError(
            f"there is no general head for {encoder.name} with the layers {encoder.layers}, only for {known}. "
            "Leave out --encoder and options.layers, or train on your labels alone with --recipe frozen."
        )


def check_without_labels(corpus: Corpus, options: FrozenOptions) -> None:
    if options.start != "general":
        raise UsageError(
            "this recipe needs labelled sentences. Give --data, or use --recipe transfer, which needs none."
        )
    if corpus.names:
        raise UsageError(
            "--names are learned from labelled sentences. Give --data too, or list them in `redact --hide`."
        )
    taught = {span.label for source in corpus.sources for document in source.documents for span in document.entities}
    if strange := [kind.name for kind in corpus.schema.types if not named_match(kind) and kind.name not in taught]:
        raise UsageError(
            f"with no labels, only {', '.join(GENERAL_SCHEMA.labels)} can be tagged, and not {', '.join(strange)}. "
            "Label some sentences, or leave out --schema."
        )


def check_language(corpus: Corpus, encoder: FrozenEncoder, passages: list[list[str]]) -> None:
    language, script = corpus.language, corpus.language.script(corpus.script)
    samples = [text for text in language.samples if language.detect_script(text) == script.code]
    passages = passages or list(word_forms(samples, language, script.code)) or [list(script.letters)]
    words = [form for forms in passages for form in forms if any(map(str.isalpha, form))]
    pieces = encoder.windower.pieces
    unknown = sum(pieces.unknown in pieces.word(word) for word in words)
    # In a script where a letter is a syllable, a piece for each is as it should be.
    long = [word for word in words if len(word) > 3 and not word.isascii()]
    spelt_out = sum(len(pieces.word(word)) for word in long) > PIECES_A_LETTER * sum(map(len, long))
    if unknown > UNKNOWN_WORDS * len(words) or (spelt_out and len(long) > len(words) / 3):
        problem = f"{encoder.name} does not know {language.name} in the {script.code} script"
        if not corpus.train:
            raise UsageError(f"{problem}, so it cannot tag it without labels. Instead, {_EXPANSION}.")
        log.warning("%s, so a frozen encoder will tag it poorly. For a better model, %s.", problem, _EXPANSION)
    elif (head := general_head(encoder)) and not language.undetermined and language.code not in head.about["languages"]:
        problem = f"{encoder.name} was not pretrained on {language.name}"
        log.warning("%s. Unless it knows a close relative, it will tag poorly: then %s.", problem, _EXPANSION)
