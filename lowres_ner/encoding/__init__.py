"""From words to windows of pieces, and from scores to spans."""
