import json
import pickle
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

from lstmgui.errors import UserError
from lstmgui.nn.model import weight_shapes
from lstmgui.storage.model_file import load_model, save_model
from lstmgui.storage.pytorch import export_pytorch
from tests.support import assert_same_run, text_run, trained


@cache
def original():
    run = text_run(iterations=12)
    with TemporaryDirectory() as folder:
        save_model(Path(folder, "model.lstm"), run, include_text=True)
        return run, Path(folder, "model.lstm").read_bytes()


def parts():
    """As another tool would edit them, without the checksum."""
    data = original()[1]
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    description = json.loads(header["__metadata__"]["lstmgui"])
    del description["checksum"]
    return {name: tensor.copy() for name, tensor in safetensors.numpy.load(data).items()}, description


def packed(tensors, description):
    return safetensors.numpy.save(tensors, {"lstmgui": json.dumps(description)})


@pytest.fixture
def load(tmp_path):
    def load(data):
        (tmp_path / "model.lstm").write_bytes(data)
        return load_model(tmp_path / "model.lstm").run

    return load


@pytest.mark.parametrize("length", [3, 8, 9, 200, -3000, -1])
def test_a_truncated_file_is_named_so(load, length):
    with pytest.raises(UserError, match="truncated"):
        load(original()[1][:length])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"Once upon a time there was a text.", "not an lstmgui model"),
        (b"PK\x03\x04" + bytes(40), "not an lstmgui model"),
        (safetensors.numpy.save({"weight": np.ones(3)}), "not an lstmgui model"),
        (pickle.dumps([1, 2, 3]), "pickle"),
    ],
    ids=["empty", "text", "zip", "tensors", "pickle"],
)
def test_a_foreign_file_is_named_so(load, data, cause):
    with pytest.raises(UserError, match=cause):
        load(data)


def test_what_is_no_model_file_at_all(tmp_path):
    export_pytorch(tmp_path / "export", original()[0])
    for name, cause in {"absent": "not found", ".": "folder", "export": "export for PyTorch"}.items():
        with pytest.raises(UserError, match=cause):
            load_model(tmp_path / name)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda t, d: (t.clear(), d.clear(), d.update(format=4)), "newer"),
        (lambda t, d: d.update(format="1"), "entry format"),
        (lambda t, d: t.pop("cell.0.Wh"), "cell.0.Wh is missing"),
        (lambda t, d: t.pop("adam.v.affine.b"), "adam.v.affine.b is missing"),
        (lambda t, d: t.update({"affine.W": t["affine.W"].T.copy()}), "affine.W has shape"),
        (lambda t, d: t.update({"cell.0.b": t["cell.0.b"].astype(np.int32)}), "int32"),
        (lambda t, d: t.update({"cell.1.b": t["cell.0.b"]}), "no place for the tensor cell.1.b"),
        (lambda t, d: d["settings"].update(layers=2), "cell.1.Wx is missing"),
        (lambda t, d: d.update(lr_share=2), "entry lr_share"),
        (lambda t, d: d["vocabulary"].pop(), "vocabulary need"),
        (lambda t, d: d["vocabulary"].__setitem__(0, "h"), "entry vocabulary"),
        (lambda t, d: d.update(vocabulary=[str(k) for k in range(100_001)]), "over the limit"),
        (lambda t, d: d["settings"].update(H=10**9), "H is 1000000000"),
        (lambda t, d: d["settings"].update(N=4), "state.0.h has shape"),
        (lambda t, d: d["bookmark"].update(row="1"), "bookmark.row"),
        (lambda t, d: d.update(position=-5), "position"),
        (lambda t, d: d["text"].pop("sha256"), "entry text.sha256"),
        (lambda t, d: d["text"]["reading"].update(clean=1), "entry text.reading.clean"),
        (lambda t, d: d["vocabulary"].append(3), "entry vocabulary is"),
        (lambda t, d: t["cell.0.Wx"].fill(np.nan), "non-finite.*cell.0.Wx"),
        (lambda t, d: t["state.0.c"].fill(np.inf), "non-finite.*state.0.c"),
        (lambda t, d: t["history.train"].fill(np.nan), "non-finite.*history"),
        (lambda t, d: t["adam.v.affine.b"].fill(-1), "adam.v"),
        (lambda t, d: t["text"].fill(65), "does not match its hash"),
        (lambda t, d: d.update(checksum=1), "checksum"),
    ],
)
def test_each_fault_is_refused_by_its_cause(load, edit, cause):
    tensors, description = parts()
    edit(tensors, description)
    with pytest.raises(UserError, match=cause):
        load(packed(tensors, description))


def test_an_edited_file_without_a_checksum_opens(load):
    tensors, description = parts()
    tensors["affine.b"].fill(2)
    description["bookmark"] |= {"row": 99, "later": "addition"}
    assert (load(packed(tensors, description)).model.weights["affine.b"] == 2).all()


def test_a_file_that_would_not_fit_in_memory_is_refused(load, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    monkeypatch.setattr("lstmgui.free_memory.SURELY_FITS", 0)
    with pytest.raises(UserError, match="too large"):
        load(original()[1])


@settings(max_examples=300)
@given(st.randoms(use_true_random=False), st.booleans())
def test_a_flipped_bit_is_refused_or_changes_nothing(load, random, in_header):
    run, data = original()
    end = 8 + int.from_bytes(data[:8], "little") if in_header else len(data)
    damaged = bytearray(data)
    damaged[random.randrange(end)] ^= 1 << random.randrange(8)
    try:
        loaded = load(damaged)
    except UserError:
        return
    assert_same_run(loaded, run)
    assert loaded.material.vocabulary == run.material.vocabulary


def assert_sound_or_refused(load, data, path):
    try:
        run = load(data)
    except UserError:
        return
    shapes = weight_shapes(run.settings.specification, run.material.sizes)
    assert {name: W.shape for name, W in run.model.weights.items()} == shapes
    if run.material.corpus and run.settings.lr < 100:
        assert trained(run, 1).iteration == run.iteration + 1
    save_model(path, run, include_text=True)
    assert_same_run(load_model(path).run, run)


def places(value):
    for key in list(value) if isinstance(value, dict) else range(min(len(value), 2)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


ODD = [
    None,
    True,
    -1,
    0,
    7,
    10**400,
    0.5,
    float("nan"),
    "",
    "rnn",
    "../x",
    "\0",
    "\ud800",
    [],
    [1],
    {},
    {"a": 1},
]


@pytest.mark.slow
def test_no_wrong_or_absent_entry_crashes(load, tmp_path):
    for index in range(len(list(places(parts()[1])))):
        for value in [*ODD, ...]:
            tensors, description = parts()
            holder, key = list(places(description))[index]
            holder[key] = value
            if value is ...:
                del holder[key]
            if index % 2:
                del tensors["text"]
            assert_sound_or_refused(load, packed(tensors, description), tmp_path / "again.lstm")


@settings(max_examples=200)
@given(
    st.data(), st.lists(st.integers(0, 8), max_size=3), st.sampled_from(["f2", "f4", "f8", "i8", "u1", "?"])
)
def test_no_wrong_tensor_crashes_or_loads(load, tmp_path, data, shape, dtype):
    tensors, description = parts()
    tensors[data.draw(st.sampled_from(sorted(tensors)))] = np.ones(shape, dtype)
    assert_sound_or_refused(load, packed(tensors, description), tmp_path / "again.lstm")
