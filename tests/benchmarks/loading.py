"""Time and peak memory of opening and reading a text file, at two sizes.

scripts/benchmark loading
"""

import tempfile
import time
import tracemalloc
from itertools import pairwise
from pathlib import Path

import numpy as np

from lstmgui.kinds.text.kind import TextReading
from lstmgui.readers.source import open_source
from tests.support import read_as_text

MB = 10**6


def _megabyte_of_prose(random):
    """Invented words with Zipf's frequencies: more than the vocabulary's cap, as in a real book."""
    letters = np.array([*"etaoinshrdlucmfwyp"])
    words = np.array(["".join(random.choice(letters, 2 + rank % 7)) for rank in range(50_000)])
    lines = words[random.zipf(1.2, (25_000, 12)) % len(words)]
    text = "".join(f"“{' '.join(line[:5])},” {' '.join(line[5:])}.\n" for line in lines).encode()
    return text[: text.rindex(b"\n", 0, MB) + 1]


def _load(path, tokenizer, report=lambda share: None):
    return read_as_text(open_source(path), TextReading(tokenizer=tokenizer), report=report)


def _measure_one(path, tokenizer):
    times = [time.perf_counter()]
    tokens = len(_load(path, tokenizer, lambda share: times.append(time.perf_counter())).ids)
    tracemalloc.start()  # in a run of its own, since tracing is slow
    _load(path, tokenizer)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {
        "tokens": tokens,
        "seconds": times[-1] - times[0],
        "peak_mb": peak / MB,
        "longest_silence_ms": 1000 * max(after - before for before, after in pairwise(times)),
    }


def measure(sizes=(5, 50)) -> list[dict]:
    prose, rows = _megabyte_of_prose(np.random.default_rng(0)), []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "prose.txt"
        path.write_bytes(prose)
        _load(path, "word")  # imports and compiled patterns are paid for once
        for size in sizes:
            path.write_bytes(prose * size)
            for tokenizer in ("char", "word", "space"):
                rows.append({"megabytes": size, "tokenizer": tokenizer, **_measure_one(path, tokenizer)})
    return rows


if __name__ == "__main__":
    print("| File | Tokenizer | Tokens | Time | Peak memory | Longest gap between reports |")
    print("|---|---|---|---|---|---|")
    for row in measure():
        print(
            "| {megabytes} MB | {tokenizer} | {tokens:,} | {seconds:.2f} s | {peak_mb:.0f} MB "
            "| {longest_silence_ms:.0f} ms |".format(**row)
        )
