"""`new-language`: a plugin package to start from."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath, output_folder, write_text
from lowres_ner.plugin import registry
from lowres_ner.plugin.language_file import LANGUAGE_CODE
from lowres_ner.plugin.scaffold import package_files
from lowres_ner.plugin.script import standard_script

log = logging.getLogger("lowres_ner")


def new_language(code: str, name: str, script: str | Sequence[str], out: StrPath) -> Path:
    """Write a language's plugin package, and return its folder.

    Args:
        code: The language's ISO 639 code.
        name: Its name.
        script: The ISO 15924 code of its script, or of several with the usual one first.
        out: A new or empty folder.
    """
    code, name, folder = code.lower(), name.strip(), Path(out)
    if not re.fullmatch(LANGUAGE_CODE, code):
        raise UsageError(f'"{code}" is not a language code. Give its ISO 639 code, such as am or tig.')
    if not name or not name.isprintable():
        raise UsageError("--name must be the language's name, on one line, such as Amharic.")
    scripts = list(dict.fromkeys(map(standard_script, [script] if isinstance(script, str) else script)))
    if not scripts:
        raise UsageError("the language needs a script. Give its ISO 15924 code, such as Ethi.")
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        raise UsageError(f"{folder} already exists and is not an empty folder. Choose another --out.")
    if code in registry.languages:
        log.warning('an installed plugin already claims "%s". Only one of the two can be installed.', code)
    with output_folder(folder) as scratch:
        for path, text in package_files(code, name, scripts).items():
            write_text(scratch / path, text)
    return folder
