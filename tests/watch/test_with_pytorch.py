"""`watch` on real PyTorch modules, held against what autograd leaves in the user's own tensors."""

import copy
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

import lstmgui
from lstmgui.errors import UserError
from lstmgui.kinds.watched.corpus import recording_of
from lstmgui.readers.source import open_source
from lstmgui.storage.model_file import load_model

pytestmark = pytest.mark.slow
MODES = ("LSTM", "GRU", "RNN", "relu")


@pytest.fixture(scope="module", autouse=True)
def _with_pytorch():
    """Imported only when these tests run, since that takes seconds."""
    global torch, nn, passes
    torch = pytest.importorskip("torch")
    from torch import nn

    from tests.watch import passes


def assert_close(ours, theirs, tolerance=1e-9):
    theirs = theirs.detach().numpy()
    assert ours.shape == theirs.shape
    assert np.abs(ours - theirs).max() <= tolerance * np.abs(theirs).max()


def in_torch_order(array, module):
    """An LSTM's f, g, i, o as i, f, g, o."""
    if module.mode != "LSTM":
        return array.T
    f, g, i, o = np.split(array.T, 4)
    return np.concatenate([i, f, g, o])


def assert_weights_agree(arrays, module, tolerance=1e-9):
    second_bias = "bh" if module.mode == "GRU" else "b"
    symbols = {"weight_ih": "Wx", "weight_hh": "Wh", "bias_ih": "b", "bias_hh": second_bias}
    expected = set()
    for name, weight in module.named_parameters():
        kind, place = name.split("_l")
        ours = f"grad.cell.{place.replace('_', '.')}.{symbols[kind]}"
        assert_close(in_torch_order(arrays[ours], module), weight.grad, tolerance)
        expected.add(ours)
    assert {name for name in arrays if name.startswith("grad.")} == expected


def hooks_of(module):
    return [*module._forward_hooks, *module._forward_pre_hooks, *module._backward_hooks]


@pytest.mark.parametrize("form", ["batch", "unbatched", "packed"])
@pytest.mark.parametrize("mode", MODES)
def test_every_variant_agrees_with_autograd_and_changes_nothing(mode, form):
    for layers, both, batch_first, bias, given_state in product((1, 3), *[(False, True)] * 4):
        module = passes.make(mode, num_layers=layers, bidirectional=both, batch_first=batch_first, bias=bias)
        twin = copy.deepcopy(module)
        plain = passes.run(twin, form, given_state)
        plain.loss.backward()
        with lstmgui.watch(module) as watched:
            seen = passes.run(module, form, given_state)
            seen.loss.backward()
        random_state = torch.get_rng_state()
        arrays = watched.trace()

        directions = ["", ".reverse"] if both else [""]
        assert_close(np.dstack([arrays[f"cell.{layers - 1}{way}.h"] for way in directions]), seen.output)
        assert_close(sum(arrays[f"cell.0{way}.dx"] for way in directions), seen.xs.grad)
        assert_weights_agree(arrays, module)
        assert watched.difference < 1e-9
        assert not any(array[~arrays["read"]].any() for array in arrays.values() if array.ndim == 3)

        assert torch.equal(torch.get_rng_state(), random_state) and not hooks_of(module)
        assert all(map(torch.equal, (seen.output, *seen.lasts), (plain.output, *plain.lasts)))
        leaves = [[each.xs, *(each.firsts if given_state else ())] for each in (seen, plain)]
        pairs = zip([*leaves[0], *module.parameters()], [*leaves[1], *twin.parameters()], strict=True)
        assert all(torch.equal(ours.grad, theirs.grad) for ours, theirs in pairs)


