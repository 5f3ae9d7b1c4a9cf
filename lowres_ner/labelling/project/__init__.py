"""A labelling project: one SQLite file with sentences, their parts and a labeller's answers."""
