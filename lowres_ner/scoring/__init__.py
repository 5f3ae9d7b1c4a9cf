"""Scores, error kinds and intervals."""
