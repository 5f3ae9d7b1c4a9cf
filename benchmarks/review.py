"""How quickly the review page answers in a folder of 1,000 documents.

    python benchmarks/review.py --model RUN --text FILE [--documents 1000] [--case]

It makes documents of ten of FILE's lines each, redacts them, and drives `lowres-ner review` in Chromium. Each time
runs from a key's press until the page has drawn the server's answer. It writes results/review.json, or
review_case.json with `--case`, where all the documents share their names.
"""

import argparse
import logging
import random
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from recording import CLI, save

import lowres_ner

ROUNDS = 15
_TIMED_KEY = """async ([key, shiftKey]) => {
    const started = performance.now();
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, code: "", bubbles: true }));
    do await new Promise(requestAnimationFrame); while (document.body.ariaBusy === "true");
    if (document.querySelector("#errors li")) throw new Error(document.querySelector("#errors").textContent);
    return performance.now() - started;
}"""
# Each action's key, and whether Shift is held.
_ACTIONS = {
    "next_document": ("d", False),
    "select": ("End", False),
    "hide": ("h", False),
    "undo": ("u", False),
    "hide_everywhere": ("H", True),
    "next_doubt": ("n", False),
    "list": ("l", False),
}


def measure(address):
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        page.goto(address)
        page.wait_for_selector("#rows a")
        results, times = {"first_page_ms": round(1000 * (time.perf_counter() - started))}, {}
        for _ in range(ROUNDS):
            page.keyboard.press("Enter")
            page.wait_for_selector("body[aria-busy=false] #document:visible")
            for name, key in _ACTIONS.items():
                times.setdefault(name, []).append(page.evaluate(_TIMED_KEY, key))
                if name == "hide_everywhere":
                    changed = re.search(r"in (\d+) documents", page.text_content("#status"))
                    results.setdefault("documents_changed_everywhere", []).append(int(changed[1]) if changed else 1)
    return results | {
        name: {"median_ms": round(median(ms)), "longest_ms": round(max(ms))} for name, ms in times.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--text", required=True, type=Path)
    parser.add_argument("--documents", type=int, default=1000)
    parser.add_argument("--case", action="store_true")
    options = parser.parse_args()
    lines, rng = options.text.read_text("utf-8").splitlines(), random.Random(0)
    texts = ["\n".join(rng.sample(lines, 10)) for _ in range(options.documents)]
    results = {"documents": len(texts), "words": sum(len(text.split()) for text in texts)}
    with tempfile.TemporaryDirectory() as folder:
        inputs, out = Path(folder, "originals"), Path(folder, "safe")
        inputs.mkdir()
        for number, text in enumerate(texts):
            (inputs / f"judgment-{number}.txt").write_text(text, "utf-8")
        logging.getLogger("lowres_ner").setLevel(logging.ERROR)
        lowres_ner.redact(options.model, inputs, out=out, case=options.case)
        with subprocess.Popen([*CLI, "review", out, "--no-browser"], stderr=subprocess.PIPE, text=True) as server:
            try:
                results |= measure(server.stderr.readline().split()[2])
            finally:
                server.terminate()
    save("review_case" if options.case else "review", results)


if __name__ == "__main__":
    main()
