"""Running one cell. In a process of its own, its memory is given back and its crash harms no other."""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

import lowres_ner
from lowres_ner import cluster
from lowres_ner.benchmarking.cells import FAILED, NOT_RUN, Cell
from lowres_ner.errors import EncoderUnavailable, LowresNerError, WriteError
from lowres_ner.files import write_json

log = logging.getLogger("lowres_ner")


def run_cell(cell: Cell) -> None:
    """Finish the cell's run, or leave the reason in its problem file."""
    arguments = {**cell.row.arguments, "seed": cell.seed, "out": str(cell.folder)}
    if cluster.rank() == 0:
        cell.problem_file.unlink(missing_ok=True)
    if cluster.size() > 1:  # The launcher's processes must meet inside `run`.
        _attempt(arguments, cell.problem_file)
        return
    if cell.metrics:  # Another grid in the same folder has finished it meanwhile.
        return
    job = json.dumps([arguments, str(cell.problem_file), log.getEffectiveLevel()])
    command = [sys.executable, "-P", "-m", __name__, str(os.getpid())]
    code = subprocess.run(command, input=job.encode(), check=False).returncode
    if not cell.metrics and not cell.problem_file.exists():
        reason = f"its process ended with status {code}."
        if code == -9:
            reason += " It may have run out of memory."
        write_json(cell.problem_file, {"status": FAILED, "reason": reason})


def _attempt(arguments: dict[str, Any], problem_file: Path) -> None:
    try:
        lowres_ner.run(**arguments)
    except Exception as error:
        foreseen = isinstance(error, LowresNerError | OSError)
        if cluster.rank() == 0:
            status = NOT_RUN if isinstance(error, EncoderUnavailable) else FAILED
            write_json(problem_file, {"status": status, "reason": str(error) if foreseen else repr(error)})
        if not foreseen:  # It needs its traceback, and other processes may be left waiting for this one.
            raise


def _end_with(parent: int) -> None:
    """A cell that outlived a killed benchmark would keep its folder locked against the next try."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


if __name__ == "__main__":
    if os.name == "posix":  # On Windows a launcher stands between the two, and a parent's id never changes.
        threading.Thread(target=_end_with, args=[int(sys.argv[1])], daemon=True).start()
    given, problem_path, level = json.load(sys.stdin)
    log.addHandler(handler := logging.StreamHandler())
    handler.setFormatter(logging.Formatter("  %(message)s"))
    log.setLevel(level)
    try:
        _attempt(given, Path(problem_path))
    except KeyboardInterrupt:
        sys.exit(130)
    except WriteError:  # There is no room even for the reason. The benchmark will meet that itself, and say so.
        sys.exit(1)
