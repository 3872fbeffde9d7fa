"""Your own LSTM cell. Replace each `= ...`, save, and check it. Forward is checked first.

N rows, E inputs, H units. `np` and `sigmoid` are here to use; `@` is the matrix product.
"""
# ruff: noqa: F841, RUF059  (some names are unused until the lines are filled in)

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


class LSTM:
    def __init__(self, Wx, Wh, b):
        self.params = [Wx, Wh, b]  # (E, 4H), (H, 4H), (4H,)
        self.grads = [np.zeros_like(param) for param in self.params]
        self.cache = None

    def forward(self, x, h_prev, c_prev):  # (N, E), (N, H), (N, H)
        Wx, Wh, b = self.params
        H = h_prev.shape[1]

        a = ...  # (N, 4H) its columns are four blocks, in the order f, g, i, o
        f = ...  # (N, H) forget gate
        g = ...  # (N, H) candidate
        i = ...  # (N, H) input gate
        o = ...  # (N, H) output gate
        c_next = ...  # (N, H)
        h_next = ...  # (N, H)

        self.cache = (x, h_prev, c_prev, f, g, i, o, c_next)
        return h_next, c_next

    def backward(self, dh_next, dc_next):  # (N, H), (N, H)
        Wx, Wh, b = self.params
        x, h_prev, c_prev, f, g, i, o, c_next = self.cache

        do = ...  # (N, H)
        dc = ...  # (N, H) a sum: c_next was used twice
        df = ...  # (N, H)
        dg = ...  # (N, H)
        di = ...  # (N, H)
        dc_prev = ...  # (N, H)
        da = ...  # (N, 4H) each block back through its sigmoid or tanh, then side by side
        dWx = ...  # (E, 4H)
        dWh = ...  # (H, 4H)
        db = ...  # (4H,)
        dx = ...  # (N, E)
        dh_prev = ...  # (N, H)

        for grad, value in zip(self.grads, (dWx, dWh, db), strict=True):
            grad[...] = value
        return dx, dh_prev, dc_prev
