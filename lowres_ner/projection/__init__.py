"""The parts of `project`: translators, and the search for entities in a translation."""
