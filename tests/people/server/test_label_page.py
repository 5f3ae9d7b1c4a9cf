"""The labelling page in a browser, and the command with its learner in a process of their own."""

import re
import time
from contextlib import ExitStack

import httpx
import pytest

import lowres_ner
from lowres_ner import Document
from lowres_ner_server.label.routes import label_app

expect = pytest.importorskip("playwright.sync_api").expect
# Each sentence opens with a name of two words. Then come the key for the next word, and the names.
SCRIPTS = {
    "ug": ("{} {} {} كۈنى قەشقەرگە باردى.", "ArrowLeft", ("زوڭتاي", "قوڭراق")),
    "bo": ("{}་{}་ཉིན་{}་ལ་ལྷ་སར་ཕྱིན།", "ArrowRight", ("སྒྲོལ", "དཀར")),
    "mn": ("{} {} {} ᠡᠳᠦᠷ ᠬᠣᠲᠠ ᠳᠤ ᠢᠷᠡᠪᠡ᠃", "ArrowDown", ("ᠪᠠᠲᠤ", "ᠪᠣᠯᠣᠳ")),
}
_MIDDLE = """(words) => {
  const walker = document.createTreeWalker(document.querySelector("[role=application]"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.data.includes(words));
  const [range, at] = [new Range(), walker.currentNode.data.indexOf(words)];
  range.setStart(walker.currentNode, at);
  range.setEnd(walker.currentNode, at + words.length);
  const box = range.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "project.sqlite"


@pytest.fixture
def app(path):
    with ExitStack() as stack:

        def build(lang="ug", learn=False):
            frame, _, names = SCRIPTS[lang]
            texts = [Document(frame.format(*names, day)) for day in range(1, 41)]
            project = lowres_ner.open_project(path, texts, lang=lang, types=["PER", "LOC"], encoder=False)
            return label_app(stack.enter_context(project), learn)

        yield build


def settled(page):
    page.wait_for_selector("body[aria-busy=false]")
    return page


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
    settled(page)


def sentence(page):
    return page.get_by_role("application").text_content()


def marks(page):
    return [
        tuple(own) for own in page.eval_on_selector_all("mark", "m => m.map(n => [n.textContent, n.dataset.caption])")
    ]


def stored(path):
    return {own.text: [(span.text, span.label) for span in own.entities] for own in lowres_ner.read(path)}


@pytest.mark.parametrize("lang", SCRIPTS)
def test_the_whole_loop_by_keyboard(app, visit, path, lang):
    frame, forward, names = SCRIPTS[lang]
    page, name = visit(app(lang, learn=True)), frame[2].join(names)
    page.wait_for_selector("#question:visible", timeout=90_000)
    mode = page.eval_on_selector("[role=application] .paragraph", "n => n.dir + getComputedStyle(n).writingMode")
    assert mode == {"ug": "rtlhorizontal-tb", "bo": "ltrhorizontal-tb", "mn": "ltrvertical-lr"}[lang]
    press(page, f"{forward} 2 Shift+{forward}")
    assert marks(page) == [(name, "LOC")]
    press(page, "1 End 2 x Enter")
    for number in range(2, 8):
        assert ("test sentence" in page.text_content("#reason")) == (number == 5)
        assert number != 5 or not marks(page)
        press(page, f"Home Shift+{forward} 1 Enter" if not marks(page) else "Enter")
    assert list(stored(path).values()) == [[(name, "PER")]] * 7

    expect(page.locator("#verdict")).to_contain_text("F1 is", timeout=90_000)
    assert page.locator("#curve circle").count() and "CRF has learned" in page.text_content("#learner")
    skipped = sentence(page)
    press(page, "s")
    assert marks(page) == [(name, "PER")] and sentence(page) != skipped
    press(page, "u")
    assert sentence(page) == skipped and len(stored(path)) == 7


def test_labelling_by_touch_and_a_new_type(app, visit, path):
    page = settled(visit(app(), phone=True))
    text = sentence(page)
    for word in SCRIPTS["ug"][2]:
        page.touchscreen.tap(*page.evaluate(_MIDDLE, word))
    page.tap("#other-type")
    page.fill("#type-name", "<b>گۇۋاھچى")
    page.tap("#type-form button")
    settled(page).get_by_label("End earlier").tap()
    page.tap("#accept")
    assert settled(page) and stored(path) == {text: [("زوڭتاي", "<b>گۇۋاھچى")]}
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_reload_keeps_corrections_and_a_double_click_answers_once(app, visit, path):
    page = settled(visit(app()))
    text = sentence(page)
    page.mouse.click(*page.evaluate(_MIDDLE, "قەشقەرگە"))
    page.click("#types >> text=LOC")
    page.reload()
    assert marks(settled(page)) == [("قەشقەرگە", "LOC")]
    page.dblclick("#accept", delay=150)
    page.reload()
    assert sentence(settled(page)) != text and stored(path) == {text: [("قەشقەرگە", "LOC")]}


def test_a_second_tab_overwrites_nothing_unasked(app, visit, listening, path):
    served = app()
    address = f"{listening(served)}/#token={served.state.token}"
    first, second = settled(visit(address)), settled(visit(address))
    press(first, "Home 1 Enter")
    press(second, "Home 2 Enter")
    assert "another tab" in second.text_content("#errors") and marks(second) == [("زوڭتاي", "LOC")]
    assert list(stored(path).values()) == [[("زوڭتاي", "PER")]]
    press(second, "Enter")
    assert list(stored(path).values()) == [[("زوڭتاي", "LOC")]]


def test_a_kill_loses_no_answer_and_leaves_no_learner(process, model, starter, path, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))
    (tmp_path / "a.txt").write_text("\n".join(own.text for own in starter.test[:20]), "utf-8")
    with process("label", path, tmp_path / "a.txt", "--model", model) as command:
        try:
            address, token = next(
                filter(None, (re.search(r"(\S+)/#token=(\S+)", line) for line in command.stderr))
            ).groups()
            assert httpx.get(f"{address}/next", trust_env=False).status_code == 401
            with httpx.Client(
                base_url=address, headers={"Authorization": f"Bearer {token}"}, trust_env=False
            ) as client:
                while not (question := client.get("/next?wait=true").json()["question"]):
                    time.sleep(0.1)
                client.post(f"/sentences/{question['number']}/accept", json=question).raise_for_status()
        finally:
            command.kill()
        command.communicate(timeout=60)  # The learner holds these pipes for as long as it lives.
    spans = [(span["text"], span["label"]) for span in question["spans"]]
    assert spans and stored(path) == {question["text"]: spans}
    with lowres_ner.open_project(path) as project:
        assert project.next().text != question["text"]
