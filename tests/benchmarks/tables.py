"""Time and peak memory of opening a table and reading its column, at two sizes.

scripts/benchmark tables
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np

from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.kinds.series.selection import select
from lstmgui.readers.source import open_source
from lstmgui.readers.tables.reader import read_table

SPELLINGS = {
    "2000-01-31 09:00:00,1234.56": "{0:%Y-%m-%d %H:%M:%S},{1:.2f},{2:.2f},North\n",
    "01/31/2000 09:00 AM;$1,234.56": "{0:%m/%d/%Y %I:%M %p};${1:,.2f};${2:,.2f};North\n",
}


def _write(path, rows, spelling):
    times = np.datetime64("2000-01-01T00:00") + np.arange(rows) * np.timedelta64(10, "m")
    values = 5000 + np.random.default_rng(0).normal(size=(rows, 2)).cumsum(axis=0)
    with path.open("w") as file:
        file.write("date,open,close,shop\n".replace(",", ";" if ";" in spelling else ","))
        file.writelines(spelling.format(t, *v) for t, v in zip(times.tolist(), values.tolist(), strict=True))


def _peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (10**6 if sys.platform == "darwin" else 10**3)


def _measure_one(small, path):
    select(read_table(open_source(small)), SeriesReading(column="close"))  # imports are paid for once
    before, start, times = _peak_mb(), time.process_time(), []
    table = read_table(open_source(path), report=lambda share: times.append(time.process_time()))
    rows = len(select(table, SeriesReading(column="close")).values)
    gap = max(after - before for before, after in pairwise(times))
    return rows, time.process_time() - start, _peak_mb() - before, 1000 * gap


if __name__ == "__main__":
    print("| Spelling | Rows of 4 columns | CPU time | Added memory | Longest gap between reports |")
    print("|---|---|---|---|---|")
    # A process for each, since a peak never falls and a library's own memory is hidden from tracemalloc.
    with (
        tempfile.TemporaryDirectory() as folder,
        multiprocessing.get_context("spawn").Pool(1, None, (), 1) as pool,
    ):
        small, path = Path(folder) / "small.csv", Path(folder) / "table.csv"
        for name, spelling in SPELLINGS.items():
            pool.apply(_write, (small, 5000, spelling))
            for rows in (100_000, 1_000_000):
                pool.apply(_write, (path, rows, spelling))
                figures = pool.apply(_measure_one, (small, path))
                print("| `{}` | {:,} | {:.2f} s | {:.0f} MB | {:.0f} ms |".format(name, *figures))
