"""Only spoken text changes in subtitles, and it reads as running text."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide import starter
from wordtide_stream.core.rejection import RejectedError
from wordtide_stream.subtitles import is_subtitles, read

SRT = """\
1
00:00:01,000 --> 00:00:02,000 x1:40 x2:600
{0}
{0}

2
00:00:02,500 --> 00:00:04,000
<font color="red">{0}</font>
"""
WEBVTT = """\
WEBVTT - a title
Kind: captions

STYLE
::cue(b) {{ color: red }}

NOTE a comment
on two lines

opening
00:01.000 --> 00:02.000 align:start line:0
{0}

NOTE break 10:30 -> 11:00
keep this

NOTE
10:30 -> 11:00
and this

closing
00:02.000 --> 00:03.000
{0}"""
SBV = "0:00:01.000,0:00:02.000\n{0}\n\n0:00:02.000,0:00:03.000\n{0}\n"
ASS = r"""[Script Info]
; a comment
Title: a title

[V4+ Styles]
Format: Name, Fontname, Fontsize
Style: main,arial,20

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:02.00,0:00:03.00,main,ann,0,0,0,,{{\i1}}{0}\N{0}{{a note}}\h{0}
Comment: 0,0:00:01.00,0:00:02.00,main,,0,0,0,,not shown
Dialogue: 1,0:00:01.00,0:00:02.00,sign,,0,0,0,fade,{{\p1}}m 0 0 l 9 9{{\p0}}{0}, {0}

[Aegisub Extradata]
Data: 1,key,value
"""
TTML = """\
<?xml version='1.0' encoding="UTF-8"?>
<!-- café -->
<tt:tt xmlns:tt="http://www.w3.org/ns/ttml"
    xmlns:ttm="http://www.w3.org/ns/ttml#metadata" xml:lang='en'>
  <tt:head><tt:metadata><ttm:title>a títle</ttm:title></tt:metadata></tt:head>
  <tt:body><tt:div>
    <tt:p begin="1s" end="2s" title="a > b">{0}<tt:br />{0}<ttm:desc>not shown</ttm:desc></tt:p>
    <tt:p begin="2s" end="3s">
      <tt:span style="s1">{0} &amp; <![CDATA[{0}]]><!-- no --></tt:span> {0}
    </tt:p>
  </tt:div></tt:body>
