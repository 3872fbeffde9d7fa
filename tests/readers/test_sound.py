import numpy as np
import pytest

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.readers.sound import BANDS, band_centres, mel_frames
from lstmgui.readers.source import open_source
from tests.kinds.labelled import encoded, glide, glides
from tests.support import zipped

PLAIN = mel_frames(encoded(glide(400, 1600, 0.3)), "plain.wav")


def distance(frames):
    """In decibels, where the plain recording has any sound."""
    assert abs(len(frames) - len(PLAIN)) <= 1
    count = min(len(frames), len(PLAIN))
    return np.abs(frames[:count] - PLAIN[:count])[PLAIN[:count] > -25].mean()


@pytest.mark.parametrize("hertz", [300, 1000, 3000])
def test_a_tone_lights_its_own_band_every_20_ms(hertz):
    frames = mel_frames(encoded(glide(hertz, hertz, 0.5)), "tone.wav")
    assert frames.shape == (25, BANDS)
    assert set(frames[1:].argmax(axis=1)) == {np.abs(band_centres() - hertz).argmin()}
    assert np.log10((10 ** (frames / 10)).sum(axis=1).max()) == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("rate", [11_025, 16_000, 44_100, 48_000])
def test_the_rate_does_not_matter(rate):
    assert distance(mel_frames(encoded(glide(400, 1600, 0.3, rate), rate), "other.wav")) < 0.3


def test_nor_do_loudness_channels_or_silence_at_the_ends():
    tone = glide(400, 1600, 0.3)
    hiss = np.random.default_rng(0).normal(0, 2e-4, 3333)
    for samples in (tone / 20, np.stack((tone, -tone), axis=1), np.concatenate((hiss, tone, hiss))):
        assert distance(mel_frames(encoded(samples), "other.wav")) < 0.1


@pytest.mark.parametrize("format", ["FLAC", "OGG", "MP3"])
def test_compressed_recordings_are_read(format):
    assert distance(mel_frames(encoded(glide(400, 1600, 0.3, 44_100), 44_100, format), "other")) < 1.5


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"RIFF and then nothing", "cannot be read"),
        (b"", "cannot be read"),
        (encoded(np.zeros(800)), "no sound"),
        (encoded(np.zeros(0)), "no sound"),
        (encoded(np.ones(1000 * limits.MAX_RECORDING_SECONDS + 1) / 2, 1000), "longer than 60 seconds"),
    ],
    ids=["damaged", "empty", "silent", "no samples", "long"],
)
def test_a_bad_recording_is_named(data, words):
    with pytest.raises(UserError, match=rf"bad\.wav .*{words}"):
        mel_frames(data, "bad.wav")


def test_an_archive_is_its_recordings_unless_they_are_few_beside_its_texts(tmp_path):
    path = tmp_path / "sounds.zip"
    path.write_bytes(zipped(glides() | {"README.md": "Tones.", "list.txt": "up_0.wav"}))
    assert {part.suffix for part in open_source(path).parts} == {".wav"}
    path.write_bytes(zipped(glides(takes=1) | {"one.txt": "A story.", "two.txt": "Another."}))
    assert {part.suffix for part in open_source(path).parts} == {".txt"}
