"""Random numbers from a hash: NumPy does not promise the same stream in every version."""

import hashlib

import numpy as np
from numpy.typing import NDArray


def hashed_random(seed: str, below: int, *shape: int) -> NDArray[np.uint16]:
    data = hashlib.shake_128(seed.encode()).digest(2 * int(np.prod(shape)))
    return np.frombuffer(data, "<u2").reshape(shape) % np.uint16(below)
