"""Runs for tests and benchmarks."""

import io
import re
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from lstmgui.data.codec import TokenCodec
from lstmgui.data.material import Material
from lstmgui.data.registry import kind_named
from lstmgui.data.settings import Settings
from lstmgui.kinds.lines.corpus import LineReading
from lstmgui.kinds.pairs.reading import PairReading
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.kinds.text.kind import TextReading
from lstmgui.progress import unwatched
from lstmgui.readers.source import typed_source
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.vocabulary import Vocabulary
from lstmgui.training.run import Run

DOCS = Path(__file__).parents[1] / "docs"
TEXT_FIXTURES = Path(__file__).parent / "readers" / "fixtures"
TEXT = 'The heron stood in the reeds. "Who goes there?" she said, and the otter laughed (twice).\n' * 12
WORDS = "heron otter reed stood laughed twice who goes there said the she in and river at dusk fish"
PAIRS = "".join(f"{word}s\t{word[::-1].upper()}s\n" for word in WORDS.split())  # of uneven lengths
TABLE = "day,heat,wind\n" + "".join(  # every eleventh value is missing
    f"{np.datetime64('2024-01-01') + np.timedelta64(k, 'D')},"
    f"{'NA' if k % 11 == 7 else round(15 + 8 * np.sin(k), 1)},{k * k % 7}\n"
    for k in range(100)
)
SMALL = {"N": 3, "T": 5, "E": 4, "H": 6}


def text_run(text=TEXT, iterations=0, tokenizer="char", **settings):
    corpus = read_as_text(typed_source(text), TextReading(tokenizer=tokenizer))
    return trained(Run.start(Settings(**SMALL | settings), Material.of(corpus)), iterations)


def pair_run(text=PAIRS, iterations=0, reading=None, **settings):
    material = Material.read(typed_source(text), PairReading(**reading or {}))
    return trained(Run.start(Settings(network="seq2seq", **SMALL | settings), material), iterations)


def series_run(table=TABLE, iterations=0, reading=None, **settings):
    material = Material.read(typed_source(table), SeriesReading(**{"column": "heat"} | (reading or {})))
    settings = Settings(**SMALL | {"network": "series", "valid_fraction": 0.2} | settings)
    return trained(Run.start(settings, material), iterations)


def random_run(V, tokens=100_000, **settings):
    ids = np.random.default_rng(0).integers(V, size=tokens, dtype=np.int32)
    vocabulary = Vocabulary([f"w{number}" for number in range(V)])
    reading = TextReading(tokenizer="space", encoding="utf-8")
    corpus = TokenCorpus(source=typed_source("random ids"), reading=reading, vocabulary=vocabulary, ids=ids)
    return Run.start(Settings(**settings), Material.of(corpus))


def random_pair_run(settings, V, S, T, pairs=2000):
    """In the book's layout, so with no padding."""
    codes = np.random.default_rng(0).integers(V - 1, size=(pairs, S + T)) + ord("一")
    lines = ["".join(map(chr, row)) for row in codes]
    text = "".join(f"{line[:S]}_{line[S:]}\n" for line in lines)
    return Run.start(settings, Material.read(typed_source(text), PairReading(pairs="book")))


def default_run(material, **changes):
    """With the settings that suit the data, apart from `changes`."""
    return Run.start(replace(material.defaults(Settings()), **changes), material)


def trained(run, iterations):
    run = run.copy()
    for _ in range(iterations):
        run.advance()
    return run


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def assert_same_run(one, other):
    """Bit for bit."""
    a, b = one.state, other.state
    assert one.settings == other.settings
    assert (a.iteration, a.position, a.random) == (b.iteration, b.position, b.random)
    assert (a.lr_share, a.decays, a.best_held_out) == (b.lr_share, b.decays, b.best_held_out)
    assert a.moments.steps == b.moments.steps
    pairs = [
        (a.model.weights, b.model.weights),
        (a.moments.m, b.moments.m),
        (a.moments.v, b.moments.v),
        (a.carried, b.carried),
        (
            {"train": a.history.rows, "held": a.held_out.rows},
            {"train": b.history.rows, "held": b.held_out.rows},
        ),
    ]
    for ours, theirs in pairs:
        assert ours.keys() == theirs.keys()
        for name in ours:
            np.testing.assert_array_equal(ours[name], theirs[name], err_msg=name, strict=True)


def python_snippets(page):
    """The blocks of Python on a page of the manual."""
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


NAMES = sorted(
    a + b for a in ("an", "el", "mi", "ro", "sa", "theo") for b in ("a", "na", "lle", "ra", "", "dora")
)


def line_run(text=None, iterations=0, **settings):
    material = Material.read(typed_source(text or "\n".join(NAMES)), LineReading(tokenizer="char"))
    run = Run.start(Settings(**{"N": 4, "E": 4, "H": 8} | settings), material)
    for _ in range(iterations):
        run.advance()
    return run


def read_as_text(source, reading=None, vocabulary=None, report=unwatched):
    """As running text, with a vocabulary of its own or in a model's."""
    reading = reading or TextReading()
    learnt = TokenCodec(vocabulary, reading.tokenizer) if vocabulary else None
    return kind_named("text").read(source, reading, learnt, report)