</tt:tt>
"""
FORMS = {"srt": SRT, "webvtt": WEBVTT, "sbv": SBV, "ass": ASS, "ttml": TTML}


def cues(*texts):
    return "".join(
        f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{text}\n\n" for n, text in enumerate(texts, 1)
    )


def ttml(*paragraphs, root=""):
    return f'<tt xmlns="x" {root}><body><div>{"".join(paragraphs)}</div></body></tt>'


def recase(subtitles, truecase):
    speech = read(subtitles)
    return speech.rewritten(truecase(speech.text))


def mark(subtitles, marked):
    """Put back the speech with marks in it."""
    insertions = [(sign.start(), sign[0]) for sign in re.finditer("[¿?.,]", marked)]
    return read(subtitles).rewritten(marked, insertions)


@pytest.fixture(scope="module")
def english():
    model = starter.capitalizer("en")
    for spelling in "AT&T", "São Paulo", "Ōsaka":
        model.teach(spelling)
    return model.predict_one


@pytest.mark.parametrize("start", ["", "\ufeff"], ids=["plain", "bom"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"], ids=repr)
@pytest.mark.parametrize("name", FORMS)
def test_only_speech_is_touched(name, end, start):
    form = start + FORMS[name].replace("\n", end)
    assert is_subtitles(form.format("we left"))
    assert recase(form.format("wé left"), str.upper) == form.format("WÉ LEFT")


@pytest.mark.parametrize(
    "text", ["", "we left at 10:30", "1\na --> b\n", "the webvtt format", "<tt>we</tt> left"]
)
def test_plain_text_is_not_taken_for_subtitles(text):
    assert not is_subtitles(text)


def test_speech_runs_across_lines_cues_and_tags():
    speech = read(cues("we left\n <i>af</i>ter ", "1984", "{\\an8}the<br>show"))
    assert speech.text == "we left\nafter\n1984\nthe\nshow"


def test_a_cue_number_is_not_speech_even_with_no_empty_line_before_it():
    assert read(cues("we left", "early").replace("\n\n", "\n")).text == "we left\nearly"


@pytest.mark.parametrize(
    "wanted",
    [
        ("We left and", "Man 2: Over here."),
        ("[SPEAKER_00]: We should go", "[SPEAKER_01]: Not yet"),
        ("<v Ann>Ready <v Bo>Not yet", "<v Bo>and not now", "<v.loud Ann>Why"),
        ("We left and", "&gt;&gt; Thank you", "&lrm;- Not yet", "<i>– Why</i>"),
        ("♪ Row the boat ♪", "♪ Bring the nets ♪", "That was lovely."),
        ("We left", "[london traffic]", "<i>(air whooshing)</i>", "[door\r\nslams]", "early"),
        ("We flew to New", "We flew to New\nYork last night.", "York last night.\nIt rained"),
        ("We flew to", "We flew to New", "We flew to New York"),
        (" \nWe<c> saw</c><c> New</c>", "We saw New\n ", "We saw New\nYork<c> at</c><c> last</c>"),
        ("We left", "at six", "and I told you to\nstop.", "Stop.", "It is late", "for tea"),
        ("I said\nno", "nobody came"),
    ],
    ids=repr,
)
def test_labels_songs_sounds_and_rolling_lines_are_cased(english, wanted):
    kept = re.compile(r"(\[[^]]*]|<[^>]*>|&\w+;|\([^)]*\))|(.)")
    for case in str.lower, str.upper:
        given = [kept.sub(lambda m, case=case: m[1] or case(m[2]), cue) for cue in wanted]
        assert recase(cues(*given), english) == cues(*wanted)


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("CAF&Eacute; IN S&Atilde;O PAULO", "Caf&eacute; in S&atilde;o Paulo"),
        ("ask at&amp;t", "Ask AT&amp;T"),
        ("&#233;lan in&nbsp;&#x14d;saka", "&#201;lan in&nbsp;&#x14C;saka"),
        ("IT&#39;S LON&shy;DON &unknown; & &lt;3", "It&#39;s Lon&shy;don &unknown; & &lt;3"),
        ("in &omacr;saka", "In &#332;saka"),
    ],
)
def test_references_are_read_as_characters_and_stay_references(english, given, wanted):
    assert recase(cues(given), english) == cues(wanted)
    assert html.unescape(wanted).lower() == html.unescape(given).lower()


def test_marks_go_beside_their_words_inside_any_tags():
    given = cues("<i>&eacute;l va</i>", "s&iacute; <b>claro</b>", "s&iacute; claro\nque va")
    assert mark(given, "¿Él va?\nSí, claro,\nque va.") == cues(
        "<i>¿&Eacute;l va?</i>", "S&iacute;, <b>claro,</b>", "S&iacute;, claro,\nque va."
    )


@pytest.mark.parametrize(
    ("first", "second", "joint", "silence"),
    [
        ("00:00:58,000 --> 00:00:59,000", "00:01:01,500 --> 00:01:03,000", "\n", 2.5),
        ("00:00:58,000 --> 00:00:59,000", "00:01:02,000 --> 00:01:03,000", "\n\n", 3),
        ("59:58.000 --> 59:59.000", "01:00:00.000 --> 01:00:01.000", "\n", 1),
        ("0:00:01.000,0:00:09.000", "0:00:08.000,0:00:11.000", "\n", 0),
        ("0:00:01.000,0:00:02.000", "0:00:10.000,0:00:11.000", "\n\n", 8),
    ],
)
def test_a_pause_of_three_seconds_starts_a_paragraph(first, second, joint, silence):
    speech = read(f"{first}\nwe left\n\n{second}\nit rained\nall day\n")
    assert (speech.text, speech.pauses) == (f"we left{joint}it rained\nall day", [(7, silence)])


@pytest.mark.parametrize(
    ("first", "second", "root"),
    [
        ('<p begin="00:00:01.0" end="00:00:02.0">a</p>', '<p begin="00:00:03.5">b</p>', ""),
        ('<p begin="1s" dur="1000ms">a</p>', '<p begin="00:00:03:10">b</p>', 'ttp:frameRate="20"'),
        ('<p end="20t">a</p>', '<p><span begin="35t">b</span></p>', 'ttp:tickRate="10"'),
        ('<p end="2s">a</p>', '<div begin="3s"><p begin="15f">b</p></div>', ""),
    ],
)
def test_ttml_has_many_ways_to_give_a_time(first, second, root):
    assert read(ttml(first, second, root=root)).pauses == [(1, pytest.approx(1.5))]


def test_another_agent_name_or_style_starts_a_paragraph():
    said = '<p ttm:agent="a">one</p><p ttm:agent="a">two <span ttm:agent="b">three</span></p>'
    assert read(ttml(said)).text == "one\ntwo\n\nthree"
    assert read(ASS.format("a")).text == "a, a\n\na\na a"


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (ttml("<p>a & b</p>"), "TTML is damaged: .* line 1"),
        (TTML[:-9], "TTML is damaged"),
        ("[Script Info]\nDialogue: 0,soon,later,a", "ASS is damaged: line 2"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(damaged, cause):
    with pytest.raises(RejectedError, match=cause):
        read(damaged)


def test_what_is_learned_has_a_line_for_each_speaker_and_no_sounds():
    speech = read(cues("We left", "(DOOR\nSLAMS)", "early. [SIGHS]", "- Why?\nANN: Rain."))
    lines = [line.split() for line in speech.prose.split("\n")]
    assert lines == [["We", "left", "early."], ["-", "Why?"], ["ANN:", "Rain."]]


_PIECES = ["\n", "\r", " ", "a", "é b", "<i>", "<v a>", "&amp;", "&#233;", cues("a"), "WEBVTT\n"]


@given(st.lists(st.text("ab&#;<>{}\\N:1\n \xad") | st.sampled_from(_PIECES)).map("".join))
def test_any_file_is_put_back_with_only_its_case_changed(text):
    assert recase(text, str) == text
    assert recase(text, str.upper).replace("&#201;", "&#233;").lower() == text.lower()
