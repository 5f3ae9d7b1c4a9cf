"""A picture of a page to text. Tesseract finds the words; their order comes from their boxes, as in a PDF."""

from dataclasses import replace
from itertools import groupby
from statistics import median

import regex
from PIL import Image

from lowres_ner.plugin import Language
from lowres_ner_documents import tesseract
from lowres_ner_documents.bidi import MIRROR
from lowres_ner_documents.glyphs import Glyph
from lowres_ner_documents.lines import Line
from lowres_ner_documents.paragraphs import page_text
from lowres_ner_documents.tesseract import Unreadable, Word

LEAST_CONFIDENCE = 65
LATIN_PACK = "eng"
_RTL_LETTER = regex.compile(r"[[\p{Bidi_Class=AL}\p{Bidi_Class=R}]&&\p{L}]", regex.V1)
_PART = regex.compile(r"\d[\d.,:/]*\d|\X")
_FIRST_NUMBER = regex.compile(r"^[\d.,]*\d")
_LAST_NUMBER = regex.compile(r"(?<=^|[-–—~])\d[\d.,]*$")


def is_blank(image: Image.Image) -> bool:
    """Whether there is less ink than in one short word."""
    shades = image.histogram()
    paper = shades.index(max(shades))
    ink = sum(count for shade, count in enumerate(shades) if abs(shade - paper) > 48)
    return ink <= image.width * image.height / 50_000


def recognise(image: Image.Image, language: Language, second_pass: bool = True) -> tuple[str, int]:
    """The text of a grey image, and Tesseract's confidence in it out of 100."""
    if not language.ocr:
        raise Unreadable(f'the language "{language.code}" names no OCR pack. Run OCR on it with another tool')
    script, words = _best_reading(image, language)
    if _confidence(words) < LEAST_CONFIDENCE and (turn := tesseract.turn_needed(image)):
        image = image.rotate(-turn, expand=True)
        script, words = _best_reading(image, language)
    rtl = language.script(script).direction == "rtl"
    if rtl and second_pass and _confidence(words) > LEAST_CONFIDENCE / 2:
        words = _with_latin(words, image)
    if (confidence := _confidence(words)) < LEAST_CONFIDENCE:
        raise Unreadable(
            f"OCR could not read it (confidence {confidence} of 100). If it has text, check --lang, "
            "or scan it again at 300 dpi"
        )
    return page_text(_lines(words)), confidence


def _best_reading(image: Image.Image, language: Language) -> tuple[str, list[Word]]:
    readings = []
    for script, pack in language.ocr.items():
        readings.append((script, tesseract.read_words(image, pack)))
        if _confidence(readings[-1][1]) >= LEAST_CONFIDENCE:
            break
    return max(readings, key=lambda reading: _confidence(reading[1]))


def _confidence(words: list[Word]) -> int:
    return round(sum(w.confidence * len(w.text) for w in words) / max(sum(len(w.text) for w in words), 1))


def _with_latin(words: list[Word], image: Image.Image) -> list[Word]:
    """Read numbers and Latin words again, with the English pack.

    The Uyghur pack knows no Latin letter, and drops digits from a number that starts a line: 2018 becomes 8.
    """
    if all(len(_RTL_LETTER.findall(w.text)) > 1 and not _FIRST_NUMBER.match(w.text) for w in words):
        return words
    second = tesseract.read_words(image, LATIN_PACK)
    mended: list[Word] = []
    for _, group in groupby(words, lambda word: word.line):
        line = sorted(group, key=lambda word: -word.right)
        used: list[Word] = []
        for word in line:
            rivals = [other for other in second if other.covers(word)]
            first = word is line[0]
            if not rivals:
                mended.append(word)
            elif any(rival in used for rival in rivals) and not _RTL_LETTER.search(word.text):
                continue
            elif len(_RTL_LETTER.findall(word.text)) > 1:
                mended.append(_with_number(word, max(rivals, key=lambda rival: rival.right), first))
            elif _is_better(rivals, word, first):
                used += rivals
                mended += [replace(rival, line=word.line) for rival in rivals]
            else:
                mended.append(word)
    return mended


def _is_better(rivals: list[Word], word: Word, first: bool) -> bool:
    text, confidence = "".join(rival.text for rival in rivals), _confidence(rivals)
    if _RTL_LETTER.search(word.text):
        return confidence > max(word.confidence, 85)
    if regex.search("[A-Za-z]{2}", text):  # A Latin word read as digits can look quite sure of itself.
        return confidence > min(word.confidence, 80)
    if first and regex.search(r"\d", word.text):
        return confidence > 40 and len(text) >= len(word.text)
    return confidence > word.confidence + 5


def _with_number(word: Word, rival: Word, first: bool) -> Word:
    """The word with the number that the rival shows at its right end, as in an ordinal."""
    ours, theirs = _FIRST_NUMBER.match(word.text), _LAST_NUMBER.search(rival.text)
    if theirs and ours and (first or word.confidence < 80) and len(theirs[0]) >= len(ours[0]):
        return replace(word, text=theirs[0] + word.text[ours.end() :], right=max(word.right, rival.right))
    return word


def _lines(words: list[Word]) -> list[Line]:
    rows = [sorted(row, key=lambda w: w.left + w.right) for _, row in groupby(words, lambda w: w.line)]
    # A line's height varies with its letters, so the page's usual height stands for the font size.
    size = median(max(w.bottom for w in row) - min(w.top for w in row) for row in rows)
    lines = []
    for row in rows:
        y = -median((word.top + word.bottom) / 2 for word in row)
        glyphs: list[Glyph] = []
        for word in row:
            if glyphs:
                glyphs.append(Glyph(" ", glyphs[-1].right, word.left, y, size))
            parts = _PART.findall(word.text)
            if _RTL_LETTER.search(word.text):  # Only these words come in reading order, not the page's.
                parts = [MIRROR.get(part, part) for part in reversed(parts)]
            step = (word.right - word.left) / len(parts)
            glyphs += [
                Glyph(part, word.left + n * step, word.left + (n + 1) * step, y, size)
                for n, part in enumerate(parts)
            ]
        lines.append(Line.of(glyphs))
    return lines
