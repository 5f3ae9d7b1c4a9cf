"""Reading a right-to-left page's numbers and Latin words again, with the English pack.

The Uyghur pack knows no Latin letter, and drops digits, most of all at a line's start: 2018 becomes 8.
"""

from dataclasses import replace
from itertools import groupby

import regex
from PIL import Image

from lowres_ner_documents.ocr import tesseract
from lowres_ner_documents.ocr.tesseract import Word, confidence_of

Box = tuple[int, int, int, int]
LATIN_PACK = "eng"
RTL_LETTER = regex.compile(r"[[\p{Bidi_Class=AL}\p{Bidi_Class=R}]&&\p{L}]", regex.V1)
_FIRST_NUMBER = regex.compile(r"^[\d.,]*\d")
_LAST_NUMBER = regex.compile(r"(?<=^|[-–—~])\d[\d.,]*$")
_TALLEST_SHEET = 20_000  # Tesseract takes 32,767 pixels at most.


def with_latin(words: list[Word], image: Image.Image) -> list[Word]:
    phrases: list[list[Word]] = []
    doubtful, boxes = [], []
    for _, group in groupby(words, lambda word: word.line):
        line = sorted(group, key=lambda word: word.left)
        for latin, run in groupby(line, _may_be_latin):
            part = list(run)
            for phrase in [part] if latin else [[word] for word in part]:
                phrases.append(phrase)
                if latin or _FIRST_NUMBER.match(phrase[0].text):
                    doubtful.append(phrase)
                    boxes.append(_box(phrase, line, image))
    for phrase, box, found in zip(doubtful, boxes, _read_again(boxes, image), strict=True):
        rivals = [replace(word, top=box[1], bottom=box[3], line=phrase[0].line) for word in found]
        if rivals and not _may_be_latin(phrase[0]):
            phrase[0] = _with_number(phrase[0], rivals[-1])
        elif rivals and _is_better(rivals, phrase):
            phrase[:] = rivals
    return [word for phrase in phrases for word in phrase]


def _may_be_latin(word: Word) -> bool:
    letters = len(RTL_LETTER.findall(word.text))
    return not letters or (letters == 1 and word.confidence < 80)


def _box(phrase: list[Word], line: list[Word], image: Image.Image) -> Box:
    """Widened up to the neighbours, since a word's box may leave out the digits that were dropped."""
    left, right = phrase[0].left, max(word.right for word in phrase)
    top, bottom = min(word.top for word in phrase), max(word.bottom for word in phrase)
    reach = 3 * (bottom - top)
    start = max(0, left - reach, *(word.right + 2 for word in line if word.left < left))
    end = min(image.width, right + reach, *(word.left - 2 for word in line if word.right > right))
    return min(start, left), top, max(end, right), bottom


def _read_again(boxes: list[Box], image: Image.Image) -> list[list[Word]]:
    """Each box is cut out and given a row of one sheet, where no right-to-left neighbour misleads."""
    margin = max((bottom - top for _, top, _, bottom in boxes), default=0) + 1
    pitch, width = 2 * margin, max((right - left for left, _, right, _ in boxes), default=0) + 2 * margin
    shades = image.histogram()
    found: list[list[Word]] = [[] for _ in boxes]
    rows = max(_TALLEST_SHEET // pitch, 1)
    for first in range(0, len(boxes), rows):
        batch = boxes[first : first + rows]
        sheet = Image.new("L", (width, pitch * len(batch) + margin), shades.index(max(shades)))
        for row, box in enumerate(batch):
            sheet.paste(image.crop(box), (margin, margin + row * pitch))
        for word in tesseract.read_words(sheet, LATIN_PACK, one_block=True):
            row = min(max(((word.top + word.bottom - margin) // 2) // pitch, 0), len(batch) - 1)
            shift = batch[row][0] - margin
            found[first + row].append(replace(word, left=word.left + shift, right=word.right + shift))
    return found


def _is_better(rivals: list[Word], phrase: list[Word]) -> bool:
    theirs, ours = ("".join(word.text for word in words) for words in (rivals, phrase))
    confidence = confidence_of(rivals)
    if regex.search("[A-Za-z]", theirs):  # A Latin word read as digits can look quite sure of itself.
        return confidence > min(confidence_of(phrase), 80)
    if len(regex.findall(r"\d", theirs)) > len(regex.findall(r"\d", ours)) > 0:
        return confidence > 40
    return confidence > confidence_of(phrase) + 5


def _with_number(word: Word, rival: Word) -> Word:
    """The word with the number that the rival shows at its right end, as in an ordinal."""
    ours, theirs = _FIRST_NUMBER.match(word.text), _LAST_NUMBER.search(rival.text)
    if ours and theirs and len(theirs[0]) > len(ours[0]):
        return replace(word, text=theirs[0] + word.text[ours.end() :])
    return word
