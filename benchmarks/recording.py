"""What the benchmarks share: timing a process, and saving a result with its machine."""

import json
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

CLI = [sys.executable, "-m", "lowres_ner"]
RESULTS = Path(__file__).parent / "results"
# On Linux a process's peak memory starts at its parent's, so a small process stands in between.
_STOPWATCH = """
import os, sys, time
started = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(bool(status))
"""


def timed(command: Sequence[object], stdin: str = "", folder: Path | None = None) -> dict[str, float]:
    """Seconds, CPU seconds and peak memory of a whole process, with the children that it waits for."""
    with tempfile.TemporaryFile() as file:
        file.write(stdin.encode())
        file.seek(0)
        watched = [sys.executable, "-S", "-c", _STOPWATCH, *map(str, command)]
        done = subprocess.run(watched, stdin=file, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"this failed: {command}\n{done.stderr[-2000:]}")
    seconds, cpu, peak = map(float, done.stdout.split())
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    return {"seconds": round(seconds, 3), "cpu_seconds": round(cpu, 3), "peak_megabytes": round(megabytes)}


def save(name: str, result: Mapping[str, object], keep: bool = True) -> None:
    """Print the result, and with `keep` write it to results/NAME.json."""
    libraries = {package: version(package) for package in ("torch", "transformers", "onnxruntime")}
    machine = {"machine": platform.machine(), "cores": os.cpu_count(), "python": platform.python_version()}
    text = json.dumps({**machine, **libraries, **result}, indent=2, ensure_ascii=False)
    if keep:
        (RESULTS / f"{name}.json").write_text(text + "\n", encoding="utf-8")
    print(text)
