"""Reading PDF files, and writing redacted ones."""
