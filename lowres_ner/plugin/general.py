"""The entity types that most corpora share."""

from lowres_ner.plugin.schema import EntityType

GENERAL_TYPES = (
    EntityType("PER", "Person", "The name of a person.", "#ffb3b3", person=True),
    EntityType("LOC", "Place", "The name of a place.", "#b8e6b0", place=True),
    EntityType("ORG", "Organisation", "The name of a public body, business or group.", "#a8d8ff"),
)