def test_dh_and_dc_are_what_a_loop_over_cells_gives():
    module = passes.make("LSTM", batch_first=True)
    cell = nn.LSTMCell(passes.D, passes.H).double()
    cell.load_state_dict({name.removesuffix("_l0"): W for name, W in module.state_dict().items()})
    xs = torch.randn(2, 6, passes.D).double()
    with lstmgui.watch(module) as watched:
        _, (h_n, c_n) = module(xs)
        (h_n * c_n).sum().backward()
    states = [None]
    for x in xs.unbind(1):
        states.append(cell(x, states[-1]))
    gradients = torch.autograd.grad((states[-1][0] * states[-1][1]).sum(), sum(states[1:], ()))
    assert_close(watched.trace()["cell.0.dh"], torch.stack(gradients[0::2], 1))
    assert_close(watched.trace()["cell.0.dc"], torch.stack(gradients[1::2], 1))


@pytest.mark.parametrize("mode", MODES)
def test_float32(mode):
    module = passes.make(mode, torch.float32, num_layers=2, bidirectional=True)
    with lstmgui.watch(module) as watched:
        passes.run(module).loss.backward()
    assert watched.trace()["cell.0.h"].dtype == np.float32
    assert_weights_agree(watched.trace(), module, 1e-4)
    assert 0 < watched.difference < 1e-4


def test_each_call_is_kept_and_their_gradients_add_up():
    module = passes.make("LSTM", num_layers=2)
    with lstmgui.watch(module) as watched:
        state = None
        for length in (4, 1, 2):
            output, state = module(torch.randn(length, 2, passes.D).double(), state)
        output.square().sum().backward()
    traces = [watched.trace(call) for call in range(watched.calls)]
    assert [each["h"].shape[1] for each in traces] == [4, 1, 2]
    summed = {name: sum(each[name] for each in traces) for name in traces[0] if name.startswith("grad.")}
    assert_weights_agree(summed, module)
    assert watched.difference < 1e-9
    with pytest.raises(UserError, match="from 0 to 2"):
        watched.trace(3)


def test_a_call_keeps_the_weights_that_it_had(tmp_path):
    module = passes.make("GRU")
    optimizer = torch.optim.SGD(module.parameters(), lr=1)
    before = []
    with lstmgui.watch(module) as watched:
        for _ in range(2):
            before.append(module.weight_hh_l0.detach().clone())
            passes.run(module).loss.backward()
            optimizer.step()
    assert watched.difference < 1e-9
    for call, Wh in enumerate(before):
        watched.save(tmp_path / "pass.lstm", call=call)
        assert_close(load_model(tmp_path / "pass.lstm").run.model.weights["cell.0.Wh"].T, Wh, 0)


@pytest.mark.parametrize("context", ["enable_grad", "no_grad", "inference_mode"])
def test_without_a_backward_pass_there_are_gates_and_no_gradients(context):
    module = passes.make("LSTM")
    with lstmgui.watch(module) as watched, getattr(torch, context)():
        seen = passes.run(module)
    assert_close(watched.trace()["cell.0.h"], seen.output)
    assert "cell.0.f" in watched.trace() and not [name for name in watched.trace() if ".d" in name]
    assert watched.difference < 1e-9


def test_awkward_models():
    """An output that is changed in place, two backward passes, another hook, and a parametrized weight."""
    module = passes.make("LSTM", batch_first=True)
    module.register_forward_hook(lambda module, given, made: (made[0].mul_(2), made[1]))
    with lstmgui.watch(module) as watched:
        output, _ = module(torch.randn(2, 5, passes.D).double())
        output.relu_().sum().backward(retain_graph=True)
        output.square().sum().backward()
    assert_weights_agree(watched.trace(), module)

    spectral_norm = nn.utils.parametrizations.spectral_norm
    normed, twin = (spectral_norm(passes.make("GRU"), "weight_hh_l0") for _ in range(2))
    xs = torch.randn(5, 2, passes.D).double()
    twin(xs)
    with lstmgui.watch(normed) as watched:
        normed(xs)[0].sum().backward()
    assert watched.difference < 1e-9
    assert all(map(torch.equal, normed.buffers(), twin.buffers()))


