"""Running the Tesseract program."""

import io
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

import regex
from PIL import Image

from lowres_ner_documents.pages import Unreadable

SECONDS_A_PAGE = 300
_PACKS = "https://github.com/tesseract-ocr/tessdata_fast"
# How to install the program, and how to install a pack, on each system.
_INSTALL = {
    "darwin": ("brew install tesseract", "brew install tesseract-lang"),
    "win32": (
        "winget install UB-Mannheim.TesseractOCR",
        f"save {{}}.traineddata from {_PACKS} in Tesseract's tessdata folder",
    ),
    "apt": ("apt install tesseract-ocr", "apt install tesseract-ocr-{}"),
    "dnf": ("dnf install tesseract", "dnf install tesseract-langpack-{}"),
    "pacman": ("pacman -S tesseract", "pacman -S tesseract-data-{}"),
}


@dataclass(slots=True)
class Word:
    """A word with its box in pixels, and the numbers of its block, paragraph and line."""

    text: str
    left: int
    right: int
    top: int
    bottom: int
    confidence: float
    line: tuple[int, ...]


def confidence_of(words: list[Word]) -> int:
    weights = [min(len(word.text), 12) for word in words]
    return round(fmean([word.confidence for word in words], weights)) if words else 0


def _install_hints() -> tuple[str, str]:
    managers = (name for name in ("dnf", "pacman") if shutil.which(name) and not shutil.which("apt"))
    return _INSTALL.get(sys.platform) or _INSTALL[next(managers, "apt")]


def _program() -> str:
    """Its installer for Windows does not add it to PATH."""
    folder = Path(os.environ.get("PROGRAMFILES", ""), "Tesseract-OCR")
    return (
        shutil.which("tesseract") or (sys.platform == "win32" and shutil.which("tesseract", path=folder)) or "tesseract"
    )


def _run(*arguments: str, image: Image.Image | None = None) -> "subprocess.CompletedProcess[bytes]":
    data = io.BytesIO()
    if image:
        image.save(data, "PPM")
    # Its threads spin, which makes it slower on few cores.
    environment = {"OMP_THREAD_LIMIT": "1", **os.environ}
    try:
        return subprocess.run(
            [_program(), *arguments],
            input=data.getvalue(),
            capture_output=True,
            env=environment,
            timeout=SECONDS_A_PAGE,
        )
    except FileNotFoundError:
        raise Unreadable(f"OCR needs Tesseract. To install it: {_install_hints()[0]}") from None
    except subprocess.TimeoutExpired:
        raise Unreadable(f"OCR took over {SECONDS_A_PAGE} seconds. Scan it again, more cleanly") from None


@cache
def installed_packs() -> frozenset[str]:
    return frozenset(_run("--list-langs").stdout.decode(errors="replace").splitlines()[1:])


def check_installed(pack: str) -> None:
    for name in pack.split("+"):
        if name not in installed_packs():
            folder = os.environ.get("TESSDATA_PREFIX")
            fix = f"Put {name}.traineddata in TESSDATA_PREFIX ({folder})" if folder else ""
            fix = fix or f"To install it: {_install_hints()[1].format(name)}"
            raise Unreadable(f'OCR needs Tesseract\'s pack "{name}". {fix}')


def read_words(image: Image.Image, pack: str, one_block: bool = False) -> list[Word]:
    """Without `one_block`, Tesseract first looks for columns and pictures."""
    check_installed(pack)
    # The setting, not the "tsv" configuration file, which a folder of downloaded packs lacks.
    options = ("--psm", "6" if one_block else "3", "-c", "tessedit_create_tsv=1")
    done = _run("stdin", "stdout", "-l", pack, *options, image=image)
    if done.returncode:
        raise Unreadable(f"Tesseract failed: {done.stderr.decode(errors='replace').strip()[-200:]}")
    words = []
    for row in done.stdout.decode(errors="replace").split("\n")[1:]:
        *fields, text = row.split("\t")
        if text := regex.sub(r"[\p{Bidi_Control}\s]", "", text):
            left, top, width, height = map(int, fields[6:10])
            line = tuple(map(int, fields[2:5]))
            words.append(Word(text, left, left + width, top, top + height, float(fields[10]), line))
    return words


def turn_needed(image: Image.Image) -> int:
    """The clockwise degrees that would set a page upright; 0 if that cannot be told."""
    found = regex.search(rb"Rotate: (\d+)", _run("stdin", "stdout", "--psm", "0", image=image).stdout)
    return int(found[1]) if found else 0
