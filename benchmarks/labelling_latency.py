"""How soon `label` shows its first sentence, and each next one while it trains, in a project of 100,000 sentences.

    python benchmarks/labelling_latency.py [--sentences 100000] [--answers 100]

It needs Chromium, XLM-R in the Hugging Face cache, and mongolian-ner under LOWRES_NER_DATA. Each of that corpus's
sentences is repeated with other numbers before it, in files of 100. The first start makes the project, with no
cached word vectors. After the second, a browser on the same machine presses Enter twice a second, which
keeps the learner training. A wait runs from the key to the frame that draws the next sentence, and includes
writing the answer to disk. It writes results/labelling_latency.json.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from recording import CLI, save

import lowres_ner
from lowres_ner.plugin import registry

_ANSWER = """async () => {
  const view = document.querySelector("[role=application]");
  const changed = new Promise((done) => new MutationObserver(done).observe(view, { childList: true }));
  const started = performance.now();
  view.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", code: "Enter", bubbles: true }));
  await changed;
  await new Promise(requestAnimationFrame);
  const waited = performance.now() - started;
  const { learner } = await (await import("./static/page.js")).call("progress");
  return [waited, learner.state];
}"""


def write_texts(folder, sentences):
    records = lowres_ner.read(Path(os.environ["LOWRES_NER_DATA"], "mongolian-ner/NER_v1.0.json.gz"))
    language = registry.languages["mn"]
    texts = [own.text for own in records if len(language.sentences(own.text)) == 1]
    lines = [f"{number} {text}" for number, text in enumerate(islice(cycle(texts), sentences))]
    folder.mkdir()
    for start in range(0, sentences, 100):
        (folder / f"{start}.txt").write_text("\n".join(lines[start : start + 100]), "utf-8")


def measure(page, arguments, answers):
    started = time.perf_counter()
    environment = os.environ | {"LOWRES_NER_CACHE_MB": "0"} if answers is None else os.environ
    with subprocess.Popen([*CLI, "label", *arguments], stderr=subprocess.PIPE, text=True, env=environment) as command:
        try:
            page.goto(next(found[0] for line in command.stderr if (found := re.search(r"http\S+", line))))
            result = {"seconds_to_page": round(time.perf_counter() - started, 1)}
            page.wait_for_selector("#question:visible", timeout=300_000)
            result |= {"seconds_to_first_sentence": round(time.perf_counter() - started, 1)}
            result |= {"counts": page.text_content("#counts"), "shown_as": page.text_content("#reason")}
            waits = []
            for _ in range(answers or 0):
                waits.append(page.evaluate(_ANSWER))
                time.sleep(0.5)
            if training := [waited for waited, state in waits if state == "training"]:
                shares = dict(zip(("median", "p95", "longest"), np.percentile(training, [50, 95, 100]), strict=True))
                result |= {"answers_while_training": len(training), "learner": page.text_content("#learner")}
                result |= {f"{name}_ms": round(value, 1) for name, value in shares.items()}
            return result
        finally:
            command.send_signal(signal.SIGINT)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--answers", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        write_texts(texts := Path(folder, "texts"), options.sentences)
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        arguments = [Path(folder, "project.sqlite"), texts, "--lang", "mn", "--no-browser"]
        results = {"new_project": measure(page, arguments, None), "again": measure(page, arguments, options.answers)}
        megabytes = round(arguments[0].stat().st_size / 1e6)
    save("labelling_latency", {**results, "megabytes": megabytes, "load_average": round(os.getloadavg()[0], 1)})


if __name__ == "__main__":
    main()
