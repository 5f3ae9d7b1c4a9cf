"""A picture of a page to text. Tesseract finds the words; their order comes from their boxes, as in a PDF."""

from itertools import groupby
from statistics import median

import regex
from PIL import Image, ImageFilter

from lowres_ner.plugin import Language
from lowres_ner_documents import tesseract
from lowres_ner_documents.bidi import MIRROR
from lowres_ner_documents.glyphs import Glyph
from lowres_ner_documents.lines import Line
from lowres_ner_documents.pages import Reading
from lowres_ner_documents.paragraphs import page_text
from lowres_ner_documents.second_pass import RTL_LETTER, with_latin
from lowres_ner_documents.tesseract import Unreadable, Word, confidence_of

LEAST_CONFIDENCE = 65
# A word gets its worst letter's confidence, and in an unspaced script a "word" may fill a line.
LEAST_UNSPACED_CONFIDENCE = 45
_MOST_UNREAD = 0.05
_LEAST_HEIGHT_TO_HALVE = 24
_PART = regex.compile(r"\d[\d.,:/]*\d|\X")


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
    if confidence_of(words) < LEAST_CONFIDENCE and (turn := tesseract.turn_needed(image)):
        turned = image.rotate(-turn, expand=True)
        if confidence_of((reading := _best_reading(turned, language))[1]) > confidence_of(words):
            image, (script, words) = turned, reading
    image, words = _at_best_size(image, words, language.ocr[script])
    spaced = language.script(script).spaced
    rtl = language.script(script).direction == "rtl"
    if rtl and second_pass and confidence_of(words) > LEAST_CONFIDENCE / 2:
        words = with_latin(words, image)
    if (confidence := confidence_of(words)) < (LEAST_CONFIDENCE if spaced else LEAST_UNSPACED_CONFIDENCE):
        raise Unreadable(
            f"OCR could not read it (confidence {confidence} of 100). If it has text, check --lang, "
            "or scan it again at 300 dpi"
        )
    meta: dict[str, object] = {"ocr": True, "ocr_confidence": confidence}
    if (unread := _unread(image, words)) > _MOST_UNREAD:
        meta["ocr_unread"] = round(unread, 2)
    return page_text(_lines(words, spaced)), meta


def _best_reading(image: Image.Image, language: Language) -> tuple[str, list[Word]]:
    readings = []
    for script, pack in language.ocr.items():
        # Layout analysis finds nothing on a page with a word or two.
        words = tesseract.read_words(image, pack) or tesseract.read_words(image, pack, one_block=True)
        readings.append((script, words))
        if confidence_of(words) >= LEAST_CONFIDENCE:
            break
    return max(readings, key=lambda reading: confidence_of(reading[1]))


def _at_best_size(image: Image.Image, words: list[Word], pack: str) -> tuple[Image.Image, list[Word]]:
    """Tesseract takes rows of dots for lines, and loses the lines between. At half size it seldom does."""

    def amount(found: list[Word]) -> float:
        return sum(len(word.text) * word.confidence for word in found)

    original = image
    if words and median(word.bottom - word.top for word in words) >= _LEAST_HEIGHT_TO_HALVE:
        for blur in (0, 1.2):
            if _unread(image, words) < _MOST_UNREAD / 2:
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


def _lines(words: list[Word], spaced: bool) -> list[Line]:
    rows = [sorted(row, key=lambda w: w.left + w.right) for _, row in groupby(words, lambda w: w.line)]
    # A line's height varies with its letters, so the page's usual height stands for the font size.
    size = median(max(w.bottom for w in row) - min(w.top for w in row) for row in rows)
    lines = []
    for row in rows:
        y = -median((word.top + word.bottom) / 2 for word in row)
        glyphs: list[Glyph] = []
        for word in row:
            if glyphs and (spaced or word.left - glyphs[-1].right > size / 5):
                glyphs.append(Glyph(" ", glyphs[-1].right, word.left, y, size))
            parts = _PART.findall(word.text)
            if RTL_LETTER.search(word.text):  # Only these words come in reading order, not the page's.
                parts = [MIRROR.get(part, part) for part in reversed(parts)]
            step = (word.right - word.left) / len(parts)
            glyphs += [
                Glyph(part, word.left + n * step, word.left + (n + 1) * step, y, size) for n, part in enumerate(parts)
            ]
        lines.append(Line.of(glyphs))
    return lines
