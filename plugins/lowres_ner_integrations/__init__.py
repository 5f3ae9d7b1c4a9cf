"""A tagger inside other libraries: a spaCy pipeline component, and a Presidio recogniser."""
