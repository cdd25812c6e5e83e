"""Each format is read back by readers that did not write it. The sample texts are model-written."""

import re
import shutil
import xml.etree.ElementTree as ElementTree
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ttconv.time_code import FPS_29_97, SmpteTimeCode

from caption_readers import by_ffmpeg, by_ttconv
from wordtide.captions import FORMATS, Cue, Layout

FRAME = 1.001 / 30
SAID = {
    "en": ("- It's £5, or 25¢ & $3 < f***!", ">> ♪♪ “Ångström” 2½ 90° ©"),
    "de": ("Ärger über Öl: größere Übel", "für Bären, schön süß."),
    "es": ("¿Qué pasó, Ñoño? ¡Él aún está", "aquí! Ángel, Óscar, Úrsula, Í"),
    "fr": ("« À Noël, où êtes-vous ? » Ça,", "naïf gâteau, île, hôtel, sûr"),
    "it": ("È così: perché più città,", "però c'è. Ì Ò Ù"),
    "nl": ("België, ruïne, coördinatie,", "één reünie. Ë Ï Î Û Ø ø å"),
    "pt": ("São João põe ações à mão.", "Ã Õ Â Ê Ô Ç você avô ™ ® ¥ ÷"),
}
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")


def written(to, cues, lang="en"):
    writer = FORMATS[to](lang)
    return "".join(writer.add([cue]) for cue in cues) + writer.close()


def through_scc(*cues):
    """Check a file's parity and data rate, and return what it shows."""
    text = written("scc", cues)
    lines = [line.split("\t") for line in text.splitlines()[1:] if line]
    assert all(byte.bit_count() % 2 for _, codes in lines for byte in bytes.fromhex(codes))
    spans = [(SmpteTimeCode.parse(at, FPS_29_97).to_frames(), codes.split()) for at, codes in lines]
    assert all(at + len(codes) <= following for (at, codes), (following, _) in pairwise(spans))
    for _, codes in lines:  # no control code is without its twin
        assert not re.search(r"\b[19]\w{3}", re.sub(r"\b([19]\w{3}) \1", "", codes))
    shown = by_ttconv(text, "scc")
    assert all(len(cue.lines) <= 4 and max(map(len, cue.lines)) <= 32 for cue in shown)
    return shown


def words(cues):
    return [word for cue in cues for line in cue.lines for word in line.split()]


def times(cues):
    return [time for cue in cues for time in (cue.start, cue.end)]


@pytest.mark.parametrize(
    ("read", "to", "error"),
    [
        *((by_ttconv, to, 0.0005) for to in ("srt", "vtt", "ttml")),
        (by_ttconv, "scc", FRAME / 2),
        *(pytest.param(by_ffmpeg, to, 0.006, marks=needs_ffmpeg) for to in ("srt", "vtt")),
        # It takes a timecode for the time on a clock, from which drop-frame strays a little.
        pytest.param(by_ffmpeg, "scc", 3 * FRAME, marks=needs_ffmpeg),
    ],
)
def test_another_reader_gets_the_same_words_and_times_in_every_language(read, to, error):
    spans = [(3, 6), (6, 9), (9.2, 12.5), (59.9, 62), (599, 602), (3599.99, 3603), (7261, 7264)]
    said = list(SAID.values())
    cues = [Cue(*span, lines, "Ann") for span, lines in zip(spans, said, strict=True)]
    shown = read(written(to, cues), to)
    assert [cue.lines for cue in shown] == said
    assert times(shown) == pytest.approx(times(cues), abs=error)


@pytest.mark.parametrize("to", FORMATS)
def test_a_file_with_no_cue_is_well_formed(to):
    assert by_ttconv(written(to, []), to) == []


def test_ttml_declares_its_standards_and_language_and_keeps_text_as_text():
    cue = Cue(0, 1, ('</span><b a="1">&amp; ]]>', "4\x005\ufffe6\ud800{x}"))
    text = written("ttml", [cue, Cue(1, 2, ("b",))], "pt")
    root = ElementTree.fromstring(text.encode())
    assert root.get("{http://www.w3.org/XML/1998/namespace}lang") == "pt"
    assert {each.text for each in root.iter("{urn:ebu:tt:metadata}conformsToStandard")} == {
        "urn:ebu:tt:distribution:2018-04",
        "http://www.w3.org/ns/ttml/profile/imsc1/text",
    }
    assert len(set(re.findall('<p xml:id="(.*?)"', text))) == 2
    assert by_ttconv(text, "ttml")[0].lines == (cue.lines[0], "4 5 6 {x}")


