"""Passes of real PyTorch modules, inside a small model that uses their outputs in every way."""

from dataclasses import dataclass

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

D, H, T = 3, 4, 5
LENGTHS = [3, 5, 1]


def make(mode, dtype=torch.float64, **options):
    torch.manual_seed(0)
    if mode == "relu":
        return nn.RNN(D, H, nonlinearity="relu", dtype=dtype, **options)
    return getattr(nn, mode)(D, H, dtype=dtype, **options)


@dataclass
class Pass:
    """With the rows first, whatever the module was given."""

    xs: torch.Tensor
    firsts: list
    output: torch.Tensor
    lasts: list
    loss: torch.Tensor


def run(module, form="batch", given_state=True, seed=1):
    """`form` is "batch", "unbatched" or "packed". The loss reads the output and every last state."""
    random = torch.Generator().manual_seed(seed)
    dtype = module.weight_hh_l0.dtype
    N = 1 if form == "unbatched" else len(LENGTHS)
    cells = module.num_layers * (2 if module.bidirectional else 1)

    def numbers(*shape):
        return torch.randn(*shape, generator=random, dtype=dtype)

    xs = numbers(N, T, D).requires_grad_()
    firsts = [numbers(cells, N, H).requires_grad_() for _ in range(2 if module.mode == "LSTM" else 1)]
    states = [each[:, 0] for each in firsts] if form == "unbatched" else firsts
    hx = tuple(states) if len(states) == 2 else states[0]
    keywords = {"hx": hx} if given_state else {}
    if form == "packed":
        packed, last = module(pack_padded_sequence(xs, LENGTHS, True, enforce_sorted=False), **keywords)
        output = pad_packed_sequence(packed, batch_first=True)[0]
    elif form == "unbatched":
        output, last = module(xs[0], **keywords)
        output = output[None]
    elif module.batch_first:
        output, last = module(xs, **keywords)
    else:
        output, last = module(input=xs.transpose(0, 1), **keywords)
        output = output.transpose(0, 1)
    lasts = list(last) if isinstance(last, tuple) else [last]
    loss = sum((each * numbers(*each.shape)).sin().mean() for each in (output, *lasts))
    return Pass(xs, firsts, output, lasts, loss)
