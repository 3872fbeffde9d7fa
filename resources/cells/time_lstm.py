"""Your own TimeLSTM: backpropagation through time. Replace each `= ...`, save, and check it.

N rows, T timesteps, E inputs, H units. The check supplies the book's LSTM; paste your own to use that.
"""
# ruff: noqa: B007, RUF059  (some names are unused until the lines are filled in)

import numpy as np
from common.time_layers import LSTM


class TimeLSTM:
    def __init__(self, Wx, Wh, b, stateful=False):
        self.params = [Wx, Wh, b]
        self.grads = [np.zeros_like(param) for param in self.params]
        self.stateful = stateful
        self.layers = []
        self.h = self.c = self.dh = None

    def set_state(self, h, c=None):
        self.h, self.c = h, c

    def reset_state(self):
        self.h = self.c = None

    def forward(self, xs):  # (N, T, E)
        N, T, E = xs.shape
        H = len(self.params[1])
        if self.h is None or not self.stateful:
            self.h = ...  # (N, H)
        if self.c is None or not self.stateful:
            self.c = ...  # (N, H)

        hs = np.zeros((N, T, H))
        self.layers = [LSTM(*self.params) for _ in range(T)]
        for t, layer in enumerate(self.layers):
            self.h, self.c = ...  # one step of the layer
            hs[:, t] = ...  # (N, H)
        return hs

    def backward(self, dhs):  # (N, T, H)
        N, T, H = dhs.shape
        dxs = np.zeros((N, T, len(self.params[0])))
        totals = [np.zeros_like(param) for param in self.params]

        dh, dc = ...  # (N, H), (N, H) what comes back from beyond the last step
        times = ...  # every t, in the order in which the gradient meets them
        for t in times:
            layer = self.layers[t]
            dx, dh, dc = ...  # this step's h was used twice
            dxs[:, t] = ...  # (N, E)
            for k, share in enumerate(layer.grads):
                totals[k] = ...  # every step used the same weights

        for grad, total in zip(self.grads, totals, strict=True):
            grad[...] = total
        self.dh = dh
        return dxs
