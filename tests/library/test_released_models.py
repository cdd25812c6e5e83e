"""Files that a release saved answer as they did then, and the check would notice if they didn't."""

import io
import json
import zipfile

import numpy as np
import pytest

import released
from wordtide import Capitalizer, LexicalChooser, Punctuator
from wordtide.drift import DriftMonitor

KINDS = {
    "capitalizer": Capitalizer,
    "paper-capitalizer": Capitalizer,
    "chooser": LexicalChooser,
    "monitor": DriftMonitor,
}


def differences(name, path):
    found = released.examine_model(KINDS[name].load(path))
    return list(released.differences(released.recorded(name), found))


@pytest.mark.parametrize("name", KINDS)
def test_a_released_file_answers_and_learns_on_as_it_did(name, tmp_path):
    assert not differences(name, released.unpack(name, tmp_path))


@pytest.mark.parametrize("name", KINDS)
def test_saving_it_again_in_todays_format_loses_nothing(name, tmp_path):
    KINDS[name].load(released.unpack(name, tmp_path)).save(tmp_path / "again")
    assert not differences(name, tmp_path / "again")


@pytest.mark.parametrize("kind", [Capitalizer, Punctuator, LexicalChooser, DriftMonitor])
def test_so_does_a_file_of_release_2(kind, tmp_path):
    path = released.unpack(kind.__name__, tmp_path, release=2)
    kind.load(path).save(tmp_path / "again")
    for each in path, tmp_path / "again":
        found = released.examine_model(kind.load(each))
        assert not list(released.differences(released.recorded(kind.__name__, 2), found))


def test_release_2s_sources_keep_their_records_and_can_be_withdrawn(tmp_path):
    def after(sites):
        model = Capitalizer.load(released.unpack("Capitalizer", tmp_path, release=2))
        for n in range(24):
            model.learn_one(f"We met {n} people in OSAKA.", source=f"{sites}{n % 6}.example")
        model.withdraw("blog.example")
        return model.predict_one("we met zorvex in osaka")

    assert (after("news"), after("other")) == ("We met zorvex in OSAKA", "We met zorvex in Osaka")


def test_and_a_word_that_one_of_them_gave_is_still_open(tmp_path):
    model = Capitalizer.load(released.unpack("Capitalizer", tmp_path, release=2))
    for n in range(9):
        model.learn_one(f"We met Zorvex and {n} people.", source=f"other{n}.example")
    assert model.predict_one("we met zorvex") == "We met Zorvex"


def leave_alone(records):
    pass


def zero(records):
    records["values"] = 0


def rehash_one_feature(records):
    """To the model, a feature with a new hash is one whose stored keys no longer match.

    A word has 14 features, so this alters one key in 14.
    """
    records["key"][np.flatnonzero(records["key"])[::14]] ^= 1 << 12


@pytest.mark.parametrize(
    ("array", "alter", "noticed"),
    [
        (["weights", "records"], leave_alone, False),
        (["weights", "records"], zero, True),
        (["patterns"], zero, True),
        (["weights", "records"], rehash_one_feature, True),
    ],
)
def test_the_answers_depend_on_the_stored_weights_and_hashes(array, alter, noticed, tmp_path):
    with zipfile.ZipFile(released.unpack("capitalizer", tmp_path)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    number = json.loads(members["capitalizer/state.json"])["arrays"].index(array)
    records = np.load(io.BytesIO(members.pop(f"capitalizer/{number}.npy")))
    alter(records)
    with zipfile.ZipFile(tmp_path / "altered", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
        with archive.open(f"capitalizer/{number}.npy", "w") as member:
            np.save(member, records)
    found = differences("capitalizer", tmp_path / "altered")
    assert any(line.startswith(".opened.captions") for line in found) == noticed
