"""`check`: counting a corpus and finding its faults."""

import random
from typing import Any

from lowres_ner.corpus.inspecting import inspect
from lowres_ner.corpus.locating import CorpusLike, Records
from lowres_ner.corpus.preflight import findings, statistics
from lowres_ner.corpus.reading import as_language
from lowres_ner.corpus.writing import write
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language, record


def check(
    *data: CorpusLike,
    lang: str | Language | None = None,
    train: Records | None = None,
    valid: Records | None = None,
    test: Records | None = None,
    format: str | None = None,
    sample: int = 0,
    seed: int = 0,
    out: StrPath | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Count a corpus and find its faults.

    Args:
        data: Files, folders, data sets or lists of documents.
        lang: The language, for its scripts and word edges.
        train: The training part, if the parts are named one by one.
        valid: The validation part.
        test: The test part.
        format: The files' format, if it is not to be told from their content.
        sample: How many records to draw at random, for review.
        seed: Picks the sample.
        out: A file to write the sample to.
        force: Replace that file.

    Returns:
        `ok` (there is no error), the counts in `splits` and `total`, the `findings` and the `sample`.
    """
    if out and not sample:
        raise UsageError("--out is where the sample goes. Say how many records to draw with --sample.")
    corpus = inspect(data, {"train": train, "valid": valid, "test": test}, as_language(lang), format)
    found = sorted([*corpus.findings, *findings(corpus.parts, corpus.language)], key=lambda finding: finding.rank)
    documents = [document for part in corpus.parts.values() for document in part]
    numbers = random.Random(seed).sample(range(len(documents)), min(sample, len(documents)))
    drawn = [documents[number] for number in sorted(numbers)]
    if out:
        write(drawn, out, force=force, inputs=corpus.paths)
    return {
        "ok": not any(finding.level == "error" for finding in found),
        "splits": {name: statistics(part, corpus.language) for name, part in corpus.parts.items()},
        "total": statistics(documents, corpus.language),
        "findings": [finding.as_dict() for finding in found],
        "sample": list(map(record, drawn)),
    }
