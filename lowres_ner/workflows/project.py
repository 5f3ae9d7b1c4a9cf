"""Carrying a labelled corpus into another language, by translating its sentences and its entities."""

from pathlib import Path

from lowres_ner.corpus.locating import CorpusLike
from lowres_ner.corpus.reading import read
from lowres_ner.devices import using_device
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language, registry
from lowres_ner.projection.records import Projection, project_records, split_sentences, texts_to_translate
from lowres_ner.projection.table import read_translations


def project(
    file: CorpusLike,
    *,
    model: StrPath | None = None,
    translations: StrPath | None = None,
    source: str | None = None,
    target: str | None = None,
    prefix: str | None = None,
    lang: str | None = None,
    format: str | None = None,
    device: str | None = None,
) -> Projection:
    """Translate a labelled corpus. A record is kept only if all its entities are found in its translation.

    Args:
        file: The labelled corpus, as a file or as documents.
        model: A transformers translation model, as a Hub id or a folder.
        translations: A file of your own translations, in place of `model`.
        source: The model's code for the corpus's language.
        target: The model's code for the new language.
        prefix: An instruction to put before each text, if the model needs one.
        lang: The new language, whose spelling rules and suffixes the search for entities uses.
        format: The corpus's format, if the guess is wrong.
        device: Where the model runs: "auto", "cpu", "cuda", "cuda:N" or "mps".
    """
    if (model is None) == (translations is None):
        raise UsageError("give either --model or --translations.")
    if translations is not None and (prefix is not None or device):
        raise UsageError("--prefix and --device are for a --model. Leave them out with --translations.")
    language = registry.languages.find(lang) if lang else _plugin(target)
    records = list(read(file, format, language=_plugin(source)))
    if translations is not None:
        table = read_translations(Path(translations), texts_to_translate(records))
        return project_records(records, [[record] for record in records], table, language)

    from lowres_ner.projection.translator import Translator

    # Given several sentences at once, a model often translates only some.
    parts = [split_sentences(record, _plugin(source)) for record in records]
    texts = texts_to_translate(part for own in parts for part in own)
    with using_device(device):
        translator = Translator(str(model), source, target, prefix)
    return project_records(records, parts, translator.translate(texts), language)


def _plugin(code: str | None) -> Language:
    """The plugin that a translation model's language code names, if there is one."""
    return registry.languages[code] if code and code in registry.languages else registry.languages.default
