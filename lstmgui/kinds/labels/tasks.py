"""Made-up tunes, as recordings. Saved models find them by hash: keep their bytes.

Only whole numbers are used, since a sine's last digit may differ from one machine to another.
"""

import io
import wave
from functools import lru_cache
from itertools import permutations

import numpy as np

from lstmgui.data.hashed_random import hashed_random
from lstmgui.data.tasks import GeneratedTask
from lstmgui.i18n import mark
from lstmgui.kinds.labels.reading import LabelReading
from lstmgui.nn.functions import Array
from lstmgui.readers.archives import File, bundled

RATE = 8000
NOTES = {"do": 523, "mi": 659, "so": 784}  # hertz
TAKES = 60  # of each order of the notes
_SHORTEST = 480  # samples in a note
_LONGEST = 800
_FADE = 80  # samples at each end of a note
_LOUDEST = 12_000
_HISS = 120


def _note(hertz: int, samples: int, loudness: int) -> Array:
    """A triangle wave that fades in and out."""
    time = np.arange(samples, dtype=np.int64)
    phase = time * hertz % RATE
    triangle = np.abs(4 * phase - 2 * RATE) - RATE
    fade = np.minimum(np.minimum(time, time[::-1]), _FADE)
    return triangle * fade * loudness // (RATE * _FADE)


def _tune(order: tuple[str, ...], more: int, seed: str) -> bytes:
    count = len(order) + more
    names = list(NOTES)
    notes = [*order, *(names[pick] for pick in hashed_random(f"{seed} notes", len(names), count)[:more])]
    per_cent = 97 + int(hashed_random(f"{seed} tuning", 7, 1)[0])
    lengths = _SHORTEST + hashed_random(f"{seed} lengths", _LONGEST - _SHORTEST, count)
    loudness = _LOUDEST - hashed_random(f"{seed} loudness", _LOUDEST // 2, count)
    played = zip(notes, lengths.tolist(), loudness.tolist(), strict=True)
    samples = np.concatenate([_note(NOTES[name] * per_cent // 100, *how) for name, *how in played])
    samples += hashed_random(f"{seed} hiss", 2 * _HISS, len(samples)).astype(np.int64) - _HISS

    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(RATE)
        file.writeframes(samples.astype(np.int16).tobytes())
    return data.getvalue()


@lru_cache(maxsize=2)
def tunes(more: int) -> bytes:
    files = []
    for order in permutations(NOTES):
        for take in range(TAKES):
            name = f"{'-'.join(order)}_{take}"
            files.append(File(f"{name}.wav", _tune(order, more, f"tunes {more} {name}")))
    return bundled(files)


LABEL_TASKS = {
    "tunes": GeneratedTask(
        mark("Tunes (sound)"),
        mark(
            "Each tune opens with do, mi and so in some order, which is its label. Random notes may follow."
        ),
        mark("Notes that follow"),
        0,
        range(13),
        tunes,
        LabelReading(),
    ),
}
