"""What a plugin's tests need: the contract of a language, and tiny encoders."""

from lowres_ner.testing.contract import LanguageContract

__all__ = ["LanguageContract"]
