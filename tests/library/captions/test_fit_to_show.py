"""Fillers, masks and live cues, through a captioner. The examples are model-written."""

import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide import starter
from wordtide.captions import Captioner, Layout, Result, Settings, Update
from wordtide.punctuation import Restorer, Word


@cache
def restorer(lang="en"):
    return Restorer(starter.capitalizer("en"), starter.punctuator("en"), lang)


def with_glossary(*entries):
    capitalizer = restorer().capitalizer.with_glossary("show")
    for spelling, *heard_as in entries:
        capitalizer.teach(spelling, heard_as=heard_as)
    return Restorer(capitalizer, restorer().punctuator, "en")


def timed(text, speaker=None, start=0):
    words = enumerate(text.split(), start)
    return [Word(word, 0.3 * n, 0.3 * (n + 1), speaker) for n, word in words]


def whole(text, models=None, **options):
    captioner = Captioner(models or restorer(), Settings(**options))
    return captioner.hear([Result(timed(text))]) + captioner.close()


def word_by_word(text, models=None, **options):
    """Return every update of a feed that is stored and restored after each word."""
    models, words, updates = models or restorer(), timed(text), []
    captioner = Captioner(models, Settings(**options))
    for n in range(1, len(words) + 1):
        updates.append(captioner.hear([Result(words[:n], final=n == len(words))], 0.3 * n))
        captioner = Captioner.from_state(captioner.to_state(), models)
    return [*updates, captioner.close()]


def bare(text):
    return re.sub(r"[,.?¿]", "", text).lower().strip()


@pytest.mark.parametrize(
    ("lang", "said", "shown"),
    [
        ("en", "um i i i think the uh the dog er left", "i think the dog left"),
        ("en", "so we were we were in the in the th- the yard", "so we were in the yard"),
        ("en", "and it it rained in in june", "and it rained in june"),
        ("de", "äh ich ich bin ähm um acht da", "ich bin um acht da"),
        ("es", "eh el el perro em no vino", "el perro no vino"),
        ("fr", "euh je je suis heu là", "je suis là"),
        ("it", "ehm il il cane eeh dorme", "il cane dorme"),
        ("nl", "eh ik ik ben uhm er", "ik ben er"),
        ("pt", "ahn eu eu vi hum um cão", "eu vi um cão"),
    ],
)
def test_hesitations_and_stammers_are_dropped_only_on_request(lang, said, shown):
    assert bare(whole(said, restorer(lang), fillers="drop").committed) == shown
    assert bare(whole(said, restorer(lang)).committed) == said


@pytest.mark.parametrize(
    ("lang", "said"),
    [
        ("en", "she had had it said that that was very very far from bora bora"),
        ("en", "no no no dial five five five in twenty twenty or spell a a r o n"),
        ("en", "i told you you can log in in a day and what it is is a plan a a good one"),
        ("en", "what do we do we go on and on and on thank you thank you"),
        ("en", "ah uh huh uh oh mm hmm to err in the er by 5 mm eh pre- and post-war"),
        ("de", "er kommt eh um acht mit denen die die uhr haben"),
        ("fr", "eh bien nous nous levons et vous vous couchez"),
        ("it", "eh sì piano piano a poco a poco"),
        ("nl", "ik weet dat dat er is als je je wast"),
        ("pt", "ah um dia em que se se quiser"),
    ],
)
def test_what_was_meant_stays(lang, said):
    assert bare(whole(said, restorer(lang), fillers="drop").committed) == said


@pytest.mark.parametrize("delay", [1, 4])
@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Um, we, uh, went home.", "We went home."),
        ("We went, uh. Um, then it rained.", "We went. Then it rained."),
        ("Well, uh, that is late. Is it, um?", "Well, that is late. Is it?"),
        ("When it rained, um, we left.", "When it rained, we left."),
        ("The, the dog left. We were, we were sad.", "The dog left. We were sad."),
        ('She said, "Um, go home."', 'She said, "Go home."'),
        ("Take 20, uh, 30 of them.", "Take 20, 30 of them."),
        ("Um, iPhones sell.", "iPhones sell."),
        ('He said, "Um" at UM. Hmm? So did I. I left.', None),
    ],
)
def test_a_recognisers_marks_close_up_and_its_capitals_move(said, shown, delay):
    assert whole(said, fillers="drop").committed == (shown or said)
    updates = word_by_word(said, fillers="drop", delay=delay)
    assert sum(updates, Update()).committed == (shown or said)


def test_a_name_or_a_figure_is_read_across_a_filler():
    models, said = with_glossary(("QuorVex", "core vex")), "um core uh vex sold forty um five"
    assert bare(whole(said, models, fillers="drop", numbers=True).committed) == "quorvex sold 45"


def test_another_speaker_does_not_stammer_for_the_first():
    captioner = Captioner(restorer(), Settings(fillers="drop"))
    update = captioner.hear([Result(timed("so do we", "A") + timed("we know", "B", 3))])
    assert bare((update + captioner.close()).committed) == "so do we we know"


