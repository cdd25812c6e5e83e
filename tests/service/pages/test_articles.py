"""What is kept of a page's text, on model-written layouts of the kinds that sites use."""

import pytest

from wordtide_stream.pages import html

LINES = [
    f"On day {n} the ferries between Lisbon and the south bank were late, and people walked."
    for n in range(4)
]
OTHER = "This is a sentence from somewhere else, which the model should never be taught."
P = [f"<p>{line}</p>" for line in LINES]
BODY, OTHERS = "".join(P), f"<p>{OTHER}</p>" * 3

LAYOUTS = {
    "comments longer than the article": f"<div>{BODY}</div><div id=comments>"
    + f"<div class=comment-body>{OTHERS}</div>" * 9,
    "a wrapper named like a sidebar": f"<div class=has-sidebar><div>{BODY}</div><aside>{OTHERS}",
    "a widget for each paragraph": "".join(f"<div class=text-widget>{p}</div>" for p in P),
    "sections with adverts between": "".join(
        f"<section><div>{p}{q}</div></section><div class=ad_slot>{OTHER}</div>"
        for p, q in (P[:2], P[2:])
    ),
    "other articles below": f"<article><h1>Late</h1>{BODY}</article>"
    + f"<article>{OTHERS}</article>" * 2,
    "bylines, captions and links inside": f"<article><p>By Ana Costa</p>{P[0]}"
    f"<figure><img><figcaption>{OTHER}</figcaption></figure>{P[1]}<p><b>What Happens Next</b></p>"
    f"<p>Read more: <a href=/a>{OTHER}</a></p>{P[2]}<p style='display: none'>{OTHER}</p>{P[3]}"
    "<p>© 2024 The Daily Tide, which is printed in Lisbon.</p><p>Tags: Ferries, Rain</p>",
    "a list of headlines": f"<ul>{f'<li><a href=/a>{OTHER}</a>' * 30}</ul><div>{BODY}</div>",
    "a page in a form, without paragraphs": "<form><div>" + "<br><br>".join(LINES),
    "a card that pops up over a name": BODY.replace(
        "Lisbon", f"<a href=/a>Lisbon</a><span>{f'<a href=/b>{OTHER}</a> ' * 3}</span>"
    ),
    "a blog's line under its feed's entries": f"{BODY}<p>The post <a href=/a>Late Again</a>"
    " appeared first on <a href=/>The Daily Tide</a>.</p>",
    "a consent notice": f"<div role=dialog>{OTHERS * 2}</div><main>{BODY}</main>",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_article_is_kept_and_nothing_else(layout):
    assert html.read(f"<html><body>{LAYOUTS[layout]}").text.splitlines() == LINES


def test_a_sentence_that_is_mostly_links_is_kept():
    markup = "<p>It is a <a href=/a>municipality</a> in the <a href=/b>province of Cuenca</a>.</p>"
    assert html.read(markup + BODY).text.startswith("It is a municipality in the province of")


def test_a_page_of_labels_has_no_text():
    assert not html.read("<table>" + "<tr><td>Home Team<td>Final Score" * 9).text


@pytest.mark.parametrize(
    "markup",
    [
        "その<ruby>\n<rb>事</rb>\n <rt>じ</rt>\n <rb>由</rb>\n <rt>ゆう</rt>\n</ruby>を調べる。",
        "その<ruby> 事 <rt>じ</rt> 由 <rt>ゆう</rt> </ruby>を調べる。",
        "その事\n    由を調べる。",
    ],
)
def test_the_layout_of_the_markup_cuts_no_japanese_word(markup):
    assert html.read(f"<p>{markup}</p>").text == "その事由を調べる。"


def test_a_page_with_no_date_of_its_own_takes_the_one_in_its_address():
    assert html.read(BODY, "https://example.org/2024/03/01/ferries").time == 1_709_251_200
