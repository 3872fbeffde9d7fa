"""From a recording's bytes to mel frames.

Everything is in hertz and seconds, and relative to the loudest moment. So the sampling rate, the number of
channels, the loudness and any silence at the ends make no difference.
"""

import io
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import tr

Numbers = NDArray[np.float32]

WINDOW_SECONDS = 0.032
HOP_SECONDS = 0.020
BANDS = 24
LOWEST_HERTZ = 50
HIGHEST_HERTZ = 4000
QUIET_DECIBELS = -35  # a frame this far under the loudest is trimmed, if it is at either end
FLOOR_DECIBELS = -60  # a band is never taken to be quieter, so faint noise and true silence look alike

_QUIET_SAMPLE = 0.005  # of the peak
_LOWEST_RATE = 1000
_BLOCK = 2**16  # samples


def mel_frames(data: bytes, name: str) -> Numbers:
    """(T, BANDS): each band's power in decibels, where the loudest frame has 0 in all."""
    samples, rate = _decoded(data, name)
    power = _band_power(_without_silent_ends(samples, name), rate)
    loudness = power.sum(axis=1)
    loudest = loudness.max()
    if not loudest > 0:
        raise _silent(name)
    heard = np.flatnonzero(loudness >= loudest * _ratio(QUIET_DECIBELS))
    shares = power[heard[0] : heard[-1] + 1] / loudest
    return (10 * np.log10(shares + _ratio(FLOOR_DECIBELS))).astype(np.float32)


def band_centres() -> Numbers:
    """In hertz."""
    return _band_edges()[1:-1]


def _ratio(decibels: float) -> float:
    return 10 ** (decibels / 10)


def _decoded(data: bytes, name: str) -> tuple[Numbers, int]:
    """The samples as (channels, time), and how many there are to a second."""
    import soundfile

    blocks = []
    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            rate = file.samplerate
            # By blocks, since a header may give a wrong length, or none.
            while len(block := file.read(_BLOCK, "float32", always_2d=True)):
                blocks.append(block)
                _check_length(sum(map(len, blocks)) / rate, name)
    except soundfile.SoundFileError as error:
        raise _unreadable(name) from error
    if not blocks:
        raise _silent(name)
    samples = np.concatenate(blocks).T
    if rate < _LOWEST_RATE or not np.isfinite(samples).all():
        raise _unreadable(name)
    return samples, rate


def _without_silent_ends(samples: Numbers, name: str) -> Numbers:
    """Scaled to its peak. The windows then start with the sound, however long the silence before it was."""
    sizes = np.abs(samples).max(axis=0)
    peak = sizes.max()
    if not peak:
        raise _silent(name)
    heard = np.flatnonzero(sizes >= _QUIET_SAMPLE * peak)
    return samples[:, heard[0] : heard[-1] + 1] / peak


def _band_power(samples: Numbers, rate: int) -> Numbers:
    width = round(WINDOW_SECONDS * rate)
    padded = np.pad(samples, ((0, 0), (width // 2, width)))
    starts = np.arange(0, samples.shape[1], HOP_SECONDS * rate).round().astype(int)
    windows = sliding_window_view(padded, width, axis=1)[:, starts]
    spectra = np.fft.rfft(windows * _hann(width))
    power = np.square(np.abs(spectra)).sum(axis=0)  # over the channels
    return power @ _mel_filters(width, rate)


@lru_cache(maxsize=8)
def _hann(width: int) -> Numbers:
    return np.hanning(width + 1)[:-1].astype(np.float32)


def _band_edges() -> Numbers:
    """Evenly spaced on the mel scale, which follows how far apart the ear takes two pitches to be."""
    lowest, highest = np.log1p(np.array([LOWEST_HERTZ, HIGHEST_HERTZ]) / 700)
    return (700 * np.expm1(np.linspace(lowest, highest, BANDS + 2))).astype(np.float32)


@lru_cache(maxsize=8)
def _mel_filters(width: int, rate: int) -> Numbers:
    """(frequencies, BANDS): a triangle for each band, from the centre below it to the centre above."""
    hertz = np.fft.rfftfreq(width, 1 / rate)
    edges = _band_edges()
    triangles = [np.interp(hertz, edges[band : band + 3], (0, 1, 0)) for band in range(BANDS)]
    return np.stack(triangles, axis=1).astype(np.float32)


def _check_length(seconds: float, name: str) -> None:
    if seconds > limits.MAX_RECORDING_SECONDS:
        message = tr(
            "{name} is longer than {limit} seconds, the limit for a recording. Shorten it, or take it out.",
            name=name,
            limit=limits.MAX_RECORDING_SECONDS,
        )
        raise UserError(message)


def _unreadable(name: str) -> UserError:
    return UserError(
        tr("{name} cannot be read as a recording. Save it again as WAV, FLAC, Ogg or MP3.", name=name)
    )


def _silent(name: str) -> UserError:
    return UserError(tr("{name} has no sound in it. Record it again, or take it out.", name=name))
