"""Reading DOCX files, and writing redacted ones."""
