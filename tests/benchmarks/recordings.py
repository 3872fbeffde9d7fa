"""The time to open a zip of recordings, at two sizes.

scripts/benchmark recordings
"""

import tempfile
import time
from itertools import pairwise
from pathlib import Path

from lstmgui.data.material import Material
from lstmgui.kinds.labels.reading import LabelReading
from lstmgui.readers.source import open_source
from tests.benchmarks.common import print_table
from tests.kinds.labelled import encoded, glide
from tests.support import zipped

SECONDS = 0.44  # as a spoken digit, on average


def write(path, count):
    tones = (glide(300 + k / 10, 200 * (2 + k % 10), SECONDS) for k in range(count))
    path.write_bytes(zipped({f"{k % 10}_{k}.wav": encoded(tone) for k, tone in enumerate(tones)}))


def measure(path):
    times = [time.process_time()]

    def report(share):
        times.append(time.process_time())

    material = Material.read(open_source(path, report), LabelReading(), report=report)
    report(1)
    return {
        "Recordings": f"{material.corpus.count:,}",
        "CPU time": f"{times[-1] - times[0]:.2f} s",
        "Longest gap between reports": f"{max(after - before for before, after in pairwise(times)):.2f} s",
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        rows = []
        for count in (20, 900, 9000):  # the first pays for the imports
            write(Path(folder) / "tones.zip", count)
            rows.append(measure(Path(folder) / "tones.zip"))
        print_table(rows[1:])
