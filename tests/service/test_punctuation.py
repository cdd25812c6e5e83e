"""Punctuating over HTTP, and scoring it on a user's transcripts."""

import json

import pytest

import corpus
from harness import Server, inspect, run

QUESTION = "thank you very much where did you put it"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("marks") / "state") as server:
        yield server.wait_until_ready()
        server.stop()


def punctuate(server, **fields):
    status, result = server.post("truecase", {"lang": "en", "punctuate": True, **fields})
    assert status == 200, result
    return result


def test_marks_come_with_each_words_offsets_and_only_when_asked(server):
    result = punctuate(server, text=QUESTION)
    assert result["text"] == "Thank you very much. Where did you put it?"
    words = [result["text"][word["start"] : word["end"]] for word in result["words"]]
    assert " ".join(words).lower() == QUESTION
    assert [word["mark"] for word in result["words"] if "mark" in word] == [".", "?"]
    assert punctuate(server, text=QUESTION, punctuate=False)["text"] == QUESTION.capitalize()


def test_a_pause_and_a_new_speaker_are_evidence(server):
    def said(gap, speaker):
        words = ["we", "saw", "the", "film", "last", "night", "was", "fun"]
        starts = [0.3 * n + gap * (n > 3) for n in range(len(words))]
        return [
            {"word": word, "start": start, "end": start + 0.3, "speaker": speaker if n > 3 else "A"}
            for n, (word, start) in enumerate(zip(words, starts, strict=True))
        ]

    assert "film last" in punctuate(server, words=said(0, "A"))["text"]
    assert "film. Last" in punctuate(server, words=said(2, "B"))["text"]


def test_a_sentence_runs_over_the_finals_of_a_feed_until_it_is_closed(server):
    first = punctuate(server, feed="f", text="we went to the")
    second = punctuate(server, feed="f", text="shop and bought some milk", close=True)
    assert (first["text"], first["stable"]) == ("We went to the", 14)
    assert second["text"] == "shop and bought some milk."
    assert punctuate(server, feed="f", text="it was", final=False)["text"] == "It was"


def test_words_beside_text_are_not_read(server):
    result = punctuate(server, text=QUESTION)
    assert punctuate(server, **result)["text"] == result["text"]


@pytest.mark.parametrize(
    ("request_", "named"),
    [
        ({}, "`text`"),
        ({"words": "hello"}, "`words`"),
        ({"words": [{"start": 1}]}, "`word`"),
        ({"words": [{"word": "a", "start": "soon"}]}, "start"),
    ],
)
def test_bad_words_are_refused_with_the_cause(server, request_, named):
    status, refusal = server.post("truecase", {"punctuate": True, **request_})
    assert status == 400
    assert named in refusal["error"]


def test_a_result_says_when_its_language_has_no_model(server):
    swedish = {"text": "presidenten kom till staden i går och talade med grannarna"}
    assert "'sv'" in server.post("truecase", swedish)[1]["warning"]
    assert "warning" not in server.post("truecase", {**swedish, "lang": "pt"})[1]
    assert "warning" not in server.post("truecase", {"text": QUESTION})[1]


def test_a_result_says_when_its_glossary_is_empty(server):
    server.post("feedback", {"lang": "en", "spelling": "iZorb", "glossary": "Toys"})
    mistyped = punctuate(server, text="ask izorb", glossary="tosy")
    assert mistyped["warning"] == "The glossary 'tosy' is empty in this language. There are: toys."
    result = punctuate(server, text="ask izorb", glossary="TOYS")
    assert ("iZorb" in result["text"], "warning" in result) == (True, False)


def test_pages_are_scored_for_their_marks_beside_a_frozen_copy(server):
    for page in corpus.english(40):
        server.post("pages", page)
    learning, frozen = (
        server.metric("wordtide_marks_f1_ratio", lang="en", model=model)
        for model in ("learning", "frozen")
    )
    assert 0.2 < frozen < learning <= 1  # the copy is the starter after one page
    assert learning > 0.5


def test_with_learning_off_the_starter_punctuates(tmp_path):
    state, pages = tmp_path / "state", corpus.write(tmp_path / "pages.jsonl", corpus.english(5))
    run("learn", "--state", state, "--no-learn-punctuation", pages)
    assert "punctuator" not in inspect(state)["models"]["en"]
    refusal = run("learn", "--state", state, "--learn-punctuation", pages, status=1).stderr
    assert "made with no punctuator" in refusal

    transcript = tmp_path / "talk.txt"
    transcript.write_text("Thank you very much. Where did you, put it?")  # a comma too many
    scored = run("eval", "punctuation", "--state", state, "--lang", "en", "--json", transcript)
    rows = {row["measure"]: row for row in json.loads(scored.stdout)["rows"]}
    assert (rows["marks"]["in_reference"], rows["marks"]["f1"]) == (3, 0.8)
    assert (rows["sentence ends"]["f1"], rows["commas"]["recall"]) == (1, 0)
