from lowres_ner.testing import LanguageContract


class TestContract(LanguageContract):
    code = "am"
