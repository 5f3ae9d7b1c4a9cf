"""How much `redact` leaves visible, and how much it hides needlessly.

    python benchmarks/redaction.py --model RUN [--development]

It measures on BiLegalNERD's test file and the held-out invented judgments, and writes
results/redaction_ENCODER.json. With --development it uses the validation file and the development
judgments, and only prints.
"""

import argparse
import re
import unicodedata
from pathlib import Path

from recording import save

import lowres_ner
from lowres_ner.corpus.loading import load_splits
from lowres_ner.text import Document, Span

HERE = Path(__file__).parent
# A suffix written after the closing brace belongs to the mention.
MARKED = re.compile(r"\{(?P<person>[^}]+)\}(?P<suffix>\w*)|<(?P<private>[^>]+)>")
ISOLATED_FORMS = {
    unicodedata.normalize("NFKC", form): form
    for form in map(chr, (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEF5)))
    if unicodedata.decomposition(form).startswith("<isolated>")
} | {"ە": "\N{ARABIC LETTER HEH ISOLATED FORM}"}


def spellings(language):
    def transliterate(script):
        def spell(text, name):
            spelt = language.normalize(text, to=script, source="Arab").text
            spelt = spelt.translate(str.maketrans("،؛؟", ",;?"))
            first_letters = r"(?:^|(?<= ))\w" if name else r"(?:(?<=\n)|(?<=[.?] ))\w"
            return re.sub(first_letters, lambda match: match[0].upper(), spelt)

        return spell

    return {
        "arabic": lambda text, name: text,
        "presentation_forms": lambda text, name: "".join(ISOLATED_FORMS.get(c, c) for c in text),
        "latin": transliterate("Latn"),
        "cyrillic": transliterate("Cyrl"),
    }


def judgments(file, spell):
    for marked in (HERE / "judgments" / file).read_text(encoding="utf-8").split("----\n"):
        text, spans, position = "", [], 0
        for match in MARKED.finditer(marked):
            text += spell(marked[position : match.start()], False)
            start, position = len(text), match.end()
            person = match["person"]
            text += spell(person + match["suffix"] if person else match["private"], bool(person))
            spans.append(Span(start, len(text), "person" if person else "private"))
        yield Document(text + spell(marked[position:], False), spans)


def hidden_characters(redaction):
    return {index for span in redaction.hidden for index in range(span.start, span.end)}


def shows(text, start, end, hidden):
    return any(text[index].isalnum() and index not in hidden for index in range(start, end))


def measure(documents, redactions, people):
    """A mention is visible if any of its letters is. Words are what whitespace parts."""
    visible, first_visible, private, outside = [], [], [], []
    for document, redaction in zip(documents, redactions, strict=True):
        text, hidden = document.text, hidden_characters(redaction)
        for span in document.entities:
            if span.label in people:
                visible.append(shows(text, span.start, span.end, hidden))
                first_end = span.start + len(span.text.split()[0])
                first_visible.append(shows(text, span.start, first_end, hidden))
            elif span.label == "private":
                private.append(shows(text, span.start, span.end, hidden))
        labelled = {index for span in document.entities for index in range(span.start, span.end)}
        for word in re.finditer(r"\S+", text):
            if labelled.isdisjoint(range(*word.span())):
                outside.append(not hidden.isdisjoint(range(*word.span())))
    counts = {
        "mentions_visible": visible,
        "first_words_visible": first_visible,
        "numbers_and_dates_visible": private,
        "other_words_hidden": outside,
    }
    return {
        name: {"count": sum(flags), "of": len(flags), "share": round(sum(flags) / len(flags), 4)}
        for name, flags in counts.items()
        if flags
    }


def unlisted_share(file, language):
    """Of the different words in the judgments' names, the share that the plugin does not list."""
    marked = (HERE / "judgments" / file).read_text(encoding="utf-8")
    words = {word for match in MARKED.finditer(marked) for word in (match["person"] or "").split()}
    stems = {language.given_names.stems(word)[-1] for word in words}
    listed = {language.given_names.stems(name)[-1] for name in language.given_names}
    return round(len(stems - listed) / len(stems), 3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    tagger = lowres_ner.load(options.model)
    redactor = lowres_ner.Redactor(tagger)
    file = "development.txt" if options.development else "held-out.txt"
    splits = load_splits(tagger.language, "bilegalnerd")
    records = splits.valid if options.development else splits.test
    results = {
        "model": {"method": tagger.manifest.method, "encoder": tagger.manifest.recipe.get("encoder")},
        "names_not_in_the_list": unlisted_share(file, tagger.language),
        "judgments": {},
        "bilegalnerd": measure(records, redactor.pipe(records), {"NHCS", "NHVI"}),
    }
    for name, spell in spellings(tagger.language).items():
        documents = list(judgments(file, spell))
        results["judgments"][name] = measure(documents, redactor.pipe(documents), {"person"})
    name = Path(results["model"]["encoder"] or tagger.manifest.method).name
    save(f"redaction_{name}", results, keep=not options.development)


if __name__ == "__main__":
    main()
