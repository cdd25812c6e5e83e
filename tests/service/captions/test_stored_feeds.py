"""A caption feed goes on from what is stored, and its programmes are kept for a time."""

import json
import lzma
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from feeding import BULLETIN, answerer_of, letters, spoken
from wordtide import StateError
from wordtide_stream.answers import caption
from wordtide_stream.core import clock, limits
from wordtide_stream.core.feed_messages import Envelope
from wordtide_stream.core.rejection import RejectedError, UnavailableError
from wordtide_stream.learning.models import Models
from wordtide_stream.store import changes
from wordtide_stream.store.archive import FeedArchive
from wordtide_stream.web import hls

HOUR, DAY = 3_600, 86_400
STORED = Path(__file__).parents[2] / "fixtures" / "release-3" / "feeds.sqlite.xz"


@pytest.fixture(scope="module")
def models():
    return Models.starters({}, only=["en"])


@pytest.fixture
def archive(tmp_path, time):
    with closing(FeedArchive(tmp_path / "feeds.sqlite")) as archive:
        yield archive


def send(answerer, message, feed="news", answered=True, **options):
    body = json.dumps(message).encode()
    result = caption.answer(answerer, caption.read(body, Envelope(feed, options)))
    if answered:
        caption.delivered(answerer, feed, body)
    return result


def say(answerer, text, feed="news", **options):
    return send(answerer, {"text": text, "lang": "en", "close": True}, feed, **options)


def transcripts(archive, feed="news"):
    return [archive.transcript(each) for each in archive.programmes(feed)]


def whisper_live(text):
    """Each message repeats the completed segments, which only the reader's memory tells."""
    words = text.split()
    done = [
        {"start": f"{n}.000", "end": f"{n + 2}.500", "text": " ".join(words[n : n + 3])}
        | {"completed": True}
        for n in range(0, len(words), 3)
    ]
    return [{"uid": "a", "segments": done[max(n - 5, 0) : n + 1]} for n in range(len(done))]


SPEECH = f"um damn the twenty two {BULLETIN}"


@pytest.mark.parametrize(
    "messages", [spoken(SPEECH), spoken(SPEECH, timed=False), whisper_live(SPEECH)]
)
def test_a_restart_after_every_message_changes_nothing(models, archive, time, messages):
    options = {"lang": "en", "numbers": "1", "width": "20", "fillers": "drop", "profanity": "mask"}
    steady, results = answerer_of(models, archive), {"steady": [], "restarted": []}
    for message in [*messages, {"close": True}]:
        time.now += 0.4
        for feed, answerer in ("steady", steady), ("restarted", answerer_of(models, archive)):
            results[feed].append(send(answerer, message, feed, **options))
        options = {}
    assert results["restarted"] == results["steady"]
    (programme,) = archive.programmes("restarted")
    assert letters(archive.transcript(programme)) == letters(f"**** the 22 {BULLETIN}")
    assert max(len(line) for cue in archive.track(programme) for line in cue.lines) <= 20


def test_a_feed_goes_on_from_its_patches_of_which_only_the_latest_are_kept(models, archive, time):
    answerer, messages = answerer_of(models, archive, "en"), spoken(f"{BULLETIN} " * 3)
    for message in messages[:-1]:
        time.now += 0.4
        send(answerer, message)
    whole, *patches = archive.patches("news")
    assert 10 < len(patches) < len(messages) - 100
    assert max(len(patch.data) for patch in patches) < len(whole.data) / 2
    send(answerer_of(models, archive), messages[-1] | {"close": True})
    assert letters(transcripts(archive)[0]) == letters(f"{BULLETIN} " * 3)


def test_a_message_that_comes_again_after_a_restart_shows_once_and_cuts_no_sentence(
    models, archive, time
):
    first, second = (
        each for each in spoken("we flew to new york last night", utterance=5) if each["final"]
    )
    send(answerer_of(models, archive, "en"), first)
    time.now += 30
    answerer = answerer_of(models, archive)
    send(answerer, first)
    answerer.feeds.sweep(time.now + 1)
    send(answerer, second | {"close": True})
    assert transcripts(archive) == ["We flew to New York last night."]


