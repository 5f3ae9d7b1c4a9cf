"""`new-language`: a plugin package to start from, which installs and passes its tests as it is."""

import json
import logging
import re
from importlib.resources import files
from pathlib import Path
from string import Template

from lowres_ner.errors import UsageError, unknown
from lowres_ner.files import StrPath, write_text
from lowres_ner.plugin import registry
from lowres_ner.text import RIGHT_TO_LEFT, SCRIPT_CODES, UNSPACED
from lowres_ner.text.rewrite import compile_pattern
from lowres_ner.text.scripts import letter_class

log = logging.getLogger("lowres_ner")

_CODE = re.compile("[a-z]{2,3}(-[a-z0-9]{2,8})*")
# ISO 15924 codes for mixtures and variants, and the script that text in them is detected as.
_DETECTED_AS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani", "Kore": "Hang"}
_FILES = {
    "pyproject.toml": "pyproject.toml.txt",
    "README.md": "README.md.txt",
    "{package}/__init__.py": "plugin.py.txt",
    "tests/test_contract.py": "test_contract.py.txt",
}


def new_language(code: str, name: str, script: str, out: StrPath) -> Path:
    """Write a language's plugin package into the folder `out`, which must be new or empty."""
    code, name, folder = code.lower(), name.strip(), Path(out)
    if not _CODE.fullmatch(code):
        raise UsageError(f'"{code}" is not a language code. Give its ISO 639 code, such as am or tig.')
    if not name or not name.isprintable():
        raise UsageError("--name must be the language's name, on one line, such as Amharic.")
    script = _DETECTED_AS.get(script.title(), script.title())
    if script not in SCRIPT_CODES:
        raise unknown("ISO 15924 script code", script, SCRIPT_CODES)
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        raise UsageError(f"{folder} already exists and is not an empty folder. Choose another --out.")
    if code in registry.languages:
        log.warning('an installed plugin already claims "%s". Only one of the two can be installed.', code)

    package = f"lowres_ner_{code.replace('-', '_')}"
    details = ', direction="rtl"' * (script in RIGHT_TO_LEFT) + ", spaced=False" * (script in UNSPACED)
    values = {
        "code": code,
        "package": package,
        "name": name,
        "quoted_name": json.dumps(name, ensure_ascii=False),
        "description": json.dumps(f"{name} for lowres-ner", ensure_ascii=False),
        "script": script,
        "details": details,
        "sample": _stand_in_sentence(script),
    }
    for path, template in _FILES.items():
        text = (files("lowres_ner.workflows") / "language_template" / template).read_text(encoding="utf-8")
        write_text(folder / path.format(package=package), Template(text).substitute(values))
    return folder


def _stand_in_sentence(script: str) -> str:
    """Four made-up words in the script's first letters."""
    ordinary = compile_pattern(rf"[{letter_class(script)}&&[\p{{Ll}}\p{{Lo}}]&&\p{{NFKC_QC=Y}}]")
    letters = "".join(ordinary.findall("".join(map(chr, range(0x20000))))[:12])
    return " ".join(letters[start : start + 3] for start in range(0, 12, 3)) + "."
