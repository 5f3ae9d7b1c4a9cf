"""The description of a language that a model stores, with its letter rules."""

import unicodedata
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from lowres_ner.text import Rule, rules
from lowres_ner.text.splitting import GAPS

MAX_RULES, MAX_RULE_LENGTH = 2000, 8


def _within_a_word(letters: str) -> str:
    if any(letter.isspace() or letter in GAPS for letter in letters):
        raise ValueError("a rule works inside a word, so it cannot hold a space or another word separator")
    return unicodedata.normalize("NFC", letters)


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


_Letters = Annotated[str, Field(max_length=MAX_RULE_LENGTH), AfterValidator(_within_a_word)]
_Table = Annotated[dict[Annotated[_Letters, Field(min_length=1)], _Letters], Field(max_length=MAX_RULES)]


class LetterRules(BaseModel):
    """Spelling rules as plain tables. They hold no pattern and no code, so those of any model are safe to load."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    replace: _Table = {}
    """Letters that are always read as others."""
    replace_final: _Table = {}
    """The same, at the end of a word only. These apply first."""
    variants: _Table = {}
    """How letters are often mistyped. Training sees both spellings."""

    @model_validator(mode="after")
    def _no_chains(self) -> Self:
        """Rules are applied until nothing changes, so one that fed another could multiply a text."""
        for old, new in (*self.replace.items(), *self.replace_final.items()):
            again = [key for key in self.replace if key in new]
            again += [key for key in self.replace_final if old in self.replace_final and new.endswith(key)]
            if again:
                raise ValueError(
                    f'"{old}" becomes "{new}", but another rule replaces "{again[0]}". Give the end result'
                )
        return self

    def over(self, defaults: "LetterRules") -> "LetterRules":
        """These rules, with those of the defaults that touch none of the same letters."""
        own = {
            letter for table in (self.replace, self.replace_final) for pair in table.items() for letter in "".join(pair)
        }

        def untouched(table: dict[str, str]) -> dict[str, str]:
            return {
                old: new
                for old, new in table.items()
                if own.isdisjoint(old) and not any(key in new for key in (*self.replace, *self.replace_final))
            }

        return LetterRules(
            replace=untouched(defaults.replace) | self.replace,
            replace_final=untouched(defaults.replace_final) | self.replace_final,
            variants=defaults.variants | self.variants,
        )

    def normalization(self) -> list[Rule]:
        """The rules that `replace_final` and `replace` stand for."""
        marks = [old for old, new in self.replace.items() if not new and len(old) == 1 and _is_mark(old)]
        table = {old: new for old, new in self.replace.items() if old not in marks}
        found = [rules.drop_marks("".join(marks))] if marks else []
        if self.replace_final:
            final = Rule.table(self.replace_final)
            # A letter on its own is an initial or an abbreviation.
            found.append(Rule(rf"(?<=[\p{{L}}\p{{M}}])(?:{final.pattern})(?![\p{{L}}\p{{M}}])", final.replacement))
        return [*found, Rule.table(table)] if table else found


class LanguageSpec(BaseModel):
    """All that is needed to rebuild a language: `registry.languages.restore(language.spec)`."""

    model_config = ConfigDict(frozen=True)

    code: str
    version: int
    """The normalisation version of the plugin's language."""
    base: str = ""
    """For a language without a plugin of its own, the code of the plugin's language that it is built on."""
    name: str = ""
    scripts: tuple[str, ...] = Field(default=(), max_length=10)
    ocr: dict[str, Annotated[str, Field(pattern="^[a-z_]{3,16}$")]] = {}
    rules: LetterRules = LetterRules()
