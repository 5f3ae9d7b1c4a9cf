"""What the benchmarks share: timing a process, and saving a result with its machine."""

import json
import os
import platform
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

CLI = [sys.executable, "-m", "lowres_ner"]


def timed(command: list[object], stdin: str = "") -> dict[str, float]:
    """Seconds and peak memory of a whole process."""
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    assert process.stdin
    with process.stdin:
        process.stdin.write(stdin.encode())
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"this failed: {command}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"seconds": round(time.perf_counter() - started, 3), "peak_megabytes": round(peak / 1e6)}


def save(name: str, result: dict[str, object]) -> None:
    libraries = {package: version(package) for package in ("torch", "transformers", "onnxruntime")}
    machine = {"machine": platform.machine(), "cores": os.cpu_count(), "python": platform.python_version()}
    text = json.dumps(machine | libraries | result, indent=2, ensure_ascii=False)
    (Path(__file__).parent / "results" / f"{name}.json").write_text(text + "\n", encoding="utf-8")
    print(text)
