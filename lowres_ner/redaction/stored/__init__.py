"""A redaction on disk: the shareable outputs in DIR, and the originals, proposals and decisions in DIR.private."""
