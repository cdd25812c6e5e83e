"""What every stored model promises: a stamp, its settings, copies and migrations."""

import copy
import inspect
import pickle
import zipfile

import pytest

import corpus
from wordtide import Capitalizer, DamagedStateError, LexicalChooser, StateError
from wordtide.casing import Feed
from wordtide.drift import DriftMonitor
from wordtide.japanese import StyleRule
from wordtide.state import Stateful, digest

MODELS = {
    "capitalizer": lambda: Capitalizer(half_life_days=30),
    "chooser": lambda: LexicalChooser(max_topics=9, style_rule=StyleRule(familiar=0.1)),
    "drift": DriftMonitor,
}


def learn(model, seed):
    pages = corpus.japanese if isinstance(model, LexicalChooser) else corpus.english
    for page in pages(25, seed):
        (model.update if isinstance(model, DriftMonitor) else model.learn_one)(page["text"])
    return model


def fingerprint(model):
    return digest(model.to_state())


@pytest.fixture(params=MODELS)
def model(request):
    return learn(MODELS[request.param](), seed=0)


@pytest.mark.parametrize("kind", MODELS)
def test_a_state_names_its_kind_and_every_setting(kind):
    model = MODELS[kind]()
    state, names = model.to_state(), list(inspect.signature(type(model)).parameters)
    assert state["kind"] == kind
    assert list(state["settings"]) == list(model.settings) == names
    assert fingerprint(type(model)(**model.settings)) == fingerprint(model)
    assert all(f"{name}={value!r}" in repr(model) for name, value in model.settings.items())


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))],
    ids=["copy", "deepcopy", "pickle"],
)
def test_a_copy_goes_on_as_the_original_would_and_leaves_it_alone(model, duplicate):
    before = fingerprint(model)
    twin = learn(duplicate(model), seed=1)
    assert fingerprint(model) == before != fingerprint(twin)
    assert fingerprint(learn(model, seed=1)) == fingerprint(twin)


def test_a_saved_file_holds_only_json_and_plain_arrays(model, tmp_path):
    model.save(tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as zipped:
        assert {name.rpartition(".")[2] for name in zipped.namelist()} <= {"json", "npy"}
    assert fingerprint(type(model).load(tmp_path / "model")) == fingerprint(model)


@pytest.mark.parametrize(
    ("stamp", "message"),
    [({"version": 99}, "version 99.*upgrade"), ({"kind": "parser"}, "kind 'parser'")],
)
def test_an_unknown_version_or_kind_is_not_called_damage(model, stamp, message):
    with pytest.raises(StateError, match=message) as refusal:
        type(model).from_state(model.to_state() | stamp)
    assert not isinstance(refusal.value, DamagedStateError)


class Tally(Stateful):
    """A user's model, written with no thought of versions."""

    _part = "tally"

    def __init__(self, step=1):
        self.step, self.steps = step, []

    def to_state(self):
        return {"step": self.step, "steps": self.steps}

    @classmethod
    def from_state(cls, state):
        tally = cls(state["step"])
        tally.steps = state["steps"]
        return tally


def test_a_users_subclass_needs_only_the_two_methods(tmp_path):
    Tally(3).save(tmp_path / "tally")
    tally = copy.deepcopy(Tally.load(tmp_path / "tally"))
    assert (repr(tally), tally.settings) == ("Tally (\n  step=3\n)", {"step": 3})


@pytest.mark.parametrize(
    ("stamp", "steps"), [({}, [2, 3]), ({"version": 2}, [3]), ({"version": 3}, [])]
)
def test_a_state_goes_through_the_migrations_that_it_lacks_in_order(stamp, steps):
    class Third(Tally):
        _migrations = (
            lambda state: state | {"steps": [*state["steps"], 2]},
            lambda state: state | {"steps": [*state["steps"], 3]},
        )

    assert Third.upgraded({"steps": []} | stamp) == {"steps": steps, "kind": "tally", "version": 3}


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda f: pickle.loads(pickle.dumps(f))])
def test_a_copy_of_a_feed_carries_on_by_itself(duplicate):
    model, feed = Capitalizer(), Feed()
    model.caption("we left", feed=feed)
    twin = duplicate(feed)
    model.caption("early.", feed=feed)
    assert model.caption("then", feed=feed).text == "Then"
    assert model.caption("then", feed=twin).text == "then"
