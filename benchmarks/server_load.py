"""How long a sentence waits beside requests at the size limit, and how much memory the server then takes.

    python benchmarks/server_load.py --model RUN --text FILE [--seconds 10] [--finish ROUTE]... [--name server_load]

It starts `lowres-ner serve` on a free loopback port. The large requests repeat FILE's lines up to the size limit.
For each route it sends one, and then 40, and times the file's first short line for `--seconds` beside them. Then
their clients leave. For a route named by `--finish` it also sends 40 and times the line until the first of them is
answered, which takes minutes with an encoder, and shows the memory of a whole job. It writes results/NAME.json.
"""

import argparse
import http.client
import json
import select
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

import psutil
from over_http import client, server
from recording import save

from lowres_ner_server.web.limits import MAX_BODY

MANY, LONGEST_JOB = 40, 900


def bodies(lines):
    taken, size = [], 0
    for line in cycle(lines):
        size += len(json.dumps(line, ensure_ascii=False).encode())
        if size > MAX_BODY - 300_000:
            break
        taken.append(line)
    step = len(taken) // 10_000 + 1
    tasks = [{"data": {"text": "\n".join(taken[first : first + step])}} for first in range(0, len(taken), step)]
    text = {"text": "\n".join(taken)}
    sent = {"/tag": text, "/redact": text, "/predict": {"tasks": tasks}}
    return {route: json.dumps(body, ensure_ascii=False).encode() for route, body in sent.items()}


def send(port, route, body):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("POST", route, body, {"Content-Type": "application/json"})
    return connection


def latencies(ask, sentence, seconds, done=lambda: False):
    """In milliseconds. The pauses are a person's, and let the large requests work at full speed in between."""
    times, end = [], time.perf_counter() + seconds
    while (time.perf_counter() < end and not done()) or len(times) < 2:
        started = time.perf_counter()
        status, answer = ask(sentence)
        assert status == 200, answer
        times.append(1000 * (time.perf_counter() - started))
        time.sleep(0.1)
    high = quantiles(times, n=20, method="inclusive")[-1]
    return {"median_ms": round(median(times), 1), "p95_ms": round(high, 1), "longest_ms": round(max(times), 1)}


def seconds_until_idle(process):
    started = time.perf_counter()
    while process.cpu_percent(0.25) > 5 and time.perf_counter() - started < 120:
        pass
    return round(time.perf_counter() - started, 1)


def beside(port, process, route, body, count, sentence, seconds):
    alone = latencies(client(port), sentence, seconds / 3)
    with ThreadPoolExecutor(count) as pool:
        sending = [pool.submit(send, port, route, body) for _ in range(count)]
        busy = latencies(client(port), sentence, seconds)
    connections = [future.result() for future in sending]
    answered = select.select([connection.sock for connection in connections], [], [], 0)[0]
    statuses = Counter(str(one.getresponse().status) if one.sock in answered else "open" for one in connections)
    for connection in connections:
        connection.close()
    return {
        "alone": alone,
        "beside": busy,
        "median_ratio": round(busy["median_ms"] / alone["median_ms"], 1),
        "p95_ratio": round(busy["p95_ms"] / alone["p95_ms"], 1),
        "large_requests": statuses,
        "seconds_to_stop": seconds_until_idle(process),
    }


def whole_job(port, process, route, body, sentence):
    started, first = time.perf_counter(), send(port, route, body)
    others = [send(port, route, body) for _ in range(MANY - 1)]
    busy = latencies(client(port), sentence, LONGEST_JOB, lambda: select.select([first.sock], [], [], 0)[0])
    response = first.getresponse()
    result = {"status": response.status, "answer_bytes": len(response.read()), "beside": busy}
    result["seconds"] = round(time.perf_counter() - started)
    for connection in others:
        connection.close()
    return result | {"seconds_to_stop": seconds_until_idle(process)}


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return round(int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--text", required=True, type=Path)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--finish", action="append", default=[])
    parser.add_argument("--name", default="server_load")
    options = parser.parse_args()
    lines = [line for line in options.text.read_text("utf-8").splitlines() if line.strip()]
    sentence = next(line for line in lines if 10 <= len(line.split()) <= 20)
    results = {"sentence_words": len(sentence.split()), "load_average": round(psutil.getloadavg()[0], 1)}
    with server(options.model) as port:
        (process,) = psutil.Process().children()
        client(port)(sentence)
        results["idle_megabytes"] = peak_megabytes(process)
        for route, body in bodies(lines).items():
            results[route] = result = {"bytes": len(body)}
            for count in (1, MANY):
                result[f"beside_{count}"] = beside(port, process, route, body, count, sentence, options.seconds)
            if route in options.finish:
                result["whole_job"] = whole_job(port, process, route, body, sentence)
            result["peak_megabytes_so_far"] = peak_megabytes(process)
    save(options.name, results)


if __name__ == "__main__":
    main()
