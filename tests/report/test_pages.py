import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lowres_ner.plugin import EntityType, Schema, registry
from lowres_ner.report import plots
from lowres_ner.report.colours import entity_types
from lowres_ner.report.documents import render_documents
from lowres_ner.report.run import render_run
from lowres_ner.scoring.analysis import analyse
from lowres_ner.text import Document, Span

MARKUP = '"><script>x</script>'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.attributes, self.inside = [], [], [], False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        if tag == "p" and dict(attrs).get("class", "").startswith("text"):
            self.inside = True
            self.texts.append("")
            self.attributes.append(dict(attrs))

    def handle_endtag(self, tag):
        self.inside &= tag != "p"

    def handle_data(self, data):
        if self.inside:
            self.texts[-1] += data


@given(st.text("<>&\"' a\nئ\N{RIGHT-TO-LEFT OVERRIDE}𞤀", min_size=1), st.data())
def test_the_page_holds_exactly_the_text_whatever_the_spans(text, data):
    edges = st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    spans = [Span(*pair, "X") for pair in data.draw(st.lists(edges, max_size=4))]
    html = render_documents([Document(text, spans)], None, None)
    assert "".join(Page(html).texts) == text
    assert sum(labels.count("X") for labels in re.findall('data-label="(.*?)"', html)) == len(spans)


@pytest.mark.parametrize(
    ("code", "text", "direction"),
    [
        ("ug", "iPhone تېلېفون ئۈرۈمچى 2024 شەھىرى", "rtl"),
        (None, "iPhone تېلېفون ئۈرۈمچى 2024 شەھىرى", "rtl"),
        ("ug", "ئۇ Apple iPhone Pro ئالدى", "rtl"),
        ("ug", "Ürümchi shehiri", "ltr"),
        ("mn", "ᠮᠣᠩᠭᠣᠯ ᠤᠯᠤᠰ", "ttb"),
        (None, "ᠮᠣᠩᠭᠣᠯ ᠤᠯᠤᠰ", "ttb"),
        ("mn", "Монгол улс", "ltr"),
    ],
)
def test_each_text_runs_in_the_direction_of_its_script(code, text, direction):
    (attributes,) = Page(render_documents([Document(text)], registry.languages.get(code), None)).attributes
    assert attributes["class"] == f"text {direction}"
    assert (attributes["dir"] == "rtl") == (direction == "rtl")


def report(**metrics):
    gold = [Document(f"{MARKUP} {n}", [Span(0, 3, MARKUP)], id=MARKUP) for n in range(30)]
    predicted = [*gold[:-1], gold[-1].with_entities([Span(1, 6, "LOC")])]
    scores = analyse(gold, predicted, None, [])
    schema = Schema("s", [EntityType(MARKUP, MARKUP, MARKUP, "red;background:url(picture)")])
    return render_run({"valid": scores, "test": scores, **metrics}, gold, predicted, None, schema)


def test_a_report_keeps_text_as_text_and_loads_nothing():
    html = report(
        encoder=MARKUP,
        data={"name": MARKUP, "terms": MARKUP},
        history=[
            {"step": 1, "epoch": 1, "loss": 2.0, "valid_f1": 0.2},
            {"step": 2, "epoch": 2, "loss": 1.0, "valid_f1": 0.5},
        ],
    )
    page = Page(html)
    assert page.tags.count("svg") == 2
    assert not {"script", "link", "img"} & set(page.tags)
    assert not re.search(r"https?:|url\((?!#)", html)


def test_the_worst_example_comes_first():
    assert Page(report()).texts[0].endswith(" 29")


@pytest.mark.parametrize(
    ("metrics", "notice"),
    [
        ({"data": {"starter": True}}, "model-written"),
        ({"baseline": {"method": "crf", "valid_f1": 0.99, "test_f1": 0.1}}, "CRF wins"),
        ({"test": None}, "no test split"),
        ({"test": None, "valid": None}, "nothing was scored"),
    ],
)
def test_a_notice_shows_only_when_it_is_true(metrics, notice):
    assert notice in report(**metrics)
    assert notice not in report(baseline={"method": "crf", "valid_f1": 0.1, "test_f1": 0.99})


