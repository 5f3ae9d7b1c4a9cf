import pytest

import lowres_ner

UYGHUR = [
    "2018-يىلى 5-ئاينىڭ 12-كۈنى سائەت 14:30 دا ئەركىن (ئەر، 35 ياش) بالىلار بىلەن 1,250.50 يۈەن قىممىتىدىكى "
    "iPhone 6 Plus ۋە OPPO R9 تېلېفونلارنى دۇكاندىن ئېلىپ، ئۈرۈمچىدىن قەشقەرگە كەتكەن.",
    "باھا 50% ئۆرلىدى، %12.5 چۈشتى؛ گۈلنار 2019/3/4 كۈنى [3] «سالام» دەپ، 20 kg ئالما بىلەن (Huawei) ئالدى.",
    "ئۇلار 2018-05-12 كۈنى كەلدى.",
    "لى ** 5،000 يۈەن تۆلىدى.",
]
TIBETAN = ["བཀྲ་ཤིས་དང་སྒྲོལ་མ་གཉིས་ལྷ་ས་ནས་གཞིས་ཀ་རྩེ་ལ་" * 4 + "ཕྱིན།", "སྐད་ཡིག་སྦྱོང་།"]
KAZAKH = [
    "Айгүл 2018 жылы Алматыдан (Қазақстан) Өскеменге 1 250,50 теңгеге барды, " * 3 + "деді.",
    "Әңгіме бітті.",
]
CASES = {
    "plain": ("ug", UYGHUR, "UKIJ Tuz", {}),
    "justified": ("ug", UYGHUR, "UKIJ Tuz", {"justify": True}),
    "naskh": ("ug", UYGHUR, "Noto Naskh Arabic", {"justify": True}),
    "left-to-right": ("ug", UYGHUR[2:], "UKIJ Tuz", {"rtl": False}),
    "columns": ("ug", UYGHUR[:1] * 4, "UKIJ Tuz", {"layout": "columns"}),
    "table": ("ug", UYGHUR, "UKIJ Tuz", {"layout": "table"}),
    "tibetan": ("bo", TIBETAN, "Noto Serif Tibetan", {"rtl": False}),
    "kazakh": ("kk", KAZAKH, "Noto Serif", {"rtl": False, "justify": True}),
}


@pytest.fixture(scope="module", params=["libreoffice", "chromium", "cairo"])
def made(request, producers, needs_font, tmp_path_factory):
    if reason := producers.missing(request.param):
        pytest.skip(reason)
    samples = [producers.Sample(name, text, font, **how) for name, (_, text, font, how) in CASES.items()]
    for sample in samples:
        needs_font(sample.font)
    paths = producers.produce(request.param, samples, tmp_path_factory.mktemp(request.param))
    return dict(zip(CASES, paths, strict=True))


@pytest.mark.parametrize("case", CASES)
def test_a_pdf_gives_back_the_paragraphs_it_was_made_from(made, case):
    lang, paragraphs, _, _ = CASES[case]
    (page,) = lowres_ner.extract(made[case], lang)
    assert page.text.split("\n") == paragraphs
    assert set(page.meta) <= {"tables"}


def test_a_real_manual_comes_out_in_letters_and_in_order(shared_formats, no_tesseract):
    pages = list(lowres_ner.extract(shared_formats / "uyghur-pdf/qollanma.pdf", "ug"))
    assert [page.source.page for page in pages] == list(range(1, 11))
    assert pages[0].text.endswith("2007-يىلى 6-ئاي")
    assert "Microsoft Word ياكى UyghurEdit مۇھىتىدا" in pages[2].text
    assert not any("\ufb50" <= char <= "\ufefc" for page in pages for char in page.text)
