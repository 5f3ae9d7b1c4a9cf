import random
from contextlib import ExitStack, closing

import pytest

import lowres_ner
from lowres_ner import Document, Span
from lowres_ner.labelling.learning.rounds import ActiveLearner
from lowres_ner.labelling.project.database import Database

PEOPLE = ["Zuvqa", "Xojwin", "Qyzbek", "Wujax", "Vexqo", "Jorvik"]
PLACES = ["Altona", "Belmar", "Dorset", "Elmira", "Merton"]
FRAMES = ["PER went to LOC", "the rain in LOC met PER", "the road to LOC is long", "ask PER about it"]


def _sentences(count, first=0):
    found = []
    for number in range(first, first + count):
        rng, text, spans = random.Random(number), f"On day {number} ", []
        for word in rng.choice(FRAMES).split():
            if word in ("PER", "LOC"):
                name = rng.choice(PEOPLE if word == "PER" else PLACES)
                spans.append(Span(len(text), len(text) + len(name), word))
                word = name
            text += f"{word} "
        found.append(Document(f"{text.strip()}.", spans))
    return found


@pytest.fixture(scope="session")
def invented():
    """Different labelled sentences."""
    return _sentences


@pytest.fixture
def path(tmp_path):
    return tmp_path / "project.sqlite"


@pytest.fixture
def opened(path):
    """Open the project at `path`, after closing it if it is open."""
    with ExitStack() as stack:

        def open_it(files=(), **arguments):
            stack.close()
            return stack.enter_context(lowres_ner.open_project(path, files, **{"lang": "en"} | arguments))

        yield open_it


@pytest.fixture
def project(opened):
    return opened([Document(own.text) for own in _sentences(200)], types=["PER", "LOC"])


@pytest.fixture(scope="session")
def label():
    """Answer the next questions rightly, and return them."""
    gold = {own.text: own.entities for own in _sentences(400)}

    def answer(project, count):
        asked = []
        for _ in range(count):
            asked.append(question := project.next())
            project.accept(question.number, question.revision, gold[question.text])
        return asked

    return answer


@pytest.fixture
def learning(path):
    """Start a learner in this process. What it gives does all the work that is due, and returns the learner."""
    with ExitStack() as stack:

        def start(given=None, encoder=False):
            learner = ActiveLearner(stack.enter_context(closing(Database(path))), given, encoder)

            def catch_up():
                while learner.step():
                    pass
                return learner

            return catch_up

        yield start
