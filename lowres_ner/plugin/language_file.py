"""A TOML file of letter rules that stands in for a language plugin."""

import re
import tomllib
from pathlib import Path

from pydantic import Field, ValidationError, field_validator

from lowres_ner.errors import DataError
from lowres_ner.plugin.input_file import read_text
from lowres_ner.plugin.language_spec import LetterRules

LANGUAGE_CODE = "[a-z]{2,3}(-[a-z0-9]{2,8})*"


class LanguageFile(LetterRules):
    """The file's content. `name` and `script` default to those of the ISO 639 code."""

    code: str
    name: str = Field(default="", max_length=100)
    script: str = ""

    @field_validator("code")
    @classmethod
    def _is_a_code(cls, code: str) -> str:
        if not re.fullmatch(LANGUAGE_CODE, code.lower()):
            raise ValueError(f'"{code}" is not a language code')
        return code.lower()


def read_language_file(path: Path) -> LanguageFile:
    """Read and check the file. A DataError names the key that is wrong."""
    try:
        return LanguageFile.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise DataError(f'this is not TOML ({error}). Put letters in quotes, as in "ç" = "c".', path) from error
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part) for part in first["loc"] if part != "[key]") or "replace"
        fault = first["msg"].removeprefix("Value error, ")
        raise DataError(
            f"{key}: {fault}. A language file has an ISO 639 code, as in "
            'code = "yo", and may have name, script, [replace], [replace_final] and [variants].',
            path,
        ) from error
