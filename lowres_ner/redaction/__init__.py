"""Redaction in three steps: models and rules propose, a person decides, and placeholders are applied."""