def test_a_silence_commits_the_last_words_of_a_writer_that_never_comes_back(models, archive, time):
    send(answerer_of(models, archive, "en"), {"partial": "thank you"})
    time.now += 2 * HOUR
    answerer = answerer_of(models, archive)
    answerer.feeds.resume(archive.unfinished([None]), models)
    answerer.feeds.sweep(time.now + 3)
    assert (transcripts(archive), archive.unfinished([None, 0])) == ([""], ["news"])
    answerer.feeds.sweep(time.now + 8)
    assert (transcripts(archive), archive.unfinished([None])) == (["Thank you."], [])


def test_what_the_writer_is_owed_outlasts_a_restart(models, archive):
    answerer = answerer_of(models, archive)
    assert say(answerer, "thank you").committed == "Thank you."
    caption.take_back(answerer, "news")
    owed = [send(answerer_of(models, archive), {"type": "KeepAlive"}).committed for _ in range(2)]
    assert (owed, transcripts(archive)) == (["Thank you.", ""], ["Thank you."])


@pytest.mark.parametrize(("answered", "times"), [(False, 1), (True, 2)])
def test_a_message_whose_answer_a_kill_cut_off_gets_it_when_it_is_sent_again(
    models, archive, answered, times
):
    say(answerer_of(models, archive), "thank you", answered=answered)
    assert say(answerer_of(models, archive), "thank you").committed.strip() == "Thank you."
    assert letters(transcripts(archive)[0]) == ["thank", "you"] * times


def test_a_feed_that_is_deleted_on_air_is_still_masked(models, archive):
    answerer = answerer_of(models, archive)
    say(answerer, "good evening", profanity="mask", mask="zorba")
    answerer.recorder.delete("news", [archive.programmes()[0].id])
    send(answerer, {"text": "damn zorba", "close": True})
    assert [letters(each) for each in transcripts(archive)] == [["****", "*****"]]


def test_a_feed_that_is_on_air_over_kafka_takes_no_message_over_http(models, archive, time):
    over_kafka = caption.read(b'{"partial": "thank you"}', Envelope("news", {}, None, 0, 0))
    caption.answer(answerer_of(models, archive, "en"), over_kafka)
    answerer = answerer_of(models, archive)
    with pytest.raises(RejectedError, match="over Kafka"):
        say(answerer, "thank you")
    time.now += 600
    answerer.feeds.sweep(time.now)
    assert transcripts(archive) == [""]
    assert say(answerer, "thank you").committed == "Thank you."


def test_the_sound_options_of_a_refused_message_can_be_kept(models, archive):
    answerer = answerer_of(models, archive)
    caption.keep_options(answerer, Envelope("news", {"width": "2", "profanity": "mask"}))
    assert letters(say(answerer, "damn").committed) == ["****"]


@pytest.mark.parametrize("restart", [False, True])
def test_an_hour_of_silence_begins_another_programme(models, archive, time, restart):
    answerer = answerer_of(models, archive)
    send(answerer, {"text": "twenty two", "lang": "en"}, numbers="true")
    time.now += HOUR + 1
    later = say(answerer_of(models, archive) if restart else answerer, "twenty two")
    assert (letters(later.committed), later.cues[0].start) == (["twenty", "two"], 0)
    assert [letters(each) for each in transcripts(archive)] == [["twenty", "two"], ["22"]]


def test_messages_without_words_hold_a_programme_open_and_are_seldom_stored(models, archive, time):
    answerer = answerer_of(models, archive)
    say(answerer, "thank you")
    for _ in range(400):
        time.now += 10
        send(answerer, {"type": "KeepAlive"})
    assert len(archive.patches("news")) < 70
    say(answerer_of(models, archive), "thank you")
    assert len(transcripts(archive)) == 1


