"""Your own RNN cell. Replace each `= ...`, save, and check it. Forward is checked first.

N rows, E inputs, H units. `@` is the matrix product.
"""
# ruff: noqa: F841, RUF059  (some names are unused until the lines are filled in)

import numpy as np


class RNN:
    def __init__(self, Wx, Wh, b):
        self.params = [Wx, Wh, b]  # (E, H), (H, H), (H,)
        self.grads = [np.zeros_like(param) for param in self.params]
        self.cache = None

    def forward(self, x, h_prev):  # (N, E), (N, H)
        Wx, Wh, b = self.params

        a = ...  # (N, H) before tanh
        h_next = ...  # (N, H)

        self.cache = (x, h_prev, h_next)
        return h_next

    def backward(self, dh_next):  # (N, H)
        Wx, Wh, b = self.params
        x, h_prev, h_next = self.cache

        da = ...  # (N, H) back through tanh
        dWx = ...  # (E, H)
        dWh = ...  # (H, H)
        db = ...  # (H,)
        dx = ...  # (N, E)
        dh_prev = ...  # (N, H)

        for grad, value in zip(self.grads, (dWx, dWh, db), strict=True):
            grad[...] = value
        return dx, dh_prev
