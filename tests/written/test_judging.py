"""A learner's backward pass, line by line."""

from dataclasses import replace

import pytest

from lstmgui.equations import hints
from lstmgui.equations.cell_file import example, lines_of, title_of
from lstmgui.equations.cells import CELLS, cell_from
from lstmgui.equations.review import review
from tests.nn.cases import assert_close, by_engine, by_textbook, case

LSTM = lines_of("lstm")
SLIPS = [
    "dh = dh_out",
    "do = dh * c",
    "dc_h = dh * o * (1 - tanh(c))",
    "dc = dc_h",
    "df = dc * c",
    "dg = dc * g",
    "di = dc * i",
    "dc_prev = df * f",
    "da_f = df * (1 - f)",
    "da_g = dg * g * (1 - g)",
    "da_i = di * (1 - i ** 2)",
    "da_o = -do * o * (1 - o)",
    "da = hstack((da_i, da_f, da_g, da_o))",
    "dWx = x.T @ da / H",
    "dWh = h.T @ da",
    "db = sum(da, axis=0) / 9",
    "dx = da @ (Wx * Wx).T",
    "dh_prev = da @ Wh.T + dh",
]
LUMPED = """dc = dc_future + (dh_out + dh_future) * o * (1 - tanh(c) ** 2)
shown = (dh_out + dh_future) * tanh(c)
dA = hstack((dc * c_prev * f * (1 - f), dc * i * (1 - g * g), dc * g * i * (1 - i), shown * o * (1 - o)))
dc_prev = f * dc
dWx = x.T @ dA
dWh = (dA.T @ h_prev).T
db = dA.sum(axis=0)
dx = dA @ Wx.T
dh_prev = dA @ Wh.T"""


def with_line(number, line):
    lines = LSTM.backward.split("\n")
    return replace(LSTM, backward="\n".join([*lines[: number - 1], line, *lines[number:]]))


def wrong_lines(definition):
    return [number for number, verdict in review(definition).verdicts.items() if verdict == "wrong"]


@pytest.mark.parametrize(("number", "slip"), list(enumerate(SLIPS, 1)))
def test_a_wrong_line_is_found_and_no_other_is_blamed(number, slip):
    definition, name = with_line(number, slip), slip.split()[0]
    assert len(SLIPS) == len(CELLS["lstm"].backward.names)
    assert wrong_lines(definition) == [number] and cell_from(definition).is_wrong
    found = review(definition)
    answer, hint = hints.answer(found, name), " ".join(map(str, hints.hint(found, name)))
    assert answer == LSTM.backward.split("\n")[number - 1]
    assert hint and answer.partition(" = ")[2] not in hint


def test_a_wrong_cell_trains_by_its_wrong_lines_and_says_so():
    definition = with_line(15, SLIPS[14])
    gradients = by_engine(*case(definition))[1]
    assert_close(gradients, by_textbook(*case(definition))[1], 1e-12)
    assert abs(gradients["cell.0.Wh"] - by_engine(*case("lstm"))[1]["cell.0.Wh"]).max() > 1e-3
    assert title_of(cell_from(definition)) == "LSTM (wrong backward)"


def test_the_faulty_lstm_is_the_lstm_with_one_line_changed():
    assert lines_of("faulty-lstm") == replace(with_line(8, SLIPS[7]), title="LSTM with a bug")


def test_other_names_and_other_steps_are_right_too():
    definition = replace(LSTM, backward=LUMPED)
    assert not wrong_lines(definition) and not cell_from(definition).is_wrong
    assert_close(by_engine(*case(definition))[1], by_engine(*case("lstm"))[1], 1e-12)
    assert set(CELLS["lstm"].backward.names) < set(cell_from(definition).backward.names)
    assert not any(gate.gradient_before for gate in cell_from(definition).gates)


def test_the_hint_names_what_was_written_instead():
    found = review(with_line(2, "do = dh * tanh(c) * o * (1 - o)"))
    assert str(hints.hint(found, "do")[0]) == "What you wrote is da_o, not do."


@pytest.mark.parametrize("definition", [LSTM, example("book-gru")], ids=lambda each: each.title)
def test_taking_each_answer_in_turn_writes_the_whole_pass(definition):
    definition = replace(definition, backward="")
    while name := hints.next_to_write(found := review(definition)):
        assert hints.hint(found, name)
        definition = replace(definition, backward=f"{definition.backward}{hints.answer(found, name)}\n")
    assert definition.backward == found.true_text


def test_an_answer_needs_no_line_that_the_learner_skipped():
    found = review(replace(LSTM, backward="dc_prev = dc_future"))
    mended = replace(LSTM, backward=hints.answer(found, "dc_prev"))
    assert set(review(mended).verdicts.values()) == {"right"}
