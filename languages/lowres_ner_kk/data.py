"""Kazakh label schemas and data sets."""

from lowres_ner.plugin import GENERAL_TYPES, DataFile, Dataset, EntityType, Schema

_KAZNERD_TYPES = (
    EntityType("PERSON", "Person", "The name of a person.", person=True),
    EntityType("ORGANISATION", "Organisation", "A public body, business or group."),
    EntityType("GPE", "Country or town", "A place with a government.", place=True),
    EntityType("LOCATION", "Other place", "A mountain, river, region or the like.", place=True),
    EntityType("FACILITY", "Facility", "A building, street, airport or the like.", place=True),
    EntityType("CONTACT", "Contact", "An address, telephone number or web address.", private=True),
    EntityType("ADAGE", "Adage", "A proverb or saying."),
    EntityType("ART", "Work of art", "The title of a book, song, film or programme."),
    EntityType("CARDINAL", "Number", "A number that no other type covers."),
    EntityType("DATE", "Date", "A date, or a period of a day or more."),
    EntityType("DISEASE", "Disease", "The name of an illness."),
    EntityType("EVENT", "Event", "A named event."),
    EntityType("LANGUAGE", "Language", "The name of a language."),
    EntityType("LAW", "Law", "A named legal document."),
    EntityType("MISCELLANEOUS", "Other name", "A name of any other kind."),
    EntityType("MONEY", "Money", "An amount of money."),
    EntityType("NON_HUMAN", "Non-human", "The name of an animal or another being."),
    EntityType("NORP", "Group", "A nationality, or a religious or political group."),
    EntityType("ORDINAL", "Ordinal", "A place in an order."),
    EntityType("PERCENTAGE", "Percentage", "A share out of a hundred."),
    EntityType("POSITION", "Position", "A post or job title."),
    EntityType("PRODUCT", "Product", "The name of a product."),
    EntityType("PROJECT", "Project", "A named programme or plan."),
    EntityType("QUANTITY", "Quantity", "A measurement with its unit."),
    EntityType("TIME", "Time", "A time of day, or a period shorter than a day."),
)
SCHEMAS = (Schema("kaznerd", _KAZNERD_TYPES), Schema("kk-general", GENERAL_TYPES))

_KAZNERD = "https://raw.githubusercontent.com/IS2AI/KazNERD/bd4333d0f5952b9fafb2ef2ac2fefa0ad3c0333f/KazNERD/"
_FILES = {
    "train": ("IOB2_valid.txt", "29d584d1a0d9aca6d58b39eb8a93e154791d303ecff56ef93f12b3c889239bf1"),
    "test": ("IOB2_test.txt", "359a1f61f6a21280c6c47b4fde9a5adcd07411d62015aa6e32d940c51f163b7a"),
}
DATASETS = (
    Dataset(
        "kaznerd",
        "kk",
        "KazNERD, by ISSAI: television news in Cyrillic, with 25 types (github.com/IS2AI/KazNERD). "
        "This trains on its validation file, a ninth of the size of its training file, for which there is "
        "no pinned checksum. To use that one, download IOB2_train.txt and pass it as --train.",
        "CC BY 4.0.",
        {split: DataFile(name, _KAZNERD + name, sha256) for split, (name, sha256) in _FILES.items()},
        schema="kaznerd",
    ),
)
