"""Reading, writing, splitting and checking corpora."""
