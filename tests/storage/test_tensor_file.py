import json

import numpy as np
import pytest
import safetensors.numpy

from lstmgui.storage import tensor_file
from lstmgui.storage.model_file import save_model
from tests.support import peak_bytes, text_run


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_bytes_are_those_that_safetensors_writes(tmp_path, dtype):
    W = np.arange(15, dtype=dtype).reshape(3, 5)
    tensors = {"text": np.arange(3, dtype=np.uint8), "W.T": W.T, "slice": W[:, ::2], "none": np.empty((0, 4))}
    description = {"vocabulary": ["猫", '"', "\n"]}
    tensor_file.write(tmp_path / "file", tensors, description)
    copies = {name: tensor.copy() for name, tensor in tensors.items()}
    expected = safetensors.numpy.save(copies, {"lstmgui": json.dumps(description)})
    assert (tmp_path / "file").read_bytes() == expected


def test_saving_makes_no_copy_of_the_run(tmp_path):
    run = text_run(iterations=1, H=256)
    assert peak_bytes(lambda: save_model(tmp_path / "m.lstm", run, include_text=True)) < run.state.nbytes / 4
