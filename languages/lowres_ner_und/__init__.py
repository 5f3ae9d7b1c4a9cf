"""Any language that has no plugin of its own."""

from collections.abc import Iterable

from lowres_ner.plugin import GENERAL_TYPES, DataFile, Dataset, EntityType, Language, Schema, hookimpl

_MASAKHANER = (
    "https://raw.githubusercontent.com/masakhane-io/masakhane-ner/ba5843cd08aa491d5f96a5e809e71eb9ec461391/data/amh/"
)
_FILES = {
    "train": ("train.txt", "44d6e06d6bedd2b902578ae658fc3ad6548b8876166a821893d081393a92afe4"),
    "valid": ("dev.txt", "f7561345b55d41ccf472c1306e0a0a8f8bc3d46ac535f5dee3d1da3f1a0bb816"),
    "test": ("test.txt", "3968ef19c31c480859364f927ac6370ae5c33c9557437e87c0b6f7801df461b6"),
}


@hookimpl
def lowres_ner_languages() -> Iterable[Language]:
    from lowres_ner_und.language import GENERIC

    return [GENERIC]


@hookimpl
def lowres_ner_schemas() -> Iterable[Schema]:
    date = EntityType("DATE", "Date", "A date or a period.", "#fff099")
    return [Schema("general", GENERAL_TYPES), Schema("masakhaner", (*GENERAL_TYPES, date))]


@hookimpl
def lowres_ner_datasets() -> Iterable[Dataset]:
    return [
        Dataset(
            "masakhaner-amh",
            "und",
            "The Amharic part of MasakhaNER 1.0: 2,500 news sentences labelled by Masakhane's volunteers "
            "(github.com/masakhane-io/masakhane-ner).",
            "CC BY-NC 4.0: non-commercial use only.",
            {split: DataFile(name, _MASAKHANER + name, sha256) for split, (name, sha256) in _FILES.items()},
            schema="masakhaner",
        )
    ]