def test_a_report_shows_coverage_folds_and_the_recipe():
    before, after = ({"pieces_per_word": n, "unknown_word_rate": n / 10} for n in (3.19, 1.4))
    html = report(
        coverage={"before": before, "after": after, "new_pieces": 6617, "measured_on": "test"},
        folds={"f1": [0.5, 0.7], "mean": 0.6, "deviation": 0.141},
        recipe={"train": {"epochs": 3}},
    )
    assert all(part in html for part in ("3.19", "1.40", "31.9", "6,617", "2 folds: mean F1 60.0", "epochs = 3"))


def test_a_validation_curve_under_folds_is_said_to_be_on_seen_records():
    history = [{"epoch": epoch, "loss": 1, "valid_f1": 0.9} for epoch in (1, 2)]
    folds = {"f1": [0.5, 0.7], "mean": 0.6, "deviation": 0.141}
    assert "records that it trains on" in report(history=history, folds=folds)
    assert "records that it trains on" not in report(history=history)


def rows(html):
    return [" ".join(re.sub("<.*?>", " ", row).split()) for row in re.findall("<tr.*?</tr>", html, re.DOTALL)]


def test_the_encoder_alone_stands_beside_the_ensemble():
    figures = {"weight": 0.5, "seconds": 5, "valid_f1": 0.81, "test_f1": 0.82, "test_token_f1": 0.83}
    encoder = {"method": "transformer", "encoder": "mbert", "kept": True}
    unscored = {"method": "crf", "encoder": "", "kept": False, "test_f1": None, "test_token_f1": None}
    found = rows(report(members=[figures | encoder, figures | unscored]))
    assert {"The encoder alone 82.0", "The encoder alone: transformer on mbert 81.0 82.0 83.0 0.50 5 s"} <= set(found)
    assert "crf 81.0 – – left out 5 s" in found
    assert "alone" not in report()


def test_each_type_has_its_kinds_of_error():
    gold = [Document("abc", [Span(0, 2, "PER")])] * 5
    predicted = [gold[0], *[Document("abc", [Span(0, 3, "PER")])] * 4]
    page = render_run({"test": analyse(gold, predicted, None)}, gold, predicted, None, None)
    assert "PER 20.0 20.0 20.0 5 4 0 0 0" in rows(page)


def test_a_report_and_its_scores_grow_in_step_with_the_types():
    def sizes(types):
        gold = [Document("ab", [Span(0, 1, f"T{n}")]) for n in range(types)]
        predicted = [*gold[1:], gold[0]]
        scores = analyse(gold, predicted, None)
        assert scores["confusion"]["T0"]["T1"] == 1
        return len(str(scores)), len(render_run({"test": scores}, gold, predicted, None, None))

    assert all(large < 4.5 * small for small, large in zip(sizes(100), sizes(400), strict=True))


def test_no_two_types_on_a_page_share_a_colour():
    schema = Schema("s", [EntityType(f"T{n}") for n in range(25)])
    assert len({kind.colour for kind in entity_types(["T0", "T12", "T24", "other"], schema).values()}) == 4
    assert len({kind.colour for kind in entity_types(schema.labels, schema).values()}) == 25


@pytest.mark.parametrize(("values", "spreads"), [([0, 0], [0, 0]), ([1, 2], [5, 0])])
def test_bars_have_no_axis_below_zero(values, spreads):
    ticks = re.findall(
        r">([-\N{MINUS SIGN}]?[\d.]+)</text>", plots.bars(list(map(plots.Bar, "ab", values, spreads)), "F1")
    )
    assert ticks[0] in ("0", "0.0")
