"""The files of a new language plugin, which installs and passes its tests as it is."""

import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from lowres_ner.plugin.script import Script
from lowres_ner.text.rewrite import compile_pattern
from lowres_ner.text.scripts import letter_class

_TEMPLATES = {
    "pyproject.toml": "pyproject.toml.txt",
    "README.md": "README.md.txt",
    "{package}/__init__.py": "plugin.py.txt",
    "tests/test_contract.py": "test_contract.py.txt",
}


def package_files(code: str, name: str, scripts: Sequence[Script]) -> dict[str, str]:
    """The text of each file of the package, by its relative path."""
    package = f"lowres_ner_{code.replace('-', '_')}"
    values = {
        "code": code,
        "package": package,
        "name": name,
        "quoted_name": json.dumps(name, ensure_ascii=False),
        "description": json.dumps(f"{name} for lowres-ner", ensure_ascii=False),
        "scripts": "".join(f"        {_source(script)},\n" for script in scripts),
        "samples": "".join(f'        "{made_up_sentence(script.code)}",\n' for script in scripts),
    }
    folder = files("lowres_ner.plugin") / "language_template"
    return {
        path.format(package=package): Template((folder / template).read_text(encoding="utf-8")).substitute(values)
        for path, template in _TEMPLATES.items()
    }


def _source(script: Script) -> str:
    arguments = [f'"{script.code}"', f'alphabet("{script.code}")']
    if script.direction != "ltr":
        arguments.append(f'direction="{script.direction}"')
    if not script.spaced:
        arguments.append("spaced=False")
    return f"Script({', '.join(arguments)})"


def made_up_sentence(script: str) -> str:
    """Four made-up words in the script's first letters."""
    ordinary = compile_pattern(rf"[{letter_class(script)}&&[\p{{Ll}}\p{{Lo}}]&&\p{{NFKC_QC=Y}}]")
    letters = "".join(ordinary.findall("".join(map(chr, range(0x20000))))[:12])
    return " ".join(letters[start : start + 3] for start in range(0, 12, 3)) + "."
