"""The script editor's pure modules, run in Chromium on the real rewriter's answers."""

import random
import re
from dataclasses import asdict

import pytest

from harness import Server
from wordtide import LexicalChooser, Rewriter, starter
from wordtide.japanese._paraphrase.dictionary import shipped

LOAD = """
const [names, done] = arguments;
Promise.all(names.map((name) => import(`./static/editor/${name}.js`)))
  .then((modules) => done(void Object.assign(window, ...modules)));
"""
# Plays steps on a draft, and returns its text after each, with a * before each decided place. A
# step is a decision's offset, "undo", "redo", "reload", or [start, end, new text, made by what].
PLAY = """
const [text, steps] = arguments;
let draft = new Draft({ text });
return steps.map((step) => {
  if (step === "reload") draft = new Draft(JSON.parse(JSON.stringify(draft.stored())));
  else if (typeof step === "string") draft[step]();
  else if (typeof step === "number") draft.decide([], { start: step, end: step + 1 });
  else {
    const [from, end, added, by] = step;
    const how = by === "script" ? {} : { from, caret: from + added.length, by };
    draft.write(draft.text.slice(0, from) + added + draft.text.slice(end), how);
  }
  const starts = new Set(draft.notes.map((note) => note.start));
  return [...draft.text].map((each, at) => (starts.has(at) ? "*" : "") + each).join("");
});
"""
# Makes decisions, each with polite endings on or off, and returns the script both ways and what it
# would teach. It returns instead a passage whose polite edits it lacks.
DECIDE = """
const [text, plain, polite, decisions] = arguments;
const draft = new Draft({ text });
let lacking;
const politely = (passage) => polite[passage] ?? ((lacking = passage), []);
const spots = (on) => spotsOf(text, draft.notes, { plain, polite: on && polite[text] }, politely);
for (const [on, at, part, chosen] of decisions) {
  draft.decide([], decisionOn(spots(on).at(at), part, chosen));
}
const scripts = [false, true].map((on) => scriptOf(text, spots(on)));
const lessons = lessonsOf(spots(true), draft.notes).map(({ message }) => Object.values(message));
return lacking ?? [...scripts, lessons];
"""
KEEP = {"wording": None}
LONG = (
    "市は去年の春から町の北の地区で新しい道と橋の工事を実施したが、"
    "近くの住民は朝から晩まで続く工事の大きな音に今も少しも納得していない。"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("logic") / "state", "--blank") as server:
        yield server.wait_until_ready()


@pytest.fixture
def run(page, server):
    page.visit(f"{server.url}/editor")
    page.driver.execute_async_script(LOAD, ["draft", "spots", "lessons", "reasons"])
    return page.driver.execute_script


def test_a_decision_follows_its_place(run):
    for text, steps, expected in [
        ("ab.", [0, [0, 0, "ab."]], "ab.*ab."),
        ("ab.", [0, [3, 3, "ab."]], "*ab.ab."),
        ("ab.ab.", [3, [0, 3, ""]], "*ab."),
        ("ab.ab.", [3, [3, 6, ""]], "ab."),
        ("ab.", [0, [1, 2, "", "key"], [1, 1, "c", "key"]], "*ac."),
        ("ab.cd.", [0, [0, 3, ""], [3, 3, "ab."], [6, 6, "ab."]], "cd.*ab.ab."),
        ("ab.cd.", [0, [0, 3, ""], [3, 3, "ab."], "undo", [0, 0, "ab."]], "*ab.cd."),
        ("ab.cd.", [0, [0, 3, ""], [3, 3, "ab.", "ime"]], "cd.ab."),
        ("ab.cd.", [0, [0, 6, ""], [0, 0, "ab.ef."]], "ab.ef."),
        ("ab.cd.", [0, [0, 3, ""], [0, 3, "ef."], [3, 3, "ab."]], "ef.ab."),
        ("ab.", [0, [0, 3, ""], [0, 0, "x", "key"], [1, 1, "ab."]], "x*ab."),
        ("ab.cd.", [0, [0, 6, "ab.cd.e"]], "ab.cd.e"),
        ("ab.cd.", [0, [0, 6, "ab.ef."], "reload", "undo"], "*ab.cd."),
        ("ab.", [0, [1, 2, "", "key"], [0, 1, "", "key"], "undo"], "*ab."),
        ("ab.", [0, [0, 0, "x", "key"], [1, 1, "y", "key"], "undo"], "*ab."),
        ("ab.", [0, 1, "undo"], "*ab."),
        ("ab.", [0, "undo", "undo", "redo"], "*ab."),
        ("ab.", [0, "undo", [3, 3, "x", "key"], "redo"], "ab.x"),
        ("ab.cd.", [0, [0, 0, "ax.", "script"]], "ax.*ab.cd."),
        ("ab.cdefgh.", [0, [0, 10, "ab.stuvwx.", "script"]], "ab.stuvwx."),
    ]:
        assert run(PLAY, text, steps)[-1] == expected, steps


