"""How much of a PDF's or a scan's text comes back. Writes results/documents.json.

Needs LOWRES_NER_DATA, the programs in pdf_producers.py, Tesseract and its packs, and UKIJ and Noto fonts.
"""

import gzip
import os
import tempfile
from collections import Counter
from pathlib import Path

import pypdfium2
import regex
from pdf_producers import PROGRAMS, Sample, produce
from PIL import Image, ImageFilter
from rapidfuzz.distance import LCSseq, Levenshtein
from recording import save

import lowres_ner
from lowres_ner.plugin import registry
from lowres_ner_documents import quality
from lowres_ner_documents.ocr.recognition import recognise
from lowres_ner_documents.pdf.rendering import Renderer

DATA = Path(os.environ["LOWRES_NER_DATA"])
WORD = regex.compile(r"[^\s་]+")
NUMBER = regex.compile(r"\d+(?:[.,:/]\d+)*")
FONTS = ("UKIJ Tuz Kitab", "UKIJ Tuz Gezit", "UKIJ Tor", "UKIJ Esliye", "UKIJ Qara", "DejaVu Sans Condensed")


def news(code: str) -> list[str]:
    """The reader was developed on other lines and records than these, and in other fonts than FONTS."""
    return (DATA / f"ntrex/newstest2019-ref.{code}.txt").read_text("utf-8-sig").splitlines()[1500:]


def samples() -> dict[str, list[Sample]]:
    legal = [record.text for record in lowres_ner.read(DATA / "bilegalnerd/valid-ug.txt")][170:]
    hard = [line for line in news("uig") if regex.search(r"[\dA-Za-z(]", line)]
    texts = (legal[n * 10 : n * 10 + 10] + hard[n * 8 : n * 8 + 8] for n in range(14))
    uyghur = [
        Sample(f"ug{n}", next(texts), font, justify=justify, layout=layout)
        for n, (font, justify, layout) in enumerate(
            [(font, justify, "plain") for font in FONTS for justify in (False, True)]
            + [(FONTS[0], True, "columns"), (FONTS[4], False, "columns")]
        )
    ]
    return {
        "ug": [*uyghur, Sample("table", hard[-12:], FONTS[2], layout="table")],
        "bo": [Sample("bo", news("bod")[:12], "Noto Serif Tibetan", rtl=False)],
        "kk": [Sample("kk", news("kaz")[:20], "Noto Sans", rtl=False, justify=True)],
        "mn": [Sample("mn", news("mon")[:20], "DejaVu Serif", rtl=False, layout="columns")],
    }


def plain(text: str) -> str:
    """Without direction marks and stretching strokes, which a page cannot give back."""
    return regex.sub(r"\p{Bidi_Control}|(?<=\p{Arabic})\u0640+(?=\p{Arabic})", "", text)


def in_order(pattern: regex.Pattern, expected: str, found: str) -> tuple[int, int]:
    wanted = pattern.findall(plain(expected))
    return LCSseq.similarity(wanted, pattern.findall(found)), len(wanted)


def stock_text(path: Path) -> str:
    with pypdfium2.PdfDocument(path) as document:
        return "\n".join(page.get_textpage().get_text_range() for page in document)


def render(path: Path, page: int) -> Image.Image:
    with Renderer(path) as renderer:
        return renderer.image(page)


def score_pdfs(code: str, group: list[Sample], paths: list[Path]) -> dict:
    counts, shares = Counter(), []
    for sample, path in zip(group, paths, strict=True):
        pages = list(lowres_ner.extract(path, code))
        expected, found = "\n".join(sample.paragraphs), "\n".join(page.text for page in pages)
        right, words = in_order(WORD, expected, found)
        numbers_right, numbers = in_order(NUMBER, expected, found)
        breaks_right, breaks = in_order(regex.compile(r"\S+(?=\n)"), expected, found)
        counts.update(
            words=words,
            words_right=right,
            words_right_by_pdfium=in_order(WORD, expected, stock_text(path))[0],
            numbers=numbers,
            numbers_right_and_in_order=numbers_right,
            numbers_intact=(Counter(NUMBER.findall(expected)) & Counter(NUMBER.findall(found))).total(),
            paragraph_breaks=breaks,
            paragraph_breaks_found=breaks_right,
            other_breaks=found.count("\n") - breaks_right,
            pages=len(pages),
            pages_said_to_have_hidden_text=sum("hidden" in str(page.meta.get("notes")) for page in pages),
            ocr_pages=sum("ocr" in page.meta for page in pages),
        )
        shares.append((round(right / words, 4), f"{sample.font}, {sample.layout}, justify={sample.justify}"))
    return {"share_right": round(counts["words_right"] / counts["words"], 4), **counts, "worst": min(shares)}


