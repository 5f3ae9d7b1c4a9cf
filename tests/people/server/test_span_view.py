"""The span view that every page shares, in a real browser."""

import pytest

from lowres_ner_server.web import base_app

_START = """async ([text, spans, direction]) => {
    const { SelectableView, selectionTools } = await import("/static/selection.js");
    const { bindShortcuts } = await import("/static/page.js");
    window.view = new SelectableView({ direction }).show(text, spans);
    document.body.replaceChildren(view.node, selectionTools(() => view));
    bindShortcuts();
    view.node.focus();
}"""
_BOX = "([start, end]) => view.range({ start, end }).getBoundingClientRect().toJSON()"


class View:
    def __init__(self, page, text, marked, direction):
        self.page, self.text = page, text
        spans = [{"start": start, "end": end, "caption": "LABEL"} for start, end in map(self.offsets, marked)]
        page.evaluate(_START, [text, spans, direction])

    def offsets(self, words):
        return [self.text.index(words), self.text.index(words) + len(words)]

    def box(self, words):
        return self.page.evaluate(_BOX, self.offsets(words))

    def middle(self, words):
        box = self.box(words)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    @property
    def selected(self):
        """Sliced in Python, so the offsets must be code points."""
        selection = self.page.evaluate("view.selection")
        return selection and self.text[selection["start"] : selection["end"]]

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)
        return self.selected


@pytest.fixture
def view(visit):
    def show(text, *marked, direction="ltr", phone=False):
        page = visit(base_app("page.css", token=None), phone=phone)
        page.set_content('<meta name="viewport" content="width=device-width">')
        page.add_style_tag(url="/static/page.css")
        return View(page, text, marked, direction)

    return show


@pytest.mark.parametrize(
    ("text", "marked", "way"),
    [
        ("جاۋابكار بىلەن John Smith, London دا كۆرۈشۈپ بىر يانفوننى ئوغرىلىغان.", ["John Smith", "London"], -1),
        ("جاۋابكار بىر Apple iPhone يانفوننى ئوغرىلاپ بازاردا ساتقان.", ["Apple", "iPhone"], -1),
        ("The court heard from ئەركىن تۇرسۇن, قەشقەر, on Monday morning.", ["ئەركىن تۇرسۇن", "قەشقەر"], 1),
    ],
)
def test_in_mixed_directions_each_label_follows_its_own_words(view, text, marked, way):
    shown = view(text, *marked, direction="rtl")
    marks = [mark.bounding_box() for mark in shown.page.locator("mark").all()]
    middles = [shown.middle(words)[0] for words in (text.split()[0], *marked, text.split()[-1])]
    assert middles == sorted(middles)[::way]
    for words, mark in zip(marked, marks, strict=True):
        box = shown.box(words)
        before, after = [box["left"] - mark["x"], mark["x"] + mark["width"] - box["right"]][::way]
        assert abs(before) < 1 and 20 < after < 70


def test_each_paragraph_has_its_own_direction(view):
    text = "A translation, which is longer than the original.\r\niPhone نى ئەركىن ئالدى\n\nᠪᠠᠲᠤ ᠬᠣᠲᠠ\nᠨᠢᠭᠡ"
    shown = view(text, "original.\r\niPhone")
    assert shown.page.text_content(".text") == text
    assert shown.middle("translation")[0] < shown.middle("longer")[0]
    assert shown.middle("iPhone")[0] > shown.middle("ئالدى")[0]
    (x, y), (below_x, below_y), (next_x, _) = map(shown.middle, ["ᠪᠠᠲᠤ", "ᠬᠣᠲᠠ", "ᠨᠢᠭᠡ"])
    assert x == below_x < next_x and y < below_y
    assert shown.page.locator("mark").count() == 2 and shown.page.locator("mark[data-caption]").count() == 1


