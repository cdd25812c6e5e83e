"""A session under any mix of messages, options and restarts."""

import re
from functools import cache
from itertools import pairwise
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from wordtide import starter
from wordtide.captions import Captioner, Layout, Result, Settings, Update
from wordtide.live import Session
from wordtide.punctuation import Restorer, Word
from wordtide.state import Archive, write_archive

WORDS = st.sampled_from(["we", "no", "the", "rain", "new", "york", "telecommunications"])
SPEAKERS = st.sampled_from("ABC")


@cache
def restorer():
    return Restorer(starter.capitalizer("en"), starter.punctuator("en"), "en")


def stored(state):
    """Take a state through a real file, and return it with the file's size."""
    with TemporaryDirectory() as folder:
        write_archive(path := f"{folder}/feed.zip", {"feed": state})
        with Archive(path) as archive, open(path, "rb") as file:  # noqa: PTH123
            return archive.read("feed"), len(file.read())


class Studio(RuleBasedStateMachine):
    """Three people talk at once. One captioner runs straight through; the other is disturbed."""

    def __init__(self):
        super().__init__()
        self.steady, self.disturbed = Captioner(restorer()), Captioner(restorer())
        self.now, self.sent, self.shown = 0.0, [], Update()
        self.partials = {speaker: [] for speaker in "ABC"}
        self.said = {speaker: [] for speaker in "ABC"}

    def both(self, act):
        update = act(self.steady)
        assert act(self.disturbed) == update
        self.shown += update

    def send(self, speaker, final):
        result = Result(self.partials[speaker][:], final, id=len(self.sent))
        self.sent.append((self.now, result))
        self.both(lambda captioner: captioner.hear([result], self.now))

    @rule(speaker=SPEAKERS, texts=st.lists(WORDS, min_size=1, max_size=6), final=st.booleans())
    def speak(self, speaker, texts, final):
        for text in texts:
            self.partials[speaker].append(Word(text, self.now, self.now + 0.3, speaker))
            self.said[speaker].append(text)
            self.now += 0.3
        self.send(speaker, final)
        if final:
            self.partials[speaker] = []

    @rule(speaker=SPEAKERS, text=WORDS)
    def revise_the_last_word(self, speaker, text):
        partial = self.partials[speaker]
        committed = sum(word.speaker == speaker for word in self.shown.words)
        if partial and committed < len(self.said[speaker]):
            partial[-1], self.said[speaker][-1] = partial[-1]._replace(word=text), text
            self.send(speaker, final=False)

    @precondition(lambda self: self.sent)
    @rule(back=st.integers(1, 8))
    def deliver_again(self, back):
        for _, result in (each for each in self.sent[-back:] if each[0] > self.now - 60):
            update = self.disturbed.hear([result], self.now)
            assert update == Update(provisional=self.shown.provisional, turns=self.shown.turns)

    @rule()
    def fall_silent(self):
        self.now += 3
        self.both(Captioner.close)

    @rule(delay=st.integers(1, 6), width=st.integers(10, 50), lines=st.integers(1, 3))
    def change_options(self, delay, width, lines):
        for captioner in self.steady, self.disturbed:
            captioner.use(restorer(), Settings(delay, layout=Layout(width, lines)))

    @rule()
    def save_and_restore(self):
        state, size = stored(self.disturbed.to_state())
        assert size < 40_000
        self.disturbed = Captioner.from_state(state, restorer())

    @invariant()
    def each_speaker_has_shown_all_their_words_once(self):
        for speaker, said in self.said.items():
            texts = [word.word for word in self.shown.words if word.speaker == speaker]
            texts += [turn.text for turn in self.shown.turns if turn.speaker == speaker]
            assert re.findall("[a-z]+", " ".join(texts).lower()) == said
        assert self.steady.due == self.disturbed.due

    def teardown(self):
        self.both(Captioner.close)
        cues = self.shown.cues
        assert all(earlier.end <= later.start for earlier, later in pairwise(cues))
        lines = "".join(line for cue in cues for line in cue.lines)
        assert re.sub(r"\W", "", lines) == re.sub(r"\W", "", self.shown.committed)


TestStudio = Studio.TestCase
TestStudio.settings = settings(max_examples=60, stateful_step_count=30)


UPDATES = st.tuples(st.lists(WORDS, max_size=8).map(" ".join), st.booleans(), st.booleans())


@given(st.lists(UPDATES, max_size=8))
@settings(max_examples=40)
def test_a_text_feed_may_start_and_stop_adding_marks_and_be_restored_at_any_update(updates):
    def answer(session, text, final, marks):
        if marks:
            result = restorer().update(session, text, final=final)
        else:
            result = restorer().capitalizer.caption(text, feed=session, final=final)
        return result.text, result.stable

    steady = disturbed = Session()
    for update in updates:
        disturbed = Session.from_state(stored(disturbed.to_state())[0])
        text, stable = answer(steady, *update)
        assert answer(disturbed, *update) == (text, stable)
        assert re.sub("[,.?]", "", text).lower() == update[0]


def test_a_sentence_goes_on_when_a_feed_starts_or_stops_adding_marks():
    session, model = Session(), restorer()
    assert model.capitalizer.caption("we walked", feed=session).text == "We walked"
    assert model.update(session, "to the").text == "to the"
    assert model.capitalizer.caption("station", feed=session).text == "station"
