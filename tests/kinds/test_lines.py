"""One example to a line."""

import numpy as np
import pytest

from lstmgui import limits
from lstmgui.analysis import units
from lstmgui.data.material import Material
from lstmgui.errors import UserError
from lstmgui.kinds.language.passages import LanguagePassages
from lstmgui.kinds.lines.corpus import LineReading, looks_like_a_list
from lstmgui.kinds.lines.predict import marked_lines
from lstmgui.readers.source import open_source, typed_source
from lstmgui.stepping.trace import record
from lstmgui.tokens.generator import Generator
from tests.stepping.traces import assert_shown_as_computed
from tests.support import NAMES, TEXT, line_run, read_as_text


def spelt(run, ids):
    return "".join(run.material.vocabulary[token] for token in ids)


def ids_of(run, text):
    return [run.material.vocabulary.id_of(token) for token in text]


def epoch(run, number):
    count = run.iterations_per_epoch
    batches = map(run.dataset.batch, range(number * count, (number + 1) * count))
    return [
        spelt(run, ts[scored]) for batch in batches for ts, scored in zip(batch.ts, batch.scored, strict=True)
    ]


def test_a_row_is_one_line_between_two_line_ends():
    run = line_run("  ab \r\n\n\ncdef", N=2, valid_fraction=0)
    batch = next(run.dataset.all_batches())
    assert [run.dataset.labels(batch, "xs", row) for row in (0, 1)] == [list("↵ab··"), list("↵cdef")]
    assert [run.dataset.labels(batch, "ts", row) for row in (0, 1)] == [list("ab↵··"), list("cdef↵")]
    assert spelt(run, run.dataset.targets()) == "ab\ncdef\n"


def test_each_epoch_has_every_line_once_in_an_order_of_its_own():
    run = line_run(valid_fraction=0)
    first, second = epoch(run, 0), epoch(run, 1)
    assert sorted(first) == sorted(second) == [f"{name}\n" for name in NAMES]
    assert sorted(first) != first != second


def test_no_held_out_line_is_trained_on_even_if_it_is_repeated():
    run = line_run("\n".join(NAMES * 2), N=1, valid_fraction=0.25)
    held_out = {spelt(run, run.material.corpus.key(line)) for line in run.dataset.held_out}
    assert len(held_out) == 9 and held_out.isdisjoint(epoch(run, 0))
    assert len({line[:2] for line in held_out}) > 3  # from all over the sorted list


def test_the_loss_is_that_of_each_line_alone_from_a_zero_state():
    run = line_run(iterations=5, dtype="float64")
    batch, losses = run.batch(), []
    for ts, scored in zip(batch.ts, batch.scored, strict=True):
        generator = Generator(run.model, run.material.vocabulary, [], 0)
        losses += [-np.log(generator.take(token).probability) for token in ts[scored]]
    trace = record(run)
    assert not batch.scored.all() and trace.loss == pytest.approx(np.mean(losses), rel=1e-12)
    assert_shown_as_computed(trace)
    run.step()
    assert run.state.history["loss"][-1] == pytest.approx(trace.loss) and run.recent("accuracy") is None


def test_each_written_line_starts_afresh_from_the_prompt():
    run = line_run(iterations=60)
    end = run.material.codec.line_end
    generator = Generator(run.model, run.material.vocabulary, ids_of(run, "mi"), 0, line_end=end)
    first, second = ([generator.take(token) for token in ids_of(run, "ra\n")] for _ in range(2))
    assert first == second


def test_only_whole_training_lines_count_as_copies():
    run = line_run(valid_fraction=0.25)
    known, held_out = (
        spelt(run, run.material.corpus.key(part[-1])) for part in (run.dataset.training, run.dataset.held_out)
    )
    drawn = ids_of(run, f"{known}{held_out}the\ntheodoraaaaa\n\nan")
    assert [line.copied for line in marked_lines(run, [], drawn)] == [True, False, False, False, False]
    assert marked_lines(run, ids_of(run, known[:1]), ids_of(run, known[1:]))[0].copied


def test_neurons_read_each_line_as_training_does():
    run = line_run(iterations=5)
    h = units.read(run.model, LanguagePassages().typed(run, "mira\nmira")).layers["cell.0"]["h"]
    np.testing.assert_array_equal(h[:5], h[5:])


@pytest.mark.parametrize("tokenizer", ["word", "space"])
def test_titles_go_by_word_and_a_limit_cuts_no_line(tokenizer):
    reading = LineReading(tokenizer=tokenizer, max_tokens=8)
    lines = Material.read(typed_source("The Ferry\nA Far Island\nNight Bell"), reading).corpus
    assert lines.starts.tolist() == [0, 3, 7]


def test_limits(monkeypatch):
    with pytest.raises(UserError, match=r"begins “x+” has 1,000 tokens, and the limit is 999"):
        line_run("ab\n" + "x" * 1000)
    monkeypatch.setattr(limits, "MAX_LINES", 10)
    with pytest.raises(UserError, match="more than 10 lines"):
        line_run()


def test_only_a_list_looks_like_one(data):
    lists = ["names.txt"]
    others = ["alice_11-0.txt", "tinyshakespeare.txt", "ptb.test.txt", "hashire_merosu.txt", "test.en"]
    assert [
        name for name in lists + others if looks_like_a_list(read_as_text(open_source(data / name)))
    ] == lists
    assert not looks_like_a_list(read_as_text(typed_source(TEXT)))
