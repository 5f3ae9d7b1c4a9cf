"""Label schemas: what each entity type means and how it is shown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

# The words by which corpora name their types.
_PEOPLE = frozenset({
    "PER", "PERS", "PERSON", "PERSONS", "PEOPLE", "PSN", "HUMAN", "GIVEN", "GIVENNAME", "FIRSTNAME", "LASTNAME",
    "FULLNAME", "SURNAME", "PATRONYM", "NICKNAME", "ALIAS", "VICTIM", "SUSPECT", "WITNESS", "DEFENDANT", "ACCUSED",
    "PLAINTIFF", "CLAIMANT", "APPLICANT", "APPELLANT", "PETITIONER", "RESPONDENT", "JUDGE", "LAWYER", "PROSECUTOR",
    "PATIENT", "DOCTOR", "CHILD", "RELATIVE",
})  # fmt: skip
_PLACES = frozenset({"LOC", "LOCATION", "GPE", "PLACE", "CITY", "TOWN", "VILLAGE", "STREET"})
_PRIVATE = frozenset({
    "CONTACT", "ADDRESS", "PHONE", "TELEPHONE", "EMAIL", "URL", "USERNAME", "ID", "CODE", "PASSPORT", "PLATE",
    "ACCOUNT", "IBAN", "SSN", "DOB", "BIRTHDATE", "PII",
})  # fmt: skip


@dataclass(frozen=True)
class EntityType:
    """`name` is the label in the data and `title` the readable name. `colour` is "#rrggbb".

    Redaction hides the types that name a `person` or a `place`, and other `private` ones such as contact details.
    Where `private` is None, the type's name decides.
    """

    name: str
    title: str = ""
    description: str = ""
    colour: str = ""
    person: bool = False
    place: bool = False
    private: bool | None = None

    @classmethod
    def named(cls, name: str) -> "EntityType":
        """The type that its name suggests: VICTIM is a person, GPE a place and PHONE private."""
        words = set(re.findall("[A-Z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).upper()))
        private = not words.isdisjoint(_PRIVATE)
        place = not private and not words.isdisjoint(_PLACES)
        named = "NAME" in words and words <= {"NAME", "FIRST", "MIDDLE", "LAST", "FAMILY", "FULL"}
        person = not (private or place or "NON" in words) and (named or not words.isdisjoint(_PEOPLE))
        return cls(name, person=person, place=place, private=private or None)


@dataclass(frozen=True)
class Schema:
    name: str
    types: Sequence[EntityType]

    @property
    def labels(self) -> list[str]:
        return [entity_type.name for entity_type in self.types]

    def __getitem__(self, label: str) -> EntityType:
        """The type of this name, with a title and a colour filled in. An unknown one gets plain ones."""
        found = next((known for known in self.types if known.name == label), EntityType(label))
        position = self.labels.index(label) if label in self.labels else sum(map(ord, label))
        colour = found.colour or _PALETTE[position % len(_PALETTE)]
        return replace(found, title=found.title or label, colour=colour)


# Light enough to carry black text.
_PALETTE = (
    "#ffb3b3", "#a8d8ff", "#b8e6b0", "#ffd699", "#d9c2ff", "#fff099",
    "#a3ebe0", "#ffc2e6", "#d6d6a8", "#c9d1e0", "#f0c8a8", "#c2f0ff",
)  # fmt: skip
