import numpy as np
import pytest

from lstmgui.analysis.overfitting import overfitting_since, turning_point
from tests.support import text_run

K = np.arange(50, 10_001, 50.0)
FALLING = 1 + 2 * np.exp(-K / 3000)
SETTLING = 2 + np.exp(-K / 500)
RISING = SETTLING + K / 30_000


def verdicts(held_out, training=FALLING, epoch=100):
    """What is said as each point arrives."""
    held_out, training = np.column_stack((K, held_out)), np.column_stack((K, training))
    return [turning_point(held_out[:count], training[:count], epoch) for count in range(1, len(K) + 1)]


def noise(seed, size, memory=0.0):
    values = np.random.default_rng(seed).normal(0, size, len(K))
    for index in range(1, len(K)):
        values[index] = memory * values[index - 1] + np.sqrt(1 - memory**2) * values[index]
    return values


@pytest.mark.parametrize("seed", range(5))
def test_a_steady_rise_is_told_soon_and_without_flicker(seed):
    curve = RISING + noise(seed, 0.01)
    said = [each is not None for each in verdicts(curve)]
    first = said.index(True)
    assert all(said[first:]) and RISING.argmin() < first and RISING[first] < RISING.min() + 0.08
    assert verdicts(curve)[-1].iteration == K[curve.argmin()]


@pytest.mark.parametrize(("size", "memory"), [(0.005, 0), (0.02, 0), (0.1, 0), (0.01, 0.5)])
def test_noise_on_a_plateau_raises_no_alarm(size, memory):
    for seed in range(5):
        assert not any(verdicts(SETTLING + noise(seed, size, memory)))


def test_a_spike_a_rate_that_is_too_high_and_a_first_epoch_are_not_overfitting():
    assert not any(verdicts(SETTLING + 2 * ((K > 5000) & (K <= 5200))))
    assert not any(verdicts(RISING, training=RISING - 0.3))
    assert not any(verdicts(RISING, epoch=20_000))


def test_a_real_run_on_too_little_text_overfits_unless_nothing_is_held_out():
    text = "".join(np.random.default_rng(0).choice(list("abcdefgh"), 400))
    best = overfitting_since(text_run(text, 600, H=32, N=8, valid_fraction=0.25))
    assert best.iteration < 200
    assert overfitting_since(text_run(text, 100, valid_fraction=0)) is None