@pytest.mark.parametrize(
    ("words", "gap", "forward", "back"),
    [
        (["𐐷𐐷", "ئۇ", "مەمەت", "بىلەن", "كەلدى"], " ", "ArrowLeft", "ArrowRight"),
        (["ᠨᠢᠭᠡ", "ᠪᠠᠲᠤ", "ᠬᠣᠲᠠ", "ᠭᠡᠷ", "ᠤᠰᠤ"], " ", "ArrowDown", "ArrowUp"),
        (["བཀྲ", "ཤིས", "ལྷ", "སར", "ཕྱིན"], "་", "ArrowRight", "ArrowLeft"),
        (["我们", "今天", "学习", "中国", "历史"], "", "ArrowRight", "ArrowLeft"),
    ],
)
def test_the_arrows_select_words_in_reading_order(view, words, gap, forward, back):
    shown = view("😀" + gap.join(words))
    assert shown.press(f"{forward} {forward} {forward}") == words[2]
    assert shown.press(f"Shift+{forward} Shift+{forward} Shift+{back}") == gap.join(words[2:4])
    assert shown.press("[ [ ]") == gap.join(words[1:4])
    assert shown.press(f"{back} {back}") == words[0]
    assert shown.press("Escape") is None


def test_the_keyboard_takes_a_mark_whole_and_moves_by_letter_and_by_line(view):
    shown = view("we met Dolma Tsering there\nin Lhasa town", "Dolma Tsering")
    assert shown.press("Home ArrowRight ArrowRight") == "Dolma Tsering"
    assert shown.page.evaluate("view.selectedSpan.caption") == "LABEL"
    assert shown.press(". Shift+ArrowLeft ] .") == "olma Tserin"
    assert shown.press("Home ArrowDown") == "in" and shown.press("ArrowUp") == "we"
    # The key in the place of "[" on a Cyrillic layout.
    shown.press("End")
    shown.page.dispatch_event(".text", "keydown", {"key": "х", "code": "BracketLeft"})
    assert shown.selected == "Lhasa town"


def test_the_mouse_clicks_and_drags_whole_words(view):
    shown = view("😀 ئۇ مەمەت بىلەن قەشقەرگە باردى", "بىلەن")
    mouse = shown.page.mouse
    mouse.click(*shown.middle("باردى"))
    assert shown.selected == "باردى"
    mouse.move(*shown.middle("مەمەت"))
    mouse.down()
    mouse.move(*shown.middle("قەشقەرگە"), steps=3)
    mouse.up()
    assert shown.selected == "مەمەت بىلەن قەشقەرگە"
    mouse.click(*shown.middle("بىلەن"))
    shown.page.keyboard.down("Shift")
    mouse.click(*shown.middle("باردى"))
    assert shown.selected == "بىلەن قەشقەرگە باردى"


def test_two_taps_select_a_stretch_and_buttons_resize_it(view):
    shown = view("ᠨᠢᠭᠡ ᠪᠠᠲᠤ ᠬᠣᠲᠠ ᠭᠡᠷ", phone=True)
    for word in ("ᠬᠣᠲᠠ", "ᠨᠢᠭᠡ"):
        shown.page.touchscreen.tap(*shown.middle(word))
    assert shown.selected == "ᠨᠢᠭᠡ ᠪᠠᠲᠤ ᠬᠣᠲᠠ"
    for name in ("Start later", "End later"):
        shown.page.get_by_label(name).tap()
    assert shown.selected == "ᠪᠠᠲᠤ ᠬᠣᠲᠠ ᠭᠡᠷ"
    shown.page.touchscreen.tap(*shown.middle("ᠨᠢᠭᠡ"))
    assert shown.selected == "ᠨᠢᠭᠡ"


def test_a_selection_far_down_a_text_is_scrolled_to(view):
    shown = view("word " * 3000 + "last")
    assert shown.press("End") == "last"
    assert 0 < shown.box("last")["y"] < shown.page.viewport_size["height"]
