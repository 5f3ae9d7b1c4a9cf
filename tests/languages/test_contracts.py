from lowres_ner.testing import LanguageContract


class TestUyghur(LanguageContract):
    code = "ug"


class TestTibetan(LanguageContract):
    code = "bo"


class TestMongolian(LanguageContract):
    code = "mn"


class TestKazakh(LanguageContract):
    code = "kk"


class TestGeneric(LanguageContract):
    code = "und"
