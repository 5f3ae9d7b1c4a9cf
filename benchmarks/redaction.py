"""How much `redact` leaves visible, how much it hides needlessly, and what a reviewer of its doubts can mend.

    python benchmarks/redaction.py TEXTS... --model RUN [--model RUN] --name NAME [--development]
    python benchmarks/redaction.py --split-tab FOLDER

The first adds its figures to results/redaction.json under NAME. With --development it reads the parts that are for
tuning, and only prints. The second writes the parts of TAB that a model may be trained on.
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

from recording import RESULTS, save
from redaction_texts import TEXTS, tab_part

import lowres_ner
from lowres_ner.plugin import EntityType, morphology_of
from lowres_ner.plugin.phrases import word_keys

# TAB's spans take in a title, which identifies no one.
TITLE = re.compile(r"(?:Mr|Mrs|Ms|Miss|Dr|Sir)\b\.?")


def characters(spans):
    return {index for span in spans for index in range(span.start, span.end)}


def shown(text, span, hidden, language):
    """The positions of a mention's visible letters and digits, and whether they are more than a suffix."""
    title = TITLE.match(span.text)
    visible = [i for i in range(span.start + (title.end() if title else 0), span.end) if i not in hidden]
    if not (letters := [index for index in visible if text[index].isalnum()]):
        return [], False
    if letters[0] == span.start or letters[0] - (2 if text[letters[0] - 1] == "-" else 1) not in hidden:
        return letters, True
    key, tail = word_keys(language), language.words(text[letters[0] : span.end]).forms
    if len(tail) > 1 or not hidden.isdisjoint(range(letters[0], span.end)):
        return letters, True
    word = key(language.words(text[span.start : span.end]).forms[-1])
    lengths = {len(word) - len(stem) for stem in morphology_of(language).stems(word)}
    return letters, len(key(tail[0])) not in lengths and key(tail[0]) not in language.suffixes


def share(flags):
    return {"count": sum(flags), "of": len(flags), "share": round(sum(flags) / max(1, len(flags)), 4)}


def measure(documents, redactions, wanted, schema, language):
    """A mention is visible if any letter of it is, but for a grammatical suffix. Words are what whitespace parts."""
    visible, with_suffixes, unlabelled, not_private = [], [], [], []
    for document, redaction in zip(documents, redactions, strict=True):
        hidden = characters(redaction.hidden)
        for span in document.entities:
            if span.label in wanted:
                letters, shows = shown(document.text, span, hidden, language)
                visible.append(shows)
                with_suffixes.append(bool(letters))
        kinds = [(span, schema[span.label], EntityType.named(span.label)) for span in document.entities]
        private = characters(
            span for span, *own in kinds if span.label in wanted or any(k.person or k.place or k.private for k in own)
        )
        labelled = characters(document.entities)
        for word in re.finditer(r"\S+", document.text):
            letters = [index for index in range(*word.span()) if document.text[index].isalnum()]
            for flags, excluded in ((unlabelled, labelled), (not_private, private)):
                if letters and excluded.isdisjoint(letters):
                    flags.append(not hidden.isdisjoint(letters))
    return {
        "visible": share(visible),
        "visible_counting_suffixes": share(with_suffixes),
        "unlabelled_words_hidden": share(unlabelled),
        "words_hidden_but_people_and_places": share(not_private),
    }


def review_doubts(taggers, documents, redactions, wanted):
    """A reviewer who sees only the doubts hides the mention that one touches, and dismisses any other."""
    language, decisions, before, after = taggers[0].language, 0, 0, 0
    for document, redaction in zip(documents, redactions, strict=True):
        hidden = characters(redaction.hidden)
        missed = [s for s in document.entities if s.label in wanted and shown(document.text, s, hidden, language)[1]]
        before += len(missed)
        if not (missed and redaction.doubtful):
            decisions += len({span.text.casefold() for span in redaction.doubtful})
            after += len(missed)
            continue
        with tempfile.TemporaryDirectory() as folder:
            lowres_ner.redact(taggers, lowres_ner.Document(document.text), out=Path(folder, "out"))
            with lowres_ner.Review(Path(folder, "out")) as review:
                while doubts := (page := review.document(1).pages[0]).doubtful:
                    doubt, decisions = doubts[0], decisions + 1
                    if mention := next((s for s in missed if s.start < doubt.end and doubt.start < s.end), None):
                        review.hide(1, 0, mention.start, mention.end, everywhere=True)
                        missed.remove(mention)
                    else:
                        review.keep(1, 0, doubt.start, doubt.end, everywhere=True)
        hidden = characters(page.hidden)
        after += sum(shown(document.text, span, hidden, language)[1] for span in missed)
    words = sum(len(document.text.split()) for document in documents)
    return {
        "misses_removed": share([True] * (before - after) + [False] * after),
        "decisions_per_document": round(decisions / len(documents), 2),
        "decisions_per_1000_words": round(1000 * decisions / words, 1),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="*", metavar="TEXTS", help=", ".join(TEXTS))
    parser.add_argument("--model", action="append", default=[])
    parser.add_argument("--name", default="trial")
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--split-tab", type=Path)
    options = parser.parse_args()
    if options.split_tab:
        options.split_tab.mkdir()
        for part in ("train", "valid"):
            lowres_ner.write(tab_part(part), options.split_tab / f"{part}.jsonl", "jsonl")
        return
    taggers = list(map(lowres_ner.load, options.model))
    redactor, path = lowres_ner.Redactor(taggers), RESULTS / "redaction.json"
    results = json.loads(path.read_text(encoding="utf-8"))["results"] if path.exists() else {}
    results = {} if options.development else results
    for name in options.texts:
        read, wanted = TEXTS[name]
        documents = list(read(redactor.language, options.development))
        # The redactor would hide whatever its input's own labels call a person.
        redactions = list(redactor.pipe(document.text for document in documents))
        results.setdefault(name, {})[options.name] = {
            "models": [
                {"method": t.manifest.method, "data": t.manifest.data_name, "version": t.version} for t in taggers
            ],
            "documents": len(documents),
            **measure(documents, redactions, wanted, taggers[0].schema, redactor.language),
            **review_doubts(taggers, documents, redactions, wanted),
        }
    save("redaction", {"results": results}, keep=not options.development)


if __name__ == "__main__":
    main()
