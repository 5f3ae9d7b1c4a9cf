"""The steps of redaction: the model's marks, rules for names and numbers, repeats, and placeholders."""
