"""What HTTP adds to tagging, and how the server holds up under 16 clients.

    python benchmarks/server.py --model RUN [--seconds 60]

It starts `lowres-ner serve` on a free loopback port and sends it the test records of the model's data set.
The throughput to compare with is that of `Tagger.pipe`, which `predict` calls.
It writes results/server.json.
"""

import argparse
import http.client
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from statistics import median

from over_http import client, server
from recording import save

import lowres_ner
from lowres_ner.corpus.loading import load_splits

CLIENTS = 16


def seconds(function, *arguments):
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def latency(tagger, ask, texts):
    """Each text goes both ways in turn, so that a change in the machine's load touches both alike."""
    pairs = [(seconds(tagger, text), seconds(ask, text)) for text in texts]
    return {
        "python_ms": round(1000 * median(direct for direct, _ in pairs), 2),
        "http_ms": round(1000 * median(served for _, served in pairs), 2),
        "added_ms": round(1000 * median(served - direct for direct, served in pairs), 2),
    }


def load(port, texts, expected, duration):
    turns, started = count(), time.perf_counter()

    def work(_):
        ask, answers = client(port), []
        while time.perf_counter() - started < duration:
            number = next(turns) % len(texts)
            try:
                answers.append((number, ask(texts[number])))
            except (OSError, http.client.HTTPException):
                ask = client(port)
                answers.append((number, (0, b"")))
        return answers

    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = [answer for part in pool.map(work, range(CLIENTS)) for answer in part]
    words = sum(len(texts[number].split()) for number, _ in answers)
    return {
        "clients": CLIENTS,
        "seconds": duration,
        "requests": len(answers),
        "errors": sum(status != 200 for _, (status, _) in answers),
        "answers_unlike_sequential": sum(answer != expected[number] for number, answer in answers),
        "words_per_second": round(words / (time.perf_counter() - started)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    tagger = lowres_ner.load(options.model)
    texts = [record.text for record in load_splits(tagger.language, tagger.manifest.data_name).test[:200]]
    with server(options.model) as port:
        ask = client(port)
        expected = [ask(text) for text in texts]
        results = {"method": tagger.manifest.method}
        list(tagger.pipe(texts[:20]))
        results["one_record"] = latency(tagger, client(port), texts[:100])
        piped = sum(len(text.split()) for text in texts) / seconds(list, tagger.pipe(texts))
        results["load"] = load(port, texts, expected, options.seconds)
    results["pipe_words_per_second"] = round(piped)
    results["share_of_pipe"] = round(results["load"]["words_per_second"] / piped, 3)
    save("server", results)


if __name__ == "__main__":
    main()
