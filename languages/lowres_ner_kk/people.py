"""What Kazakh supplies for redaction: the word lists and number patterns in `lexicon/`."""

from pathlib import Path

from lowres_ner.plugin import Lexicon

LEXICON = Lexicon.read(*sorted((Path(__file__).parent / "lexicon").glob("*.txt")))
