import numpy as np
import pytest

from wordtide import DamagedStateError
from wordtide.state import Archive, digest, write_archive


def sample():
    return {
        "weights": np.arange(12, dtype=np.float32).reshape(3, 4),
        "nested": {
            "a/../b": np.array([], np.uint64),
            "words": ["当該", "\ud800"],
            "rate": 0.1 + 0.2,
        },
    }


def read(path):
    with Archive(path) as archive:
        return archive.read("model")


@pytest.mark.parametrize("compress", [False, True])
def test_a_state_comes_back_bit_for_bit(tmp_path, compress):
    write_archive(tmp_path / "state", {"model": sample()}, compress=compress)
    state = read(tmp_path / "state")
    assert state["nested"]["words"] == ["当該", "\ud800"]
    assert state["weights"].flags.writeable
    assert digest(state) == digest(sample())


@pytest.mark.parametrize(
    "weights",
    [
        np.arange(12, dtype=np.float32).reshape(4, 3),
        np.arange(12, dtype=np.float32).reshape(3, 4).view(np.int32),
        np.arange(1, 13, dtype=np.float32).reshape(3, 4),
    ],
)
def test_the_digest_tells_shape_type_and_content_apart(weights):
    assert digest({**sample(), "weights": weights}) != digest(sample())


@pytest.mark.parametrize("compress", [False, True])
def test_no_damaged_byte_goes_unnoticed_if_it_matters(tmp_path, compress):
    path = tmp_path / "state"
    write_archive(path, {"model": sample()}, compress=compress)
    sound, noticed = path.read_bytes(), 0
    for at in range(len(sound)):
        for mask in (0x01, 0x80):
            path.write_bytes(sound[:at] + bytes([sound[at] ^ mask]) + sound[at + 1 :])
            try:
                assert digest(read(path)) == digest(sample())
            except DamagedStateError:
                noticed += 1
    assert noticed > len(sound)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_archive(tmp_path / "state", {"model": sample()})
    with pytest.raises(TypeError, match="array of references"):
        write_archive(tmp_path / "state", {"model": {"objects": np.array([{}])}})
    assert digest(read(tmp_path / "state")) == digest(sample())
    assert [path.name for path in tmp_path.iterdir()] == ["state"]