def test_no_hook_outlives_the_block_even_after_an_error():
    module = passes.make("RNN")
    with pytest.raises(ZeroDivisionError), lstmgui.watch(module) as watched:
        output, _ = module(torch.randn(5, 2, passes.D).double())
        raise ZeroDivisionError
    assert not hooks_of(module) and not output._backward_hooks
    module(torch.randn(5, 2, passes.D).double())
    assert watched.calls == 1


def test_what_cannot_be_replayed_is_refused_with_its_remedy():
    class Own(nn.GRU):
        def forward(self, xs):
            return super().forward(xs)[0]

    for module, remedy in (
        (nn.LSTM(2, 4, proj_size=2), "proj_size=0"),
        (nn.LSTMCell(2, 4), "into an nn.LSTM"),
        (nn.GRUCell(2, 4), "into an nn.GRU"),
        (nn.GRU(2, 2, num_layers=5), "num_layers is 5, and the limit is 4"),
        (nn.RNN(2, 5000, device="meta"), "hidden_size is 5,000"),
        (nn.ModuleDict({"encoder": nn.GRU(2, 2)}), "the part that is one: encoder"),
        ("model.pt", r"watch\(model.lstm\)"),
        (Own(2, 2), "Keep a plain"),
    ):
        with pytest.raises(UserError, match=remedy):
            lstmgui.watch(module)

    module = nn.LSTM(2, 2, num_layers=2, dropout=0.5)
    with pytest.raises(UserError, match=r"eval\(\)"), lstmgui.watch(module):
        module(torch.ones(3, 1, 2))
    with pytest.raises(UserError, match="1,001 timesteps"), lstmgui.watch(module.eval()):
        module(torch.ones(1001, 1, 2))
    with pytest.raises(UserError, match="1,000 calls"), lstmgui.watch(module) as watched:
        for _ in range(1001):
            module(torch.ones(1, 1, 2))
    assert watched.calls == 1000 and not hooks_of(module)
    with lstmgui.watch(module) as watched, pytest.raises(UserError, match="after it"):
        watched.trace()
    with pytest.raises(UserError, match="was not called"):
        watched.trace()


def test_labels_and_saving(tmp_path):
    module = passes.make("GRU")
    path = tmp_path / "pass.lstm"

    def saved_labels():
        watched.save(path)
        return [call.labels for call in recording_of(load_model(path).run).calls]

    with lstmgui.watch(module, labels="ab") as watched:
        passes.run(module, "packed")
        passes.run(module, "unbatched")
    with pytest.raises(UserError, match="3 rows and 5 timesteps"):
        watched.save(path)
    watched.label("abcde")
    assert saved_labels() == [[list("abc"), list("abcde"), ["a"]], [list("abcde")]]
    watched.label(torch.arange(15).reshape(3, 5), call=0)
    assert saved_labels() == [[list("012"), list("56789"), ["10"]], [list("abcde")]]

    path.write_text("notes")
    with pytest.raises(UserError, match="force=True"):
        watched.save(path)
    assert path.read_text() == "notes"
    watched.save(path, force=True)
    code = (
        "import sys; sys.modules['torch'] = None; import lstmgui; "
        "print(lstmgui.load(sys.argv[1]).trace()['cell.0.z'].sum())"
    )
    said = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=True)
    assert float(said.stdout) == watched.trace()["cell.0.z"].sum()


@pytest.mark.parametrize("zipped", [True, False])
def test_a_checkpoint_says_to_use_watch(tmp_path, zipped):
    torch.save(nn.GRU(2, 2).state_dict(), tmp_path / "model.pt", _use_new_zipfile_serialization=zipped)
    for opener in (open_source, load_model):
        with pytest.raises(UserError, match=r"lstmgui\.watch"):
            opener(tmp_path / "model.pt")