def test_undo_and_redo_pass_only_through_states_that_there_were(run):
    draw = random.Random(1)
    for _ in range(20):
        steps, length, caret = [3, 9], 12, 0
        for _ in range(30):
            caret = draw.choice([caret, caret, draw.randint(0, length)])
            start = max(caret - draw.choice([0, 0, 1, 3]), 0)
            added = draw.choice(["a", "b", "。", "ab。"] + [""] * 4 * (start < caret))
            by = "key" if len(added) + caret - start == 1 else None
            steps.append([start, caret, added, by])
            length, caret = length + len(added) - caret + start, start + len(added)
        states = run(PLAY, "ab。" * 4, [*steps, *["undo"] * 32, "reload", *["redo"] * 32])
        assert set(states) == {"ab。" * 4, *states[:32]}
        assert (states[63], states[-1]) == ("ab。" * 4, states[31])


def test_words_and_endings_are_decided_apart_in_every_kind_of_edit(run):
    def edits(text, polite):
        return list(map(asdict, Rewriter().rewrite(text, polite=polite).edits))

    def decided(text, *decisions):
        polite, result = {}, text
        while isinstance(result, str):
            polite[result] = edits(result, True)
            result = run(DECIDE, text, edits(text, False), polite, decisions)
        return result

    def word(on, chosen, at=-1):
        return [on, at, "word", chosen]

    ending = [True, -1, "ending", KEEP]
    for text, decision, plain, polite in [
        ("本を購入する。", word(True, KEEP), "本を購入する。", "本を購入します。"),
        ("本を購入する。", word(False, KEEP), "本を購入する。", "本を購入します。"),
        ("本を購入する。", ending, "本を買う。", "本を買う。"),
        ("本を購\n入した。", word(True, KEEP), "本を購\n入した。", "本を購\n入しました。"),
        ("対応は迅速だ。", word(False, {"wording": "早い"}), "対応は早い。", "対応は早いです。"),
        ("対応は迅速だ。", word(True, {"wording": "早い"}), "対応は早い。", "対応は早いです。"),
        ("結果は良好。", word(True, KEEP), "結果は良好。", "結果は良好です。"),
        ("結果は良好。", ending, "結果はよい。", "結果はよい。"),
        ("結果は良好。", word(False, {"typed": "上々"}), "結果は上々。", "結果は上々です。"),
        ("昨日、本を購入。", word(True, KEEP), "昨日、本を購入。", "昨日、本を購入しました。"),
        ("腫瘤が増大。", word(False, {"typed": "しこり"}, 0), "しこりが増大。", "しこりが増大。"),
        ("行くこととなる。", word(False, KEEP), "行くこととなる。", "行くこととなります。"),
        ("寝ており、静かだ。", word(False, KEEP), "寝ており、静かだ。", "寝ており、静かです。"),
        (
            "提出しなければならない。",
            word(False, {"wording": "ないといけない"}),
            "出さないといけない。",
            "出さないといけません。",
        ),
    ]:
        assert decided(text, decision)[:2] == [plain, polite], (text, decision)

    assert "工事を実施しました。しかし、" in decided(LONG, word(True, KEEP, 0))[1]
    assert "工事を行いましたが、" in decided(LONG, [True, 0, "ending", KEEP])[1]
    assert decided("本を購入する。", word(True, KEEP), ending)[1] == "本を購入する。"
    assert decided("本を購入する。", word(True, KEEP))[2] == [["購入する", "買う", False]]
    assert decided("本を購入する。", word(True, {"typed": "求める"}))[1:] == ["本を求めます。", []]


def favoured(sentence):
    """Return the word that a sentence of counts shows speech to prefer, if it is one."""
    if found := re.fullmatch(r"Speakers.* said (\S+) (.+), and (\S+) (.+)\.", sentence):
        first, second = (int(re.sub(r"\D", "", count) or 1) for count in found.group(2, 4))
        return found[1] if first > second else found[3]
    found = re.match(r"(?:People say|In speech, people choose) (\S+) \D*([\d.]*)", sentence)
    return found and (found[1] if float(found[2] or 1) >= 1 else "neither")


@pytest.mark.parametrize(
    ("chooser", "topic"), [(starter.chooser, "business"), (LexicalChooser, None)]
)
def test_no_explanation_in_the_whole_dictionary_contradicts_its_edit(run, chooser, topic):
    rewriter = Rewriter(chooser())
    texts = {f"本を{entry.expression}。" for entry in shipped().entries}
    edits = [edit for text in sorted(texts) for edit in rewriter.rewrite(text, topic).edits]
    explain = "return arguments[0].map((e) => e.wordings.map((each) => explainEdit(e, each)))"
    counted = 0
    for edit, explanations in zip(edits, run(explain, list(map(asdict, edits))), strict=True):
        fits = edit.reason == "spoken"
        for wording, (verdict, *grounds) in zip(edit.wordings, explanations, strict=True):
            assert not (edit.applied and "only suggested" in verdict)
            assert ("suits speech" in verdict) == fits
            assert not re.search("stiff|written style" if fits else "fit for|say too", str(grounds))
            if winner := grounds and favoured(grounds[0]):
                counts = edit.comparisons[wording]
                assert (edit.basis, winner) == ("counts", counts.word if fits else counts.wording)
                counted += 1
    assert counted > 1000
