"""Running the Tesseract program."""

import io
import os
import subprocess
from dataclasses import dataclass
from functools import cache
from statistics import fmean

import regex
from PIL import Image

SECONDS_A_PAGE = 300


class Unreadable(Exception):
    """A page gave no text that can be trusted. The message says why, and what to do."""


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


def _run(*arguments: str, image: Image.Image | None = None) -> "subprocess.CompletedProcess[bytes]":
    data = io.BytesIO()
    if image:
        image.save(data, "PPM")
    # Its threads spin, which makes it slower on few cores.
    environment = {"OMP_THREAD_LIMIT": "1", **os.environ}
    try:
        return subprocess.run(
            ["tesseract", *arguments],
            input=data.getvalue(),
            capture_output=True,
            env=environment,
            timeout=SECONDS_A_PAGE,
        )
    except FileNotFoundError:
        raise Unreadable("OCR needs Tesseract. Install it, as with: apt install tesseract-ocr") from None
    except subprocess.TimeoutExpired:
        raise Unreadable(f"OCR took over {SECONDS_A_PAGE} seconds. Scan it again, more cleanly") from None


@cache
def installed_packs() -> frozenset[str]:
    return frozenset(_run("--list-langs").stdout.decode(errors="replace").splitlines()[1:])


def read_words(image: Image.Image, pack: str, one_block: bool = False) -> list[Word]:
    """Without `one_block`, Tesseract first looks for columns and pictures."""
    for name in pack.split("+"):
        if name not in installed_packs():
            raise Unreadable(
                f'OCR needs Tesseract\'s pack "{name}". Install it, as with: apt install tesseract-ocr-{name}'
            )
    done = _run("stdin", "stdout", "-l", pack, "--psm", "6" if one_block else "3", "tsv", image=image)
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
