"""Label schemas: what each entity type means and how it is shown."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class EntityType:
    """`name` is the label in the data and `title` the readable name. `colour` is "#rrggbb"."""

    name: str
    title: str = ""
    description: str = ""
    colour: str = ""
    person: bool = False
    place: bool = False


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
        return EntityType(label, found.title or label, found.description, colour, found.person, found.place)


# Light enough to carry black text.
_PALETTE = (
    "#ffb3b3", "#a8d8ff", "#b8e6b0", "#ffd699", "#d9c2ff", "#fff099",
    "#a3ebe0", "#ffc2e6", "#d6d6a8", "#c9d1e0", "#f0c8a8", "#c2f0ff",
)  # fmt: skip
