"""PyTorch at the same work as a run."""

import numpy as np
import torch

from lstmgui.kinds.text.dataset import streams_of
from lstmgui.nn.fast import Engine


def torch_layers(model, dropout=0.0):
    """The embedding, LSTM and affine layer, with the model's weights."""
    V, E, H = (model.sizes[name] for name in "VEH")
    weights, cells = {name: torch.tensor(W) for name, W in model.weights.items()}, model.network.cells

    def reordered(name):
        blocks = weights[name].chunk(4, dim=-1)
        return torch.cat([blocks[block] for block in model.cell.torch_order], dim=-1).t()

    embedding, affine = torch.nn.Embedding(V, E), torch.nn.Linear(H, V)
    lstm = torch.nn.LSTM(E, H, len(cells), dropout=dropout if len(cells) > 1 else 0)
    embedding.weight.data.copy_(weights["embedding.W"])
    for layer, cell in enumerate(cells):
        for key, symbol in {"weight_ih": "Wx", "weight_hh": "Wh", "bias_ih": "b"}.items():
            getattr(lstm, f"{key}_l{layer}").data.copy_(reordered(cell.weights[symbol]))
        getattr(lstm, f"bias_hh_l{layer}").requires_grad_(False).zero_()
    if model.specification.tie:
        affine.weight = embedding.weight
    else:
        affine.weight.data.copy_(weights["affine.W"].t())
    affine.bias.data.copy_(weights["affine.b"])
    return embedding, lstm, affine


class TorchRun:
    """The same weights on the same batches."""

    def __init__(self, run):
        self.settings, self.stream, self.position = run.settings, streams_of(run)[0], run.state.position
        carried, cells = run.state.carried, run.model.network.cells
        self.state = tuple(torch.tensor(np.stack([carried[cell.carried[z]] for cell in cells])) for z in "hc")
        self.layers = torch.nn.ModuleList(torch_layers(run.model, run.settings.dropout))
        self.layers.append(torch.nn.Dropout(run.settings.dropout))
        self.weights = [W for W in self.layers.parameters() if W.requires_grad]
        rule = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[run.settings.optimizer]
        self.optimizer = rule(self.weights, lr=run.settings.lr)

    def step(self):
        settings, (embedding, lstm, affine, drop) = self.settings, self.layers
        drop = drop if settings.dropout else lambda values: values
        xs, ts, scored = self.stream.batch(settings.N, settings.T, self.position)
        self.position += settings.T
        hs, state = lstm(drop(embedding(torch.from_numpy(np.ascontiguousarray(xs.T)))), self.state)
        if settings.stateful:
            self.state = tuple(value.detach() for value in state)
        counted = slice(None) if scored is None else torch.from_numpy(scored.T.flatten())
        targets = torch.from_numpy(ts.T.flatten()).long()
        loss = torch.nn.functional.cross_entropy(affine(drop(hs).flatten(0, 1)[counted]), targets[counted])
        self.optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.weights, settings.clip)
        self.optimizer.step()
        return loss.item()


def peer_of(run):
    """PyTorch at the same work. The two draw other masks, so their losses are compared without dropout."""
    peer, batch = TorchRun(run), run.dataset.batch(run.state.position)
    peer.layers.eval()
    loss = Engine(run.model).score(run.model, batch, run.state.carried).loss
    np.testing.assert_allclose(peer.step(), loss, rtol=1e-4)
    peer.layers.train()
    return peer
