"""Your own GRU cell, as the book has it. Replace each `= ...`, save, and check it. Forward is checked first.

N rows, E inputs, H units. The weights' columns are three blocks, in the order z, r, h_hat.
"""
# ruff: noqa: F841, RUF059  (some names are unused until the lines are filled in)

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


class GRU:
    def __init__(self, Wx, Wh, b):
        self.params = [Wx, Wh, b]  # (E, 3H), (H, 3H), (3H,)
        self.grads = [np.zeros_like(param) for param in self.params]
        self.cache = None

    def forward(self, x, h_prev):  # (N, E), (N, H)
        (Wxz, Wxr, Wxh), (Whz, Whr, Whh), (bz, br, bh) = (np.hsplit(param, 3) for param in self.params)

        z = ...  # (N, H) update gate
        r = ...  # (N, H) reset gate
        h_hat = ...  # (N, H) candidate: r acts on h_prev before Whh does
        h_next = ...  # (N, H) z lets the candidate in, and 1 - z keeps h_prev

        self.cache = (x, h_prev, z, r, h_hat)
        return h_next

    def backward(self, dh_next):  # (N, H)
        Wx, Wh, b = self.params
        Whz, Whr, Whh = np.hsplit(Wh, 3)
        x, h_prev, z, r, h_hat = self.cache

        da_h = ...  # (N, H) back through h_hat's tanh
        drh = ...  # (N, H) the gradient of r * h_prev
        da_z = ...  # (N, H) back through z's sigmoid; z was used twice
        da_r = ...  # (N, H) back through r's sigmoid
        da = ...  # (N, 3H) side by side
        dWx = ...  # (E, 3H)
        dWh = ...  # (H, 3H) one block was not fed h_prev itself
        db = ...  # (3H,)
        dx = ...  # (N, E)
        dh_prev = ...  # (N, H) a sum: h_prev was used four times

        for grad, value in zip(self.grads, (dWx, dWh, db), strict=True):
            grad[...] = value
        return dx, dh_prev