def test_nothing_but_fillers_shows_nothing_and_does_not_pile_up():
    captioner = Captioner(restorer(), Settings(fillers="drop"))
    for n in range(40):
        assert captioner.hear([Result(timed("um uh um", start=3 * n))], n) == Update()
        assert len(captioner.session.backlog.words) < 50
    assert (captioner.close(), captioner.due) == (Update(), None)


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from(["we", "were", "in", "the", "it", "and", "uh", "huh", "th-", "dog"]),
        max_size=12,
    ),
    st.integers(1, 4),
)
def test_the_same_words_stay_live_as_in_a_file(words, delay):
    text = " ".join(words)
    updates = word_by_word(text, fillers="drop", delay=delay, live=True)
    assert bare(sum(updates, Update()).committed) == bare(whole(text, fillers="drop").committed)


@pytest.mark.parametrize(
    ("lang", "said", "shown"),
    [
        ("en", 'Oh, "shit!" The bitch\'s gone.', 'Oh, "****!" The *****\'s gone.'),
        ("en", "We assess a cocktail in Scunthorpe with Dick Cheney.", None),
        ("en", "Thanks, Dick, that is all.", None),
        ("de", "So ein Scheißwetter, Herr Marsch.", "So ein ************, Herr Marsch."),
        ("es", "¡Jódete con el cono!", "¡****** con el cono!"),
        ("fr", "Voilà l'enculé du pique-nique.", "Voilà l'****** du pique-nique."),
        ("it", "Che cazzata, porco dio.", "Che *******, ***** ***."),
        ("nl", "Wat een kutweer, hoera.", "Wat een *******, hoera."),
        ("pt", "Foda-se o curso.", "****-se o curso."),
    ],
)
def test_swear_words_are_masked_only_on_request_and_their_marks_stay(lang, said, shown):
    updates = word_by_word(said, restorer(lang), profanity="mask", delay=1)
    assert sum(updates, Update()).committed.lower() == (shown or said).lower()
    assert whole(said, restorer(lang)).committed.lower() == said.lower()


@pytest.mark.parametrize("live", [False, True])
def test_no_update_holds_a_masked_word_even_in_parts(live):
    models = with_glossary(("Forkington", "fucking tonne"), ("Shitville", "sheet villa"))
    options = {"profanity": "mask", "mask": ("shitville",), "layout": Layout(10), "live": live}
    updates = word_by_word("the motherfuckers of fucking tonne and sheet villa", models, **options)
    assert not re.search("fuc|kers|shit", repr(updates), re.IGNORECASE)
    assert sum(updates, Update()).mendings[0].heard == "******* tonne"


def test_a_glossary_spares_a_name_but_no_swear_word():
    models, said = with_glossary(("Dyke",), ("Fucking",)), "we asked dyke about fucking"
    assert bare(whole(said, models, profanity="mask").committed) == "we asked dyke about *******"
    assert bare(whole(said, profanity="mask").committed) == "we asked **** about *******"


def test_a_name_does_not_excuse_the_same_word_beside_it():
    assert whole("Thanks, Dick, you dick.", profanity="mask").committed.endswith("you ****.")


def test_a_users_entries_are_plain_text_in_any_case():
    entries = ("c++", "a.b", "STRASSE", "lark*", "the big red barn door")
    said = "C++ or c, a.b or axb, Straße, larks or skylarks, the big, red barn door, the big one."
    shown = "*** or c *** or axb ****** ***** or skylarks *** *** *** **** **** the big one"
    assert bare(sum(word_by_word(said, mask=entries, delay=1), Update()).committed) == shown


def test_a_mask_that_comes_in_mid_feed_covers_the_words_that_wait():
    captioner = Captioner(restorer(), Settings(delay=2, layout=Layout(10, 4)))
    partial = Result(timed("you motherfuckers are in deep shit", "A"), final=False)
    assert "motherfuckers" in captioner.hear([partial]).committed
    captioner.use(restorer(), Settings(delay=2, layout=Layout(10, 4), profanity="mask"))
    again = captioner.hear([partial])
    assert (again.provisional, again.turns[0].text) == (" deep ****", " deep ****")
    shown = "".join(line for cue in captioner.close().cues for line in cue.lines)
    assert bare(shown).replace(" ", "") == "you*************areindeep****"


def test_a_live_feed_gives_its_cues_sooner_and_the_same_text():
    said = "we all walked down to the old harbour to look for a boat that could take us over"
    late, soon = word_by_word(said, live=False), word_by_word(said, live=True)
    assert word_by_word(said) == soon  # since its partials are shown
    assert not any(update.cues for update in late[:11])
    assert any(update.cues for update in soon[:11])
    lines = [line for update in soon for cue in update.cues for line in cue.lines]
    assert " ".join(lines) == sum(late, Update()).committed


@pytest.mark.parametrize(
    ("make", "options", "cause"),
    [
        (Settings, {"fillers": "on"}, "fillers must be keep or drop"),
        (Settings, {"profanity": True}, "profanity must be keep or mask"),
        (Settings, {"mask": "lark"}, "tuple of words"),
        (Settings, {"mask": ("*",)}, "a letter or a digit"),
        (Settings, {"mask": ("a" * 51,)}, "at most 50 characters"),
        (Settings, {"mask": ("a",) * 201}, "200 entries"),
        (Layout, {"gap": float("nan")}, "gap must be 0 to 1"),
        (Layout, {"speakers": "colour"}, "dash or chevrons or none"),
    ],
)
def test_a_bad_option_is_refused_by_name(make, options, cause):
    with pytest.raises(ValueError, match=cause):
        make(**options)
