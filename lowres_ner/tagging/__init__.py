"""The tagger, its back ends and the model folder."""