def score_real_file() -> dict:
    path = DATA.parent / "formats/uyghur-pdf/qollanma.pdf"
    language, word = registry.languages["ug"], regex.compile(r"[\p{Arabic}&&\p{L}]+", regex.V1)
    with gzip.open(DATA / "uyghur-wikipedia/ug_arab.txt.gz", "rt", encoding="utf-8") as wikipedia:
        known = set(word.findall(wikipedia.read() + " ".join(news("uig"))))
    pages = list(lowres_ner.extract(path, "ug"))

    def share_known(text: str) -> float:
        words = word.findall(text)
        return round(sum(found in known for found in words) / len(words), 4)

    text = "\n".join(page.text for page in pages)
    agreed, total = in_order(word, pages[2].text, recognise(render(path, 3), language).content.text)
    return {
        "how_judged": "The file has no reference text, so these are signs of accuracy, not a measure: "
        "the share of its words that occur in Wikipedia or news text (which lack many correct words), "
        "and the share of page 3's words that OCR of the page's picture gives in the same order.",
        "pages": len(pages),
        "pages_with_ocr": [page.source.page for page in pages if "ocr" in page.meta],
        "words": len(word.findall(text)),
        "known_words": share_known(text),
        "known_words_by_pdfium": share_known(quality.plain_letters(stock_text(path), language)),
        "page_3_words": total,
        "page_3_words_confirmed_by_ocr": agreed,
    }


def score_ocr(code: str, pairs: list[tuple[Sample, Path]], worn: bool = False, **options: bool) -> dict:
    """First pages, against the text that they were made from."""
    language, counts = registry.languages[code], Counter()
    for sample, path in pairs:
        image = render(path, 1)
        if worn:
            image = image.rotate(0.7, fillcolor=255).filter(ImageFilter.GaussianBlur(1.2)).reduce(2)
        expected = plain(" ".join(sample.paragraphs))
        reading = recognise(image, language, **options)
        found, meta = reading.content.text, reading.meta
        counts.update(pages=1, pages_warned_of_lost_lines=int("ocr_unread" in meta))
        for name, dropped in (("other", r"\d"), ("digit", r"\D")):
            a, b = (" ".join(regex.sub(dropped, "", text).split()) for text in (expected, found))
            counts.update({f"{name}s": len(a), f"{name}_errors": Levenshtein.distance(a, b)})
        right, numbers = in_order(NUMBER, expected, found)
        counts.update(numbers=numbers, numbers_right=right)
    return {
        "error_rate_without_digits": round(counts["other_errors"] / counts["others"], 4),
        "error_rate_of_digits": round(counts["digit_errors"] / counts["digits"], 4) if counts["digits"] else None,
        **counts,
    }


def main() -> None:
    groups = samples()
    everything = [sample for group in groups.values() for sample in group]
    results: dict = {"pdf": {}, "real_file": score_real_file(), "ocr": {}}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for producer in PROGRAMS:
            paths = iter(produce(producer, everything, folder / producer))
            results["pdf"][producer] = {
                code: score_pdfs(code, group, [next(paths) for _ in group]) for code, group in groups.items()
            }
        # Cairo makes one page as long as the text.
        scans = [
            Sample(f"scan{n}", sample.paragraphs[6:14], font)
            for n, (sample, font) in enumerate(zip(groups["ug"], FONTS[:3], strict=False))
        ]
        pairs = list(zip(scans, produce("cairo", scans, folder / "scans"), strict=True))
        results["ocr"]["ug"] = score_ocr("ug", pairs)
        results["ocr"]["ug, one pass"] = score_ocr("ug", pairs, second_pass=False)
        results["ocr"]["ug, 150 dpi, blurred and tilted"] = score_ocr("ug", pairs, worn=True)
        for code in ("bo", "kk", "mn"):
            first = groups[code][0]
            scan = Sample(code, first.paragraphs[:6], first.font, rtl=False)
            results["ocr"][code] = score_ocr(code, [(scan, produce("cairo", [scan], folder / "scans")[0])])
    save("documents", results)


if __name__ == "__main__":
    main()
