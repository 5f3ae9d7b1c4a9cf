"""Which entity types redaction hides, and under which label."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lowres_ner.errors import UsageError, unknown
from lowres_ner.plugin import EntityType, Schema

PERSON, PLACE = "PERSON", "PLACE"
"""Every person has one label, since a model's own, such as "suspect", would be a guess about them."""
_ALWAYS = "phone, identity and case numbers, birth dates, e-mail addresses, links and text that no model can read"


def _resolved(kind: EntityType) -> EntityType:
    """A type whose schema says nothing about privacy goes by its name."""
    if kind.person or kind.place or kind.private is not None:
        return kind
    named = EntityType.named(kind.name)
    return replace(kind, person=named.person, place=named.place, private=named.private)


class HiddenTypes:
    """The types to hide among those of the models' `schemas`.

    By default they are people, places and private types. `chosen` types take the place of places. They take the
    place of people only if one of them is a kind of person. `others` gives meaning to the labels of an input.
    """

    def __init__(
        self, schemas: Iterable[Schema], chosen: Sequence[str] | None = None, others: Iterable[EntityType] = ()
    ) -> None:
        self._own = {kind.name: _resolved(kind) for schema in reversed(list(schemas)) for kind in schema.types}
        self._known = {kind.name: _resolved(kind) for kind in others} | self._own
        if chosen is None and not any(kind.person for kind in self._own.values()):
            raise UsageError(
                "none of this model's types is marked as a person, so names would stay. Say which types to "
                f"hide with --types. It has: {', '.join(self._own)}."
            )
        self._chosen = {PLACE} if chosen is None else {self._spelt(name) for name in chosen or [""]}
        some_people = any(self._kind(name).person for name in self._chosen)
        self._all_people = PERSON in self._chosen or not some_people

    def _spelt(self, name: str) -> str:
        names = (PERSON, PLACE, *self._own)
        if found := name if name in names else {known.casefold(): known for known in names}.get(name.casefold()):
            return found
        raise unknown("type", name, set(names))

    def _kind(self, name: str) -> EntityType:
        return self._known.get(name) or EntityType.named(name)

    def label(self, name: str) -> str:
        """The label under which this type is hidden, or "" if it is left."""
        kind = self._kind(name)
        if kind.person:
            return PERSON if self._all_people or name in self._chosen or name not in self._own else ""
        if kind.place and (PLACE in self._chosen or name in self._chosen):
            return PLACE
        return name if kind.private or name in self._chosen else ""

    def is_spared(self, name: str) -> bool:
        """Whether this is a kind of person that the user chose to leave visible."""
        return self._kind(name).person and not self.label(name)

    @property
    def hidden(self) -> list[str]:
        return [name for name in self._own if self.label(name)]

    @property
    def hides_places(self) -> bool:
        return PLACE in map(self.label, self._own)

    def summary(self) -> str:
        """What is hidden and what is left, in a sentence each."""
        people, places = (", ".join(n for n in self._own if self.label(n) == label) for label in (PERSON, PLACE))
        others = [name for name in self.hidden if self.label(name) not in (PERSON, PLACE)]
        hidden = [f"people ({people or 'by rules alone'})", *([f"places ({places})"] if places else []), *others]
        left = [f"{name} (people!)" if self.is_spared(name) else name for name in self._own if not self.label(name)]
        return f"Redaction hides {', '.join(hidden)}, {_ALWAYS}. It leaves {', '.join(left) or 'no type'} visible."


def describe_types(schema: Schema) -> str:
    """What `redact` would hide and leave by default with a model of this schema."""
    try:
        return HiddenTypes([schema]).summary()
    except UsageError:
        return "No type is marked as a person, so redact will need --types. A --schema file can mark one."
