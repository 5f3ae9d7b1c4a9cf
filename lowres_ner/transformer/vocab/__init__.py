"""Widening an encoder's vocabulary."""
