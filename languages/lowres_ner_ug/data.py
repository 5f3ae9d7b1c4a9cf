"""Uyghur label schemas and data sets."""

from lowres_ner.plugin import GENERAL_TYPES, DataFile, Dataset, EntityType, Schema, Splits

_LEGAL = (
    EntityType("NHCS", "Suspect", "A person accused of the crime.", "#ffb3b3", person=True),
    EntityType("NHVI", "Victim", "A person who suffered the crime.", "#ffc2e6", person=True),
    EntityType("NT", "Time", "When something happened.", "#fff099"),
    EntityType("NS", "Place", "Where something happened.", "#b8e6b0", place=True),
    EntityType("NO", "Organisation", "A public body or a business.", "#a8d8ff"),
    EntityType("NASI", "Stolen item", "Goods that were taken.", "#ffd699"),
    EntityType("NCGV", "Value of goods", "What the stolen goods were worth.", "#d9c2ff"),
    EntityType("NCSM", "Stolen cash", "Money that was taken.", "#a3ebe0"),
    EntityType("NATS", "Tool", "Something used to commit the crime.", "#c9d1e0"),
)
_PROCEEDS = EntityType("NCSP", "Proceeds", "Money got by selling the stolen goods.", "#d6d6a8")

SCHEMAS = (
    Schema("uglaw", _LEGAL),
    Schema("bilegalnerd", (*_LEGAL, _PROCEEDS)),
    Schema("ug-general", GENERAL_TYPES),
)

_BILEGALNERD = (
    "https://raw.githubusercontent.com/PaErHaTi-DUTiR/BiLegalNER/acbb0399196f2be9b816e49c6eca24a71b01ab55/BiLegalNERD/"
)
_CHECKSUMS = {
    "train": "9ae7cc1dbf36510b93eb8203a6d29eac368fb0c4f985e1a47262295c8837e0a2",
    "valid": "8b5c1d9f9f868b9df59f36b0f930152b5c012bf73194f7c1364b6ad1a1a74821",
    "test": "4804c85c833766c852d26d9eb6727980753c5b1d6ac1eb9ecfe8ad48ae46d8f7",
}


def _starter() -> Splits:
    from lowres_ner_ug.starter import generate

    return generate()


DATASETS = (
    Dataset(
        "bilegalnerd",
        "ug",
        "BiLegalNERD, by Paerhati Tulajiang and co-authors: 3,267 descriptions of thefts from court "
        "judgments, machine-translated into Uyghur (github.com/PaErHaTi-DUTiR/BiLegalNER).",
        '"For research use only"; its authors give no licence.',
        {
            split: DataFile(f"{split}-ug.txt", f"{_BILEGALNERD}{split}-ug.txt", sha256)
            for split, sha256 in _CHECKSUMS.items()
        },
        schema="bilegalnerd",
    ),
    Dataset(
        "starter",
        "ug",
        "Fictional theft reports generated from a model-written grammar, for demonstration only.",
        "Apache-2.0, as part of lowres-ner.",
        generate=_starter,
        schema="bilegalnerd",
    ),
)
