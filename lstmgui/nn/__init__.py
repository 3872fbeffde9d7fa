"""The network, in NumPy alone, with every gradient derived by hand.

    N  rows in a batch      E  size of an embedding      V  size of the vocabulary
    T  timesteps            H  hidden units              C  labels

Vectors are rows. `dz` is the gradient of the loss with respect to `z`, and has the shape of `z`.
"""
