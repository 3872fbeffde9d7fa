"""The book's encoder and decoder in PyTorch. It takes nothing from lstmgui, and so none of its mistakes."""

import torch
from torch import nn


class Seq2seq(nn.Module):
    """Its weights have the names of an export."""

    def __init__(self, module, V, E, H, layers=1, attention=True, peeky=False):
        super().__init__()
        self.attention, self.peeky = attention, peeky
        self.encoder, self.decoder = (
            nn.ModuleDict({"embedding": nn.Embedding(V, E), "rnn": getattr(nn, module)(width, H, layers)})
            for width in (E, H * peeky + E)
        )
        self.output = nn.Linear(H * (1 + attention + peeky), V)

    def forward(self, xs, ys, ts, read=None, scored=None):
        """The loss. Time comes first; `read` and `scored` are left out where there is no padding."""
        x = self.encoder["embedding"](xs)
        if read is None:
            hs, state = self.encoder["rnn"](x)
        else:
            packed = nn.utils.rnn.pack_padded_sequence(x, read.sum(0), enforce_sorted=False)
            hs, state = self.encoder["rnn"](packed)
            hs = nn.utils.rnn.pad_packed_sequence(hs, total_length=len(xs))[0]
        h = state[0] if isinstance(state, tuple) else state
        peek = [h[-1].expand(len(ys), -1, -1)] * self.peeky
        start = (h, torch.zeros_like(h)) if isinstance(state, tuple) else h
        seen = [self.decoder["rnn"](torch.cat([*peek, self.decoder["embedding"](ys)], 2), start)[0]]
        if self.attention:
            score = seen[0].transpose(0, 1) @ hs.permute(1, 2, 0)
            if read is not None:
                score = score.masked_fill(~read.T[:, None], -torch.inf)
            seen.insert(0, (score.softmax(2) @ hs.transpose(0, 1)).transpose(0, 1))
        scores = self.output(torch.cat(peek + seen, 2) if len(peek + seen) > 1 else seen[0])
        if scored is not None:
            ts = ts.masked_fill(~scored, -100)
        return nn.functional.cross_entropy(scores.flatten(0, 1), ts.flatten())
