"""How well a redacted PDF's boxes cover what is hidden, and how much of the rest survives, judged by OCR.

Also the CPU time of reading and of writing each kind of file. It needs LOWRES_NER_DATA and the PDF producers.
"""

import os
import tempfile
from collections import Counter
from pathlib import Path

import docx
import regex
from documents import render, samples
from pdf_producers import PROGRAMS, produce
from PIL import ImageFilter
from recording import save

import lowres_ner
from lowres_ner.plugin import RedactedText, Replacement, extractor_for_file, registry

WORD = regex.compile(r"[\p{Arabic}&&\p{L}]{5,}", regex.V1)
UYGHUR = registry.languages.find("ug")
PARAGRAPHS = (200, 20_000)


def cpu_seconds() -> float:
    """Of this process and of its finished children."""
    return sum(os.times()[:4])


def redact(path: Path) -> tuple[bytes, list[RedactedText], set[str], dict[str, float]]:
    """Hide every fifth long word, wherever it occurs."""
    start = cpu_seconds()
    pages = list(lowres_ner.extract(path, "ug"))
    read = cpu_seconds()
    hidden = set(sorted({word for page in pages for word in WORD.findall(page.text)})[::5])
    texts = [
        RedactedText(
            page.text, [Replacement(*m.span(), "[PERSON-1]") for m in WORD.finditer(page.text) if m[0] in hidden]
        )
        for page in pages
    ]
    content = extractor_for_file(path, registry.text_extractors.values()).copy.write(path, UYGHUR, texts, ())
    return content, texts, hidden, {"read_cpu_seconds": read - start, "write_cpu_seconds": cpu_seconds() - read}


def score(paths: list[Path]) -> dict:
    """A shown word counts only if the same OCR finds it in a copy that hides nothing."""
    copy, counts = registry.text_extractors.find("pdf").copy, Counter()
    for path in paths:
        content, texts, hidden, seconds = redact(path)
        whole = copy.write(path, UYGHUR, [RedactedText(text.original) for text in texts], ())
        start = cpu_seconds()
        after = Counter(WORD.findall(copy.read_back(content, UYGHUR)))
        counts.update(seconds, read_back_cpu_seconds=cpu_seconds() - start, pages=len(texts))
        before = Counter(WORD.findall(copy.read_back(whole, UYGHUR)))
        shown = Counter(word for text in texts for word in WORD.findall(text.text)) & before
        counts.update(
            hidden_words=sum(len(text.replacements) for text in texts),
            hidden_words_found_without_boxes=sum(before[word] for word in hidden),
            hidden_words_found=sum(after[word] for word in hidden),
            shown_words=shown.total(),
            shown_words_found=(shown & after).total(),
        )
    return {key: round(value, 1) for key, value in counts.items()}


def time_docx(folder: Path, paragraphs: list[str], count: int) -> dict:
    document = docx.Document()
    last = document.add_paragraph()
    for number in range(count):
        last.insert_paragraph_before().add_run(paragraphs[number % len(paragraphs)]).bold = number % 2 == 0
    document.save(path := folder / f"{count}.docx")
    _, texts, _, seconds = redact(path)
    return {"characters": len(texts[0].original)} | {key: round(value, 2) for key, value in seconds.items()}


def main() -> None:
    chosen, results = samples()["ug"][:6:3], {}
    for sample in chosen:
        sample.paragraphs = sample.paragraphs[6:14]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for producer in PROGRAMS:
            results[producer] = score(paths := produce(producer, chosen, folder / producer))
        for path in paths:
            scan = render(path, 1).rotate(0.7, fillcolor=255).filter(ImageFilter.GaussianBlur(1))
            scan.save(path.with_suffix(".png"))
        results["scans, blurred and tilted"] = score([path.with_suffix(".png") for path in paths])
        results["docx"] = {count: time_docx(folder, chosen[0].paragraphs, count) for count in PARAGRAPHS}
    save("redacted_copies", results)


if __name__ == "__main__":
    main()
