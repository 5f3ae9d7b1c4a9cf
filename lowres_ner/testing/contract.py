"""The tests that every language plugin passes."""

import dataclasses
import random
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import lowres_ner
from lowres_ner.plugin import Language, Splits, registry
from lowres_ner.text import Document, Span, rules

# What real files bring along: spaces, line ends, invisibles, loose marks, foreign letters and digits.
_NOISE = (
    f"{rules.INVISIBLE}{rules.JOINER}\t\r\n\xa0\u202f\u200b\u2028\x00\x1f\u0301\u0654\u0640\u180e\ufffd"
    "\ufefb\ufeea\ue2c1\u0f73.,-–'’*%«»()07٣༢aZxéİя中\U0001f600"
)
_TEXTS = 150


def _lost_letters(language: Language, text: str, source: str | None) -> str:
    words = language.words(text, source=source)
    covered = {index for span in zip(words.starts, words.ends, strict=True) for index in range(*span)}
    uncovered = (character for index, character in enumerate(text) if index not in covered)
    return "".join(character for character in uncovered if unicodedata.category(character) in ("Lu", "Ll", "Lo", "Nd"))


class LanguageContract:
    """Subclass this in a pytest file, under a name that starts with Test, and set `code`.

    The random texts are the same in every run.
    """

    code: str

    @property
    def language(self) -> Language:
        return registry.languages.find(self.code)

    def texts(self) -> Iterator[tuple[str, str | None]]:
        """The samples, damaged samples and strings of random letters, each with its script."""
        language, chance = self.language, random.Random(0)
        for sample in language.samples:
            source = language.detect_script(sample)
            letters = language.script(source).letters if source else ""
            yield sample, source
            for _ in range(_TEXTS // len(language.samples)):
                yield (
                    "".join(kept + chance.choice(_NOISE) * (chance.random() < 0.15) for kept in sample),
                    source,
                )
                yield (
                    "".join(chance.choice(chance.choice((letters or sample, _NOISE, sample))) for _ in range(20)),
                    source,
                )

    def test_every_script_has_a_sample_and_every_sample_a_script(self) -> None:
        language = self.language
        found = {language.main_script([sample]) for sample in language.samples}
        assert found, "the language has no samples"
        assert found >= {script.code for script in language.scripts}, f"the samples are only in {found}"

    def test_normalising_twice_changes_nothing(self) -> None:
        for text, source in self.texts():
            once = self.language.normalize(text, source=source).text
            assert self.language.normalize(once, source=source).text == once, ascii(text)

    def test_a_text_and_its_normal_form_have_the_same_words(self) -> None:
        for text, source in self.texts():
            normal = self.language.normalize(text, source=source).text
            forms = [self.language.words(each, source=source).forms for each in (text, normal)]
            assert forms[0] == forms[1], ascii(text)

    def test_words_map_back_to_the_text_in_order(self) -> None:
        for text, source in self.texts():
            for to in (None, *(script.code for script in self.language.scripts)):
                words, previous = self.language.words(text, to, source), 0
                for form, start, end in zip(words.forms, words.starts, words.ends, strict=True):
                    assert previous <= start < end <= len(text), ascii(text)
                    assert form.split() == [form], f"{form!a} is empty or holds whitespace"
                    previous = end

    def test_no_letter_is_lost(self) -> None:
        for text, source in self.texts():
            lost = _lost_letters(self.language, text, source)
            assert not lost, f"{lost!a} of {text!a} is in no word"
        for script in self.language.scripts:
            for letter in filter(str.isalpha, script.letters):
                assert self.language.normalize(letter, source=script.code).text, f"{letter!a} is deleted"

    def test_direction_marks_change_no_word(self) -> None:
        for sample in self.language.samples:
            marked = "\u202b" + "\u200f".join(sample) + "\u202c"
            assert self.language.words(marked).forms == self.language.words(sample).forms

    def test_plain_characters_need_no_rule(self) -> None:
        language, chance = self.language, random.Random(0)
        scripts = [dataclasses.replace(script, plain="") for script in language.scripts]
        careful = dataclasses.replace(language, scripts=scripts)
        for script in language.scripts:
            text = "".join(chance.choices(script.plain + "  0.,-", k=3000))
            assert language.words(text, source=script.code) == careful.words(text, source=script.code)

    def test_sentences_hold_all_but_the_whitespace(self) -> None:
        for text, _ in self.texts():
            sentences = [text[start:end] for start, end in self.language.sentences(text)]
            assert "".join("".join(sentences).split()) == "".join(text.split()), ascii(text)

    def test_earlier_versions_still_read_text(self) -> None:
        for version in self.language.earlier_versions:
            assert version < self.language.normalization_version, f"version {version} is not an earlier one"
            for sample in self.language.samples:
                assert not _lost_letters(self.language.at_version(version), sample, None), f"version {version}"

    def test_the_things_that_it_names_exist(self) -> None:
        language = self.language
        assert all(name in registry.schemas for name in language.schemas)
        assert language.starter is None or language.starter in registry.datasets
        if language.extractor:
            counts = {form: 2 for sample in language.samples for form in language.words(sample).forms}
            pieces = list(registry.extractors.find(language.extractor).extract(counts, 2))
            assert pieces, "the extractor finds nothing in the samples"
            assert all(any(piece.text in form for form in counts) for piece in pieces)

    def test_samples_survive_a_tiny_training_run(self, tmp_path: Path) -> None:
        from lowres_ner.testing.encoders import tiny_encoder

        language = self.language
        script = language.main_script(language.samples[:1])
        documents = []
        for sample in language.samples:
            if language.detect_script(sample) == script:
                words = language.words(sample)
                first = next(index for index, form in enumerate(words.forms) if form[0].isalpha())
                documents.append(Document(sample, [Span(words.starts[first], words.ends[first], "PER")]))
        result = lowres_ner.run(
            lang=self.code,
            encoder=tiny_encoder(tmp_path / "encoder"),
            data=Splits(documents * 4, documents, ()),
            settings={
                "train.epochs": 10,
                "train.rate": 5e-3,
                "train.batch_size": 2,
                "train.name_swap": 0,
                "train.word_dropout": 0,
                "train.resplit": 0,
                "baseline": False,
                "export.int8": False,
            },
            out=tmp_path / "run",
        )
        tagger = lowres_ner.load(result.folder)
        for document in documents:
            assert tagger(document.text).entities == document.entities, "the model did not learn its samples"
