"""CPU seconds of `redact --out` and of a reviewer's steps, on many copies of the invented judgments.

python benchmarks/redaction_store.py --model RUN [--documents 1000]
"""

import argparse
import tempfile
import time
from pathlib import Path

from recording import save
from redaction_texts import judgments

import lowres_ner


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--documents", type=int, default=1000)
    options = parser.parse_args()
    tagger, seconds = lowres_ner.load(options.model), {}
    texts = [document.text for document in judgments("development.txt", lambda text, _: text)]

    def timed(name, step):
        started = time.process_time()
        step()
        seconds[name] = round(time.process_time() - started, 3)

    with tempfile.TemporaryDirectory() as folder:
        (inputs := Path(folder, "in")).mkdir()
        for number in range(options.documents):
            # One document in a hundred has a word that no other has.
            rare = " زوڭتاي" if number % 100 == 0 else ""
            (inputs / f"{number:05}.txt").write_text(f"{number}{rare}\n{texts[number % len(texts)]}", encoding="utf-8")
        out = Path(folder, "out")
        timed("redact", lambda: lowres_ner.redact(tagger, inputs, out=out))
        (inputs / "new.txt").write_text(texts[0], encoding="utf-8")
        timed("add_a_file", lambda: lowres_ner.redact(tagger, inputs, out=out))
        with lowres_ner.Review(out) as review:
            common = review.document(1).pages[0].original.text.index("سوت")
            timed("list", review.documents)
            timed("open", lambda: review.document(1))
            timed("hide_here", lambda: review.hide(1, 0, 0, 1))
            timed("hide_in_a_hundredth", lambda: review.hide(1, 0, 2, 8, everywhere=True))
            timed("publish_those", review.publish)
            timed("hide_in_all", lambda: review.hide(1, 0, common, common + 3, everywhere=True))
    words = sum(len(text.split()) for text in texts) // len(texts)
    result = {"method": tagger.manifest.method, "documents": options.documents, "words_each": words}
    save("redaction_store", {**result, "cpu_seconds": seconds}, keep=options.documents == 1000)


if __name__ == "__main__":
    main()