def test_a_partial_that_is_only_repeated_is_not_stored_again(models, archive):
    answerer, stored = answerer_of(models, archive, "en"), []
    for id, options in enumerate([{}, {}, {"width": "20"}, {}]):
        send(answerer, {"text": "thank you", "final": False, "id": id}, **options)
        stored.append(len(archive.patches("news")))
    assert stored == [1, 1, 2, 2]


def test_a_programme_is_kept_whole_for_its_time_and_an_endless_one_loses_its_start(
    models, archive, time
):
    answerer = answerer_of(models, archive)
    for text in "good morning", "good night":
        say(answerer, text)
        time.now += HOUR - 1
    ended = time.now - HOUR + 1
    archive.expire(ended + 7 * DAY - 1, 7 * DAY)
    assert letters(transcripts(archive)[0]) == ["good", "morning", "good", "night"]
    archive.expire(ended + 7 * DAY + 1, 7 * DAY)
    assert (archive.programmes(), archive.events("news", 0), archive.patches("news")) == (
        [],
        [],
        [],
    )

    for hour in range(26):
        say(answerer, "first" if hour == 0 else "again", "endless")
        time.now += HOUR - 1
    archive.expire(time.now - HOUR + 1, 0.5 * HOUR)
    assert letters(transcripts(archive, "endless")[0]) == ["again"] * 25


def test_a_feed_keeps_its_options_even_if_no_transcript_is_kept(models, archive, time):
    say(answerer_of(models, archive), "damn", profanity="mask")
    archive.expire(time.now + 60, 0)
    assert transcripts(archive) == [""]
    assert letters(say(answerer_of(models, archive), "damn").committed) == ["****"]


def test_a_deleted_programme_leaves_the_disk_and_no_late_change_revives_it(
    models, archive, tmp_path, monkeypatch
):
    answerer, saved = answerer_of(models, archive), []
    monkeypatch.setattr(
        archive, "write", lambda new, write=archive.write: saved.extend(new) or write(new)
    )
    say(answerer, "thank you", "other")
    send(answerer, {"partial": "the zanzibar papers name a witness who", "lang": "en"})
    files = lambda: b"".join(each.read_bytes() for each in tmp_path.iterdir()).lower()  # noqa: E731
    assert b"zanzibar" in files()
    late = saved[-1]
    answerer.recorder.delete("news", [late.programme])
    answerer.recorder.save(msgspec.structs.replace(late, patch=late.patch._replace(id=late.id + 1)))
    answerer.feeds.sweep(clock.now() + 60)
    assert (transcripts(archive), b"zanzibar" in files()) == ([], False)
    assert say(answerer, "thank you").committed == "Thank you."
    assert transcripts(archive) == transcripts(archive, "other") == ["Thank you."]


def test_captions_go_on_while_the_disk_is_full_and_are_stored_afterwards(
    models, archive, monkeypatch
):
    def fail(_):
        raise UnavailableError("database or disk is full")

    answerer, seen = answerer_of(models, archive), []
    with monkeypatch.context() as full, answerer.recorder.audience.joined("news", seen.append):
        full.setattr(archive, "write", fail)
        results = [say(answerer, text) for text in ("good morning", "good night")]
    assert ["cannot be stored" in each.warning for each in results] == [True, True]
    assert (len(seen), len(answerer.recorder.problems.current())) == (2, 1)
    answerer.recorder.retry()
    assert letters(transcripts(archive)[0]) == ["good", "morning", "good", "night"]
    assert (say(answerer, "no").warning, answerer.recorder.problems.current()) == (None, [])


def test_a_feed_that_left_the_memory_goes_on(models, archive, monkeypatch):
    monkeypatch.setattr(limits, "FEEDS", 1)
    answerer = answerer_of(models, archive)
    send(answerer, {"text": "damn", "lang": "en"}, profanity="mask")
    say(answerer, "thank you", "other")
    assert not answerer.feeds.get("news", captions=True)
    assert letters(say(answerer, "damn it").committed) == ["****", "****", "it"]


