"""Small labelled data: model-written sentences, and tones that glide up or down."""

import io
from itertools import product
from pathlib import Path

import numpy as np
import soundfile

from lstmgui.data.material import Material
from lstmgui.kinds.labels.reading import LabelReading
from lstmgui.readers.archives import File, bundled
from lstmgui.readers.source import Source, open_source, typed_source
from tests.support import default_run, zipped

_WORDS = {"glad": ("fine", "bright", "kind", "calm"), "sad": ("grim", "cold", "dull", "harsh")}
_THINGS = ("day", "walk", "song", "harbour", "letter")
SENTENCES = [
    (f"{start} {word} {thing}", label)
    for start, thing in product(("a", "what a very"), _THINGS)
    for label, words in _WORDS.items()
    for word in words
]
MOODS = "".join(f"{text}\t{label}\n" for text, label in SENTENCES)


def glide(start, end, seconds=0.2, rate=8000):
    """Samples of a tone that goes from one pitch to another."""
    time = np.arange(round(seconds * rate)) / rate
    phase = 2 * np.pi * (start * time + (end - start) * time**2 / (2 * seconds))
    return 0.5 * np.sin(phase) * np.sin(np.pi * time / seconds) ** 0.5


def encoded(samples, rate=8000, format="WAV"):
    data = io.BytesIO()
    soundfile.write(data, samples, rate, format=format)
    return data.getvalue()


def glides(name="{label}_{take}.wav", takes=15):
    """By file name."""
    files = {}
    for take in range(takes):
        low = 400 + 10 * take
        seconds = 0.12 + 0.01 * take
        files[name.format(label="up", take=take)] = encoded(glide(low, 3 * low, seconds))
        files[name.format(label="down", take=take)] = encoded(glide(3 * low, low, seconds))
    return files


GLIDES = zipped(glides())
RECORDING = open_source(Path(__file__).parent / "fixtures" / "rising.wav")


def _run_on(source, settings):
    material = Material.read(source, LabelReading())
    return default_run(material, **{"N": 8, "E": 6, "H": 6} | settings)


def mood_run(text=MOODS, **settings):
    return _run_on(typed_source(text), settings)


def glide_run(**settings):
    return _run_on(
        Source("glides.zip", bundled([File(*each) for each in glides().items()]), "file"), settings
    )
