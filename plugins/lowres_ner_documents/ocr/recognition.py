"""A picture of a page to text. Tesseract finds the words; their order comes from their boxes, as in a PDF."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from statistics import median

import regex
from PIL import Image, ImageFilter

from lowres_ner.plugin import Language
from lowres_ner_documents import quality
from lowres_ner_documents.layout.bidi import MIRROR
from lowres_ner_documents.layout.glyphs import Glyph, Place
from lowres_ner_documents.layout.lines import Line
from lowres_ner_documents.layout.text import page_text
from lowres_ner_documents.ocr import tesseract
from lowres_ner_documents.ocr.second_pass import RTL_LETTER, with_latin
from lowres_ner_documents.ocr.tesseract import Word, confidence_of
from lowres_ner_documents.pages import Reading, Unreadable

MIN_CONFIDENCE = 65
# A word gets its worst letter's confidence, and in an unspaced script a "word" may fill a line.
MIN_UNSPACED_CONFIDENCE = 45
_MAX_UNREAD = 0.05
_MIN_HEIGHT_TO_HALVE = 24
_PART = regex.compile(r"\d[\d.,:/]*\d|\X")
_REMEMBERED_PAGES = 200
_readings: dict[tuple[str, bytes], Reading] = {}
"""The latest pages, by language and hash, since writing a redacted copy reads a file a second time."""


def read_image(image: Image.Image, language: Language) -> Reading:
    """The text of a page in grey. It is empty if the page is blank."""
    if is_blank(image):
        return Reading()
    key = (f"{language.code} {image.size}", hashlib.sha256(image.tobytes()).digest())
    if not (reading := _readings.get(key)):
        reading = recognise(image, language)
        if fault := quality.fault(reading.content.text, language):
            raise Unreadable(f"even with OCR, {fault}. Make the file again from its original")
        _readings[key] = reading
        for old in list(_readings)[:-_REMEMBERED_PAGES]:
            _readings.pop(old, None)
    return Reading(reading.content, dict(reading.meta), ["It was read by OCR. Check its names and numbers."])


def rough_text(images: Iterable[Image.Image], language: Language) -> Iterator[str]:
    """Whatever one pass of OCR finds on each page, however unsure. There is nothing if no pack is installed."""
    try:
        packs = [pack for pack in language.ocr.values() if set(pack.split("+")) <= tesseract.installed_packs()]
    except Unreadable:
        packs = []
    for image in images if packs else ():
        words = tesseract.read_words(image, packs[0])
        for _, line in groupby(words, lambda word: word.line):
            yield " ".join(word.text for word in line)


def is_blank(image: Image.Image) -> bool:
    """Whether there is less ink than in one short word."""
    return _ink(image).histogram()[255] <= image.width * image.height / 50_000


def _ink(image: Image.Image) -> Image.Image:
    shades = image.histogram()
    paper = shades.index(max(shades))
    return image.point(lambda shade: 255 * (abs(shade - paper) > 48))


def recognise(image: Image.Image, language: Language, second_pass: bool = True) -> Reading:
    """The text of a grey image, and what is known of its quality."""
    if not language.ocr:
        raise Unreadable(f'the language "{language.code}" names no OCR pack. Run OCR on it with another tool')
    script, words = _best_reading(image, language)
    turned_by = 0
    if confidence_of(words) < MIN_CONFIDENCE and (turn := tesseract.turn_needed(image)):
        turned = image.rotate(-turn, expand=True)
        if confidence_of((reading := _best_reading(turned, language))[1]) > confidence_of(words):
            image, (script, words), turned_by = turned, reading, turn
    image, words = _at_best_size(image, words, language.ocr[script])
    spaced = language.script(script).spaced
    rtl = language.script(script).direction == "rtl"
    if rtl and second_pass and confidence_of(words) > MIN_CONFIDENCE / 2:
        words = with_latin(words, image)
    if (confidence := confidence_of(words)) < (MIN_CONFIDENCE if spaced else MIN_UNSPACED_CONFIDENCE):
        raise Unreadable(
            f"OCR could not read it (confidence {confidence} of 100). If it has text, check --lang, "
            "or scan it again at 300 dpi"
        )
    meta: dict[str, object] = {"ocr": True, "ocr_confidence": confidence}
    if (unread := _unread(image, words)) > _MAX_UNREAD:
        meta["ocr_unread"] = round(unread, 2)
    return Reading(page_text(_lines(words, spaced, image.size, turned_by), language), meta)


def _best_reading(image: Image.Image, language: Language) -> tuple[str, list[Word]]:
    readings = []
    for script, pack in language.ocr.items():
        # Layout analysis finds nothing on a page with a word or two.
        words = tesseract.read_words(image, pack) or tesseract.read_words(image, pack, one_block=True)
        readings.append((script, words))
        if confidence_of(words) >= MIN_CONFIDENCE:
            break
    return max(readings, key=lambda reading: confidence_of(reading[1]))


def _at_best_size(image: Image.Image, words: list[Word], pack: str) -> tuple[Image.Image, list[Word]]:
    """Tesseract takes rows of dots for lines, and loses the lines between. At half size it seldom does."""

    def amount(found: list[Word]) -> float:
        return sum(len(word.text) * word.confidence for word in found)

    original = image
    if words and median(word.bottom - word.top for word in words) >= _MIN_HEIGHT_TO_HALVE:
        for blur in (0, 1.2):
            if _unread(image, words) < _MAX_UNREAD / 2:
                break
            smaller = original.filter(ImageFilter.GaussianBlur(blur)).reduce(2)
            if amount(found := tesseract.read_words(smaller, pack)) > amount(words):
                image, words = smaller, found
    return image, words


def _unread(image: Image.Image, words: list[Word]) -> float:
    """The share of the ink that lies in no word."""
    ink = _ink(image)
    total = ink.histogram()[255]
    for word in words:
        ink.paste(0, (word.left, word.top, word.right, word.bottom))
    return ink.histogram()[255] / max(total, 1)


def _place(word: Word, line: tuple[int, int], size: tuple[int, int], turn: int) -> Place:
    """A word's place on the page before that was turned clockwise. It is as high as its `line` (top and bottom)."""
    top, bottom = min(word.top, line[0]), max(word.bottom, line[1])
    box = (word.left / size[0], top / size[1], word.right / size[0], bottom / size[1])
    for _ in range(turn // 90):
        box = (box[1], 1 - box[2], box[3], 1 - box[0])
    return Place(box, scanned=True, upright=turn in (90, 270))


def _lines(words: list[Word], spaced: bool, image_size: tuple[int, int], turn: int) -> list[Line]:
    rows = [sorted(row, key=lambda w: w.left + w.right) for _, row in groupby(words, lambda w: w.line)]
    # A line's height varies with its letters, so the page's usual height stands for the font size.
    size = median(max(w.bottom for w in row) - min(w.top for w in row) for row in rows)
    lines = []
    for row in rows:
        y = -median((word.top + word.bottom) / 2 for word in row)
        glyphs: list[Glyph] = []
        for number, word in enumerate(row):
            near = row[max(number - 2, 0) : number + 3]  # A scan's lines lean, so only neighbours count.
            line = (int(median(other.top for other in near)), int(median(other.bottom for other in near)))
            place = _place(word, line, image_size, turn)
            if glyphs and (spaced or word.left - glyphs[-1].right > size / 5):
                glyphs.append(Glyph(" ", glyphs[-1].right, word.left, y, size))
            parts = _PART.findall(word.text)
            if RTL_LETTER.search(word.text):  # Only these words come in reading order, not the page's.
                parts = [MIRROR.get(part, part) for part in reversed(parts)]
            step = (word.right - word.left) / len(parts)
            glyphs += [
                Glyph(part, word.left + n * step, word.left + (n + 1) * step, y, size, place=place)
                for n, part in enumerate(parts)
            ]
        lines.append(Line.of(glyphs))
    return lines
