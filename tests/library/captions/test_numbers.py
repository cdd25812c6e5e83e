"""Figures. No test here rests on where the models put a mark outside a figure."""

import random
import re
from decimal import Decimal
from functools import cache
from pathlib import Path

import pytest
from num2words import num2words

from wordtide import NameBook, starter
from wordtide.captions import Captioner, Layout, Result, Settings, Update
from wordtide.captions._figures import find_figures, unfinished
from wordtide.punctuation import Restorer, Word

WORDS = {  # for a decimal point, and before a year
    "en": "point in",
    "de": "komma seit",
    "es": "coma en",
    "fr": "virgule en",
    "it": "virgola nel",
    "nl": "komma in",
    "pt": "vírgula em",
}
LANGS = list(WORDS)
FIGURE = re.compile(r"{(.*?)\|(.*?)}")


def sentences():
    """Yield the language of each sentence, what is said, and what is to be written."""
    text = Path(__file__).with_name("figures.txt").read_text("utf-8")
    for line in text.replace("~", "\N{NO-BREAK SPACE}").splitlines():
        if line.startswith("["):
            lang = line[1:-1]
        elif line and not line.startswith("#"):
            yield lang, FIGURE.sub(r"\1", line), FIGURE.sub(r"\2", line).replace("… ", "")


@cache
def restorer(lang):
    return Restorer(starter.capitalizer(lang), starter.punctuator(lang), lang)


def timed(text):
    """Words take 0.25 s, and "…" is a pause."""
    words, now = [], 0
    for word in text.split(" "):
        words += [Word(word, now, now + 0.25)] * (word != "…")
        now += 0.8 if word == "…" else 0.25
    return words


def figures(words, lang, before=""):
    pauses = [b.start - a.end for a, b in zip([*words[:1], *words], words, strict=False)]
    texts = [word.word for word in words]
    return list(find_figures(texts, lang, before, pauses, restorer(lang).capitalizer))


def replaced(words, found):
    words = list(words)
    for each in reversed(found):
        words[each.start : each.stop] = [each.text]
    return " ".join(words)


def written(text, lang):
    figures = [each for each in find_figures(text.split(), lang) if each.names]
    return replaced(text.split(), figures)


def caption(text, lang="en", *, live=False, names=None, **options):
    captioner = Captioner(restorer(lang), Settings(numbers=True, **options), names=names)
    words, update = timed(text), Update()
    for n in range(1, len(words) + 1) if live else ():
        update += captioner.hear([Result(tuple(words[:n]), final=False)], words[n - 1].end)
    return update + captioner.hear([Result(tuple(words))], words[-1].end) + captioner.close()


def unmarked(text):
    return re.sub(r"¿|(\s?\?|[,.])+(?= |$)", "", text).lower()


@pytest.mark.parametrize(("lang", "said", "expected"), list(sentences()))
def test_figures_are_written_as_viewers_expect_or_left_as_words(lang, said, expected):
    words = timed(said)
    assert replaced([word.word for word in words], figures(words, lang)) == expected


@pytest.mark.parametrize("lang", LANGS)
def test_a_feed_that_commits_at_once_writes_the_figures_of_a_whole_file(lang):
    said = [said for own, said, _ in sentences() if own == lang]
    said = " well ".join(random.Random(1).sample(said, 22))
    live, whole = caption(said, lang, live=True, delay=1), caption(said, lang)
    assert unmarked(live.committed) == unmarked(whole.committed)
    assert len(re.findall(r"\d+", whole.committed)) > 10


@pytest.mark.parametrize("lang", LANGS)
def test_no_figure_changes_once_it_is_no_longer_held(lang):
    for words in (timed(said) for own, said, _ in sentences() if own == lang):
        texts, whole = [word.word for word in words], figures(words, lang)
        for n in range(1, len(words)):
            done = n - max(unfinished(texts[:n], lang), 1)
            early = [each for each in figures(words[:n], lang) if each.stop <= done]
            assert early == whole[: len(early)]
            stop = min([done, *(each.start for each in whole[len(early) :])])
            rest = figures(words[stop:], lang, " ".join(texts[:stop]))
            assert [each.text for each in early + rest] == [each.text for each in whole]


@pytest.mark.parametrize(
    ("said", "held"),
    [
        ("we went to the", 0),
        ("we saw a big", 0),
        ("we sold twenty cars there", 0),
        ("we sold a", 1),
        ("it cost five dollars and", 3),
        ("on march third nineteen", 3),
    ],
)
def test_only_words_that_may_be_in_a_figure_are_held(said, held):
    assert unfinished(said.split(), "en") == held


@pytest.mark.parametrize("lang", LANGS)
def test_the_restorer_neither_marks_nor_recases_a_figure(lang):
    said = " ".join(f"{said} well" for own, said, _ in sentences() if own == lang)
    shown, at = caption(said, lang).committed, 0
    for figure in figures(timed(said), lang):
        for text in figure.names:
            at = shown.find(text[1:], at)
            assert at > 0, text
    assert not re.search(r"\+|\.\.", shown)


@pytest.mark.parametrize("lang", LANGS)
def test_a_figure_stays_on_one_line(lang):
    said = " ".join(f"{said} well" for own, said, _ in sentences() if own == lang)
    said = " ".join(said.split(" ")[-300:])
    cues = caption(said, lang, layout=Layout(width=32)).cues
    lines = "\n".join(line for cue in cues for line in cue.lines)
    assert all(text[1:] in lines for each in figures(timed(said), lang) for text in each.names)