def test_only_scc_changes_a_layout():
    assert FORMATS["scc"].fit(Layout()) == Layout(width=32, speakers="chevrons")
    assert FORMATS["scc"].fit(Layout(20, 3, speakers="none")) == Layout(20, 3, speakers="none")
    assert FORMATS["ttml"].fit(Layout()) == Layout()


def test_an_extended_character_follows_one_that_older_decoders_show():
    assert "d580 92a4 92a4 62e5 f280" in written("scc", [Cue(2, 3, ("Über",))])  # U, Ü, Ü, be, r


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("€5, 5€, 1,50 €", "EUR 5, 5 EUR, 1,50 EUR"),
        ("1¼ ¾ 1½ 10² m² 10⁻³ CO₂", "1 1/4 3/4 1½ 10^2 m2 10^-3 CO2"),
        ("−4 2×3 1≠2 ±5 3‰ 5–10", "-4 2x3 1=/=2 +/-5 3 o/oo 5-10"),
        ("1º 45\u202f000 45\xa0000 4\t5", "1° 45 000 45 000 4 5"),
        ("cœur… l’a—b „so“", "coeur... l'a--b \"so“"),
        ("Dvořák Erdoğan Киев e\u0301", "Dvorák Erdogan Kiev é"),
    ],
)
def test_scc_spells_out_what_it_lacks_and_changes_no_figure(said, shown):
    (cue,) = through_scc(Cue(3, 5, (said,)))
    assert cue.lines[0].replace("ʌ", "^") == shown  # ttconv's sign for a caret


@pytest.mark.parametrize(
    ("lines", "rows"),
    [
        (
            ("- The harbour stayed closed for a week,", "and the ferries did not run at all."),
            ("- The harbour stayed closed", "for a week, and the ferries", "did not run at all."),
        ),
        (
            ("- Did the ferries run at all that week?", "- No."),
            ("- Did the ferries run", "at all that week?", "- No."),
        ),
        (("Il a payé ses œufs 12 € en tout.",), ("Il a payé ses oeufs", "12 EUR en tout.")),
        (("Short,", "so its own break stands."), ("Short,", "so its own break stands.")),
    ],
)
def test_scc_wraps_a_cue_again_only_if_a_line_is_too_long(lines, rows):
    assert [cue.lines for cue in through_scc(Cue(3, 7, lines))] == [rows]


def test_a_cue_of_more_than_four_rows_becomes_several_captions():
    cue = Cue(5, 17, ("one two three four five six seven eight nine ten",) * 4)
    shown = through_scc(cue)
    assert (len(shown), words(shown)) == (2, words([cue]))
    assert times(shown) == pytest.approx([5, 11, 11, 17], abs=1)


def test_captions_that_cannot_be_loaded_in_time_are_late_and_then_catch_up():
    full = ("x" * 32, "y" * 32)
    cues = [Cue(0, 1.6, full), Cue(1.6, 2, ("No.",)), Cue(2, 2.5, full), Cue(6, 8, full)]
    shown = through_scc(*cues)
    assert words(shown) == words(cues)
    assert shown[0].start == pytest.approx(40 * FRAME)
    for got, cue in zip(shown, cues, strict=True):
        assert got.end - got.start > (cue.end - cue.start) / 2 - FRAME
    assert times(shown[-1:]) == pytest.approx([6, 8], abs=FRAME / 2)


LINES = st.lists(st.text("abé àüß*♪", min_size=1, max_size=45).filter(str.strip), min_size=1)
STEPS = st.lists(
    st.tuples(st.floats(0, 2), st.floats(0, 4), LINES.map(lambda x: x[:4])), max_size=6
)


@settings(max_examples=60)
@given(STEPS)
def test_scc_loses_nothing_and_is_never_early_however_dense_the_speech(steps):
    cues, now = [], 0
    for gap, seconds, lines in steps:
        cues.append(Cue(now + gap, now := now + gap + seconds, tuple(lines)))
    shown = through_scc(*cues)
    assert "".join(words(shown)) == "".join(words(cues))
    assert times(shown) == sorted(times(shown))
    assert not cues or shown[0].start > cues[0].start - FRAME


@pytest.mark.parametrize("gap", range(0, 70, 3))
def test_a_caption_is_erased_on_time_while_the_next_is_loading(gap):
    cues = [
        Cue(90 * FRAME, 200 * FRAME, ("Ja.",)),
        Cue((200 + gap) * FRAME, 400 * FRAME, SAID["de"]),
    ]
    shown = through_scc(*cues)
    assert (words(shown), times(shown)) == (words(cues), pytest.approx(times(cues)))
