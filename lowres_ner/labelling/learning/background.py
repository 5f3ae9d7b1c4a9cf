"""The learner's own process. It shares nothing with the page but the project's file, so it cannot slow an answer."""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from lowres_ner.cluster import cores
from lowres_ner.errors import LowresNerError
from lowres_ner.labelling.project.database import Database
from lowres_ner.tagging.tagger import Tagger

log = logging.getLogger("lowres_ner")
IDLE_SECONDS = 0.3
NICENESS = 5


class Background:
    """Starts and stops the process. `given` is the user's model, and `encoder` allows the frozen encoder."""

    def __init__(self, path: Path, given: Tagger | None, encoder: bool) -> None:
        self._path, self._given, self._encoder = path.absolute(), given, encoder
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        if self._process:
            return
        with closing(Database(self._path)) as database:
            database.set("learner", None)
        # The tagger travels as the way to load it, so it need not stay in this process's memory.
        job, self._given = pickle.dumps((self._path, pickle.dumps(self._given), self._encoder)), None
        environment = os.environ | {"OMP_NUM_THREADS": str(max(1, cores() - 1))}
        command = [sys.executable, "-P", "-c", f"from {__name__} import main; main()"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, start_new_session=True)
        if pipe := self._process.stdin:
            pipe.write(job)
            pipe.flush()

    def stop(self) -> None:
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.communicate(timeout=5)
            self._process.kill()
            self._process.wait()

    def status(self, database: Database) -> dict[str, Any]:
        """The "state" is off, starting, training, ready or failed. A running learner adds what it is doing."""
        if not self._process:
            return {"state": "off"}
        told: dict[str, Any] = database.setting("learner") or {"state": "starting"}
        if told["state"] != "failed" and self._process.poll() is not None:
            return {"state": "failed", "note": "its process was stopped, perhaps for want of memory."}
        return told


def main() -> None:
    path, given, encoder = pickle.load(sys.stdin.buffer)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.basicConfig(format="Warning: %(message)s")
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    database = Database(path)
    threading.Thread(target=_end_with_parent, args=[database], daemon=True).start()
    try:
        from lowres_ner.labelling.learning.rounds import ActiveLearner

        learner = ActiveLearner(database, pickle.loads(given), encoder)
        while True:
            if not learner.step():
                time.sleep(IDLE_SECONDS)
    except Exception as error:
        # Another error's message may quote a text.
        note = str(error) if isinstance(error, LowresNerError) else f"it failed with {type(error).__name__}."
        log.warning("learning has stopped, but labelling can go on: %s", note)
        with suppress(LowresNerError):
            database.set("learner", {"state": "failed", "note": note})


def _end_with_parent(database: Database) -> None:
    """The pipe closes however the parent ends. Closing the file waits for the transaction in hand."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    database.close()
    os._exit(0)