def test_a_recording_that_is_sent_at_once_leaves_the_playlist_as_it_plays(models, archive, time):
    send(answerer_of(models, archive, "en"), [*spoken(f"{BULLETIN} " * 3), {"close": True}])
    (programme,) = archive.programmes()
    playlists = [hls.playlist(programme, time.now + later, {"token": "a&b"}) for later in (0, 30)]
    assert [re.search(r"SEQUENCE:(\d+)", each)[1] for each in playlists] == ["0", "5"]
    assert f"segments/{int(programme.cued // 2)}.vtt?token=a%26b&programme=" in playlists[0]


def test_a_faulty_state_does_not_block_its_feed(models, archive, caplog):
    patch, _ = changes.WholeState(0, b"").patch_to(1, b'{"aired": 5}')
    archive.write([changes.FeedChange("news", 1, patch, changes.FeedSummary(1), changes.VERSION)])
    assert say(answerer_of(models, archive), "thank you").committed == "Thank you."
    assert "'news' begins anew" in caplog.text


def test_the_feeds_that_version_1_stored_go_on(models, tmp_path, time):
    """That file was left in mid-sentence, by the first 22 of these messages."""
    (file := tmp_path / "feeds.sqlite").write_bytes(lzma.decompress(STORED.read_bytes()))
    with closing(FeedArchive(file)) as archive:
        for message in [*spoken(f"{BULLETIN} damn")[22:], {"close": True}]:
            send(answerer_of(models, archive), message)
        (programme,) = archive.programmes()
        lines = [line for cue in archive.track(programme) for line in cue.lines]
        assert letters(archive.transcript(programme)) == letters(f"{BULLETIN} ****")
    assert (letters(" ".join(lines)), max(map(len, lines)) <= 24) == (
        letters(f"{BULLETIN} ****"),
        True,
    )


def test_the_feeds_of_a_later_release_are_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "feeds.sqlite")) as db:
        db.execute(f"PRAGMA user_version = {changes.VERSION + 1}")
    with pytest.raises(StateError, match="later release"):
        FeedArchive(tmp_path / "feeds.sqlite")
    with pytest.raises(StateError, match="later release"):
        changes.decode(json.dumps({"version": changes.VERSION + 1}).encode())


@pytest.mark.parametrize("lateness", [0, 20])
def test_a_player_that_reads_each_segment_once_gets_every_cue(models, archive, time, lateness):
    answerer, read, shown = answerer_of(models, archive, "en"), 0, {}

    def play(seconds):
        nonlocal read
        time.now += seconds
        answerer.feeds.sweep(time.now)
        (programme,) = archive.programmes("news")
        listed = hls.playlist(programme, time.now, {}, HOUR).count("#EXTINF")
        assert listed >= read
        for number in range(read, listed):
            shown.update(dict.fromkeys(archive.segment(programme, number)))
        read = listed
        return programme

    for start in 0, 30:  # the recogniser falls behind between the two
        for message in spoken(BULLETIN, start=start):
            send(answerer, message)
            play(0.4)
        for _ in range(6 + lateness):
            programme = play(1)
    assert list(shown) == archive.track(programme)
    assert letters(" ".join(line for cue in shown for line in cue.lines)) == letters(BULLETIN) * 2
    assert archive.segment(programme, read + 1) == []

    live = hls.playlist(programme, time.now + HOUR / 2, {})
    assert ("ENDLIST" in live, "segments/0.vtt" in live, live.count("#EXTINF")) == (
        False,
        False,
        10,
    )
    ended = hls.playlist(programme, time.now + HOUR, {})
    assert (ended.endswith("#EXT-X-ENDLIST\n"), "segments/0.vtt" in ended) == (True, True)
