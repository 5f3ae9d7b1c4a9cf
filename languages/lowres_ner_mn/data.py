"""Mongolian label schemas and data sets."""

from lowres_ner.plugin import GENERAL_TYPES, DataFile, Dataset, EntityType, Schema

_MISC = EntityType("MISC", "Other name", "A name of any other kind.", "#d9c2ff")
SCHEMAS = (Schema("mongolian-ner", (*GENERAL_TYPES, _MISC)), Schema("mn-general", GENERAL_TYPES))

_FILE = DataFile(
    "NER_v1.0.json.gz",
    "https://raw.githubusercontent.com/tugstugi/mongolian-nlp/"
    "465a9a5f01a810b25c45ac175be776fffbf6cd66/datasets/NER_v1.0.json.gz",
    "452727769270bc1b063f9bd2903830211b61ddbf2a8e361d73ff87c00a3f4dab",
)
DATASETS = (
    Dataset(
        "mongolian-ner",
        "mn",
        "10,162 sentences of politics and sport news in Cyrillic, labelled by tugstugi and enod "
        "(github.com/tugstugi/mongolian-nlp). It has no splits of its own, so it is split 8:1:1.",
        "Its authors state no terms.",
        {"all": _FILE},
        schema="mongolian-ner",
    ),
)
