"""A classifier of sequences in PyTorch. It takes nothing from lstmgui, and so none of its mistakes."""

import torch
from torch import nn


class Classifier(nn.Module):
    """Its weights have the names of an export. With V it reads token ids, and without it E numbers a step."""

    def __init__(self, module, E, H, C, layers=1, bidirectional=False, pool="last", V=None):
        super().__init__()
        self.pool = pool
        self.directions = 2 if bidirectional else 1
        self.embedding = nn.Embedding(V, E) if V else nn.Identity()
        self.rnn = getattr(nn, module)(E, H, layers, batch_first=True, bidirectional=bidirectional)
        self.output = nn.Linear(self.directions * H, C)

    def forward(self, xs, lengths, ts):
        """The loss. With `lengths` of None, the padding is read as if it were real."""
        x = self.embedding(xs)
        if lengths is not None:
            x = nn.utils.rnn.pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False)
        hs, state = self.rnn(x)
        if self.pool == "last":
            h = state[0] if isinstance(state, tuple) else state
            summary = torch.cat(list(h[-self.directions :]), 1)
        elif lengths is None:
            summary = hs.mean(1)
        else:
            summary = nn.utils.rnn.pad_packed_sequence(hs, batch_first=True)[0].sum(1) / lengths[:, None]
        return nn.functional.cross_entropy(self.output(summary), ts)
