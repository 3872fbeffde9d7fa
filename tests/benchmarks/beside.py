"""Steps and launch in this checkout and in another. They take turns, so both meet the same machine."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

HERE = Path(__file__).parents[2]
STEP_TIMES = Path(__file__).with_name("step_times.py")
PRESSES = 300  # as in the window part itself


def output_of(checkout, *arguments):
    """Python imports from the folder that it is started in, so each checkout runs its own code."""
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"LSTMGUI_HOME": home}
        return subprocess.check_output([sys.executable, *arguments], cwd=checkout, env=environment)


def step_times(shape, checkout):
    return json.loads(output_of(checkout, "-c", STEP_TIMES.read_text(), shape, str(PRESSES)))


def launch_time(checkout):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output_of(checkout, "-m", "tests.benchmarks.launch", "ours")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def in_turns(measure, other, rounds):
    """By checkout, and then by round."""
    return np.array([[measure(HERE), measure(other)] for _ in range(rounds)]).swapaxes(0, 1)


def row(case, seconds):
    ours, theirs = 1000 * seconds
    return {
        "Case": case,
        "Here": f"{ours:.1f} ms",
        "Beside": f"{theirs:.1f} ms",
        "Ratio": f"{ours / theirs:.2f}",
    }


def steps_beside(other, shape, rounds):
    times = in_turns(partial(step_times, shape), other, rounds)
    for column, clock in enumerate(("elapsed", "the window's thread")):
        for name, percent in (("median", 50), ("95th percentile", 95), ("longest", 100)):
            by_round = np.percentile(times[..., column], percent, axis=2)
            yield row(f"Key to frame, {shape}, {name}, {clock}", np.median(by_round, axis=1))


def launch_beside(other):
    yield row("Launch, CPU time", np.median(in_turns(launch_time, other, rounds=21), axis=1))


CASES = {
    "Key to frame, small": partial(steps_beside, shape="small", rounds=5),
    "Key to frame, ptb": partial(steps_beside, shape="ptb", rounds=3),
    "Key to frame, dates": partial(steps_beside, shape="dates", rounds=3),
    "Launch": launch_beside,
}


def measure_beside(other, wanted=""):
    for name, case in CASES.items():
        if wanted in name:
            yield from case(other)
