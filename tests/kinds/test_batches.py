import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstmgui.data.tasks import task_source
from lstmgui.errors import UserError
from lstmgui.kinds.text.batches import Stream, split
from lstmgui.kinds.text.kind import TextReading
from lstmgui.readers.source import typed_source
from tests.support import read_as_text

LENGTHS, SIZES = st.integers(2, 200), st.integers(1, 20)


@given(L=LENGTHS, N=SIZES, T=SIZES, position=st.integers(0, 10**12))
def test_rows_read_on_and_wrap(L, N, T, position):
    xs, ts, scored = Stream(np.arange(L, dtype=np.int32)).batch(N, T, position)
    expected = [[(n * ((L - 1) // N) + position + t) % (L - 1) for t in range(T)] for n in range(N)]
    assert (xs.tolist(), (ts - 1).tolist(), scored) == (expected, expected, None)


@given(L=LENGTHS, N=SIZES, T=SIZES)
def test_the_offered_sizes_fit_and_give_up_no_more_than_needed(L, N, T):
    stream = Stream(np.arange(L, dtype=np.int32))
    n, t = stream.sizes_that_fit(N, T)
    assert stream.fits(n, t) and stream.iterations_per_epoch(n, t) >= 1
    assert n == N or not stream.fits(n + 1, t)
    assert t == T or not stream.fits(1, t + 1)


@pytest.mark.parametrize(("share", "held"), [(0, 0), (0.01, 0), (0.02, 2), (0.29, 29), (0.999, 98)])
def test_the_last_share_is_held_out(share, held):
    corpus = read_as_text(typed_source("".join(chr(0x4E00 + i) for i in range(100))))
    train, held_out = split(corpus, share)
    assert train.ids.tolist() == list(range(100 - held))
    assert held_out.ids.tolist() == list(range(100 - held, 100)) if held else held_out is None


@pytest.mark.parametrize("share", [-0.1, 1, 5, float("nan")])
def test_an_impossible_share_is_refused(share):
    with pytest.raises(UserError, match="held-out share"):
        split(read_as_text(typed_source("abc")), share)


@pytest.mark.parametrize("max_tokens", [0, 1003])
def test_a_tasks_rows_hold_whole_episodes(max_tokens):
    corpus = read_as_text(task_source("recall", 5), TextReading(max_tokens=max_tokens))
    for stream in split(corpus, 0.1):
        assert len(stream) % 8 == 1
        for position in (0, 8 * 12345):
            xs, ts, scored = stream.batch(7, 8, position)
            assert scored.tolist() == [[t == 5 for t in range(8)]] * 7
            assert ts[scored].tolist() == xs[:, 0].tolist()