def test_a_decimal_that_a_long_pause_cuts_is_left_as_words():
    assert "nine billion" in caption("it cost four point … … nine billion").committed
    assert "9 billion" in caption("that is my point … … nine billion").committed


def test_a_time_ends_a_text_with_one_dot():
    assert caption("we open at nine a m").committed.endswith(" 9 a.m.")
    assert "9 a.m. on" in caption("we open at nine a m on weekdays").committed


def test_a_german_ordinal_does_not_stop_the_marks():
    said = "am dritten märz kam er an wie geht es dir ich weiß dass er kommt aber sie bleibt"
    assert re.search(r"3\. März .*,", caption(said, "de").committed)


@pytest.mark.parametrize(
    "said", ["It rose from 300 $325 million.", "We open at 9 A.M. on 3/4.", "It is 10:30, or 5%."]
)
def test_a_recognisers_own_figures_are_kept(said):
    assert caption(said).committed == said
    assert not re.search(r"\$\W", caption(said.lower().rstrip(".")).committed)


def test_names_are_written_as_the_pages_write_them():
    book = NameBook("en")
    for _ in range(3):
        book.learn_one("We saw the Zorvex-7 probe, and then the MH370 crew.")
    said = "the zorvex seven probe met the m h three seventy crew"
    assert re.search("Zorvex-7 .* MH370", caption(said, names=book).committed)
    assert not re.search(r"\d", caption(said).committed)


@cache
def spoken(value, lang, **options):
    words = num2words(value, lang="pt_BR" if lang == "pt" else lang, **options)
    return words.replace(",", "").replace("dicotto", "diciotto")  # a slip of the library's


def value_of(text, lang):
    """Read digits with any "million" after them, by the library's word for that."""
    digits, _, scale = text.partition(" ")
    point, comma = ".," if lang == "en" else ",."
    value = Decimal(re.sub(rf"[{comma}\s]", "", digits).replace(point, "."))
    sizes = ((n * 10**k, 10**k) for k in (6, 9, 12) for n in (1, 2))
    named = (size for said, size in sizes if spoken(said, lang).endswith(f" {scale}"))
    return value * (next(named) if scale else 1)


@pytest.mark.parametrize("lang", LANGS)
def test_random_numbers_are_read_back(lang):
    rng, left = random.Random(lang), 0
    sized = (rng.randrange(10, 10 ** rng.randint(2, 9)) for _ in range(300))
    rounded = (rng.randrange(2, 1000) * 10 ** rng.randint(1, 9) for _ in range(100))
    for value in (*range(10, 130), *sized, *rounded):
        said = spoken(value, lang)
        if (text := written(said, lang)) == said:
            left += 1
        else:
            assert value_of(text, lang) == value, said
    assert left < 20  # such as "mille" and "elf"


@pytest.mark.parametrize("lang", LANGS)
def test_random_decimals_years_and_ordinals_are_read_back(lang):
    rng = random.Random(lang)
    point, cue = WORDS[lang].split()
    for _ in range(60):
        whole, places = rng.randrange(2, 1000), f"{rng.randrange(1, 1000):02}"
        digits = " ".join(spoken(int(digit), lang) for digit in places)
        said = f"{spoken(whole, lang)} {point} {digits}"
        assert value_of(written(said, lang), lang) == Decimal(f"{whole}.{places}"), said

        year = rng.randrange(1300, 2100)
        said = spoken(year, lang, to="year").replace("oh-", "oh ")
        assert written(f"{cue} {said}", lang) == f"{cue} {year}"

        rank = rng.randrange(11, 100)
        text = written(said := spoken(rank, lang, to="ordinal"), lang)
        assert text == said or re.fullmatch(rf"{rank}\D+", text), said


def values_shown(said, lang):
    texts = (text for each in figures(timed(said), lang) for text in each.names)
    return {value_of(number, lang) for text in texts for number in text.split(", ")}


@pytest.mark.parametrize("lang", LANGS)
def test_two_numbers_side_by_side_never_become_one(lang):
    rng = random.Random(lang)
    names = {spoken(value, lang).replace("-", " ").rstrip("s") for value in range(1000)}
    for _ in range(500):
        pair = [rng.randrange(2, 10 ** rng.randint(1, 4)) for _ in range(2)]
        one, other = (spoken(value, lang).replace("-", " ") for value in pair)
        assert values_shown(f"{one} … {other}", lang) <= set(pair), pair
        # With no pause, the same words may be just how one number or a year is said.
        same = f"{one} {other}".rstrip("s") in names or pair[0] in (19, 20) or pair[0] % 100 == 0
        if pair[1] < 100 and not same and not (pair[0] > 100 and pair[0] % 10 in (0, 4)):
            assert values_shown(f"{one} {other}", lang) <= set(pair), pair


@pytest.mark.parametrize("word", ["thirty", "one", "point", "a", "1", "hundred and", "oh", "-"])
def test_a_long_run_of_number_words_is_kept(word):
    assert written(said := " ".join([word] * 1000), "en") == said


def test_another_language_is_refused():
    with pytest.raises(ValueError, match="not in 'sv'"):
        written("tjugo", "sv")
