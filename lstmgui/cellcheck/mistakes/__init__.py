"""The classic mistakes. Of two that give the same numbers, the earlier is named."""

from functools import cache

from lstmgui.cellcheck.forms import Form
from lstmgui.cellcheck.mistakes import cells, gru, loop, restated
from lstmgui.cellcheck.mistakes.mistake import ClassicMistake

__all__ = ["ClassicMistake", "catalogue"]
_OF_CELL = {
    "LSTM": (cells.in_lstm, cells.in_pre_activation),
    "RNN": (cells.in_rnn, cells.in_pre_activation),
    "GRU": (gru.in_gru,),
}


@cache
def catalogue(form: Form) -> tuple[ClassicMistake, ...]:
    in_loop = loop.in_loop(form.states) if form.over_time else ()
    in_cell = (each for listed in (*_OF_CELL[form.cell], cells.in_weight_gradients) for each in listed())
    if form.pair:
        return tuple(restated.for_functions(in_cell, form.pair))
    return (*in_loop, *in_cell)
