"""What is checked before a head is trained: that it has something to start from, and an encoder that can read."""

import logging
import unicodedata

from lowres_ner.encoding.examples import word_forms
from lowres_ner.errors import UsageError
from lowres_ner.plugin import Corpus, Language
from lowres_ner.transformer.frozen.encoder import FrozenEncoder
from lowres_ner.transformer.frozen.general import general_head, general_heads, named_match
from lowres_ner.transformer.frozen.method import GENERAL_SCHEMA, FrozenOptions

log = logging.getLogger("lowres_ner")
# An encoder does not know a script if it has no piece for this share of the words, or cuts them this finely.
UNKNOWN_WORDS, PIECES_A_LETTER = 0.3, 0.85
# With no text to try, it must have this many pieces of several of the script's letters.
LEAST_PIECES = 100
_EXPAND = "Vocabulary expansion suits such a language: give labelled sentences, and leave out --recipe."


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
    """Warn if the encoder may not know the language. With no labels, refuse one whose script it cannot read."""
    language, script, head = corpus.language, corpus.script, general_head(encoder)
    usual = language.scripts[0].code if language.scripts else script
    listed = not head or language.undetermined or language.code in head.about["languages"]
    if head and listed and script == usual and not language.undetermined:
        return
    subject = f"{'this language' if language.undetermined else language.name} in the {script} script"
    if not _reads(encoder, language, script, passages):
        if not corpus.train:
            raise UsageError(f"{encoder.name} does not know {subject}, so it cannot tag it without labels. {_EXPAND}")
        log.warning("%s does not know %s, so a frozen encoder will tag it poorly. %s", encoder.name, subject, _EXPAND)
    elif head and listed and script != usual and language.can_read(script, usual) and not language.generic:
        log.warning("%s knows %s in the %s script. Pass --script %s.", encoder.name, language.name, usual, usual)
    elif not listed or (head and not language.generic):
        log.warning("%s was not pretrained on %s, and may tag it poorly. %s", encoder.name, subject, _EXPAND)


def _reads(encoder: FrozenEncoder, language: Language, script: str, passages: list[list[str]]) -> bool:
    """Whether the tokenizer has real pieces for the script, going by some text or else by its vocabulary."""
    pieces, samples = (
        encoder.windower.pieces,
        (own for own in language.samples if language.detect_script(own) == script),
    )
    passages = passages or list(word_forms(samples, language, script))
    if not (words := [form for forms in passages for form in forms if any(map(str.isalpha, form))]):
        letters = set(language.script(script).letters)
        return sum(len(letters.intersection(piece)) > 1 for piece in pieces.tokenizer.get_vocab()) >= LEAST_PIECES
    if sum(pieces.unknown in pieces.word(word) for word in words) > UNKNOWN_WORDS * len(words):
        return False
    # Where most words are short, as in Chinese, a piece for each letter is as it should be.
    long = [word for word in words if len(word) > 3 and not word.isascii()]
    length = sum(len(unicodedata.normalize("NFD", word)) for word in long)
    return len(long) < len(words) / 3 or sum(len(pieces.word(word)) for word in long) <= PIECES_A_LETTER * length
