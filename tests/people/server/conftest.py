import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager

import pytest

pytest.importorskip("fastapi")
from fastapi.testclient import TestClient

from lowres_ner_server.app import create_app
from lowres_ner_server.web.listening import server_for

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def tagger(fake):
    return fake({"مەمەت": "B-NHCS", "قەشقەرگە": "B-NS"})


@pytest.fixture(scope="session")
def connect():
    """A client of `serve`'s application, with no socket."""
    return lambda tagger, **options: TestClient(create_app(tagger, **options), base_url="http://127.0.0.1:8000")


@pytest.fixture
def listening():
    """Serve an application on a free loopback port for the length of the test, and give its address."""

    @contextmanager
    def running(app):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            server = server_for(app)
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            server.should_exit = True
            thread.join()

    with ExitStack() as stack:
        yield lambda app: stack.enter_context(running(app))


# Playwright keeps an event loop running while it is open, so it must not outlive a module.
@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, listening):
    """Open an application's page, or an address. Any script error, or request to elsewhere, fails the test."""
    faults, contexts = [], []

    def open_page(target, phone=False):
        if not isinstance(target, str):
            token = target.state.token
            target = listening(target) + (f"/#token={token}" if token else "")
        origin = "/".join(target.split("/")[:3])
        contexts.append(browser.new_context(**(PHONE if phone else {})))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: origin in request.url or faults.append(request.url))
        page.goto(target)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
