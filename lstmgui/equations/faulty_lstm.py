"""The LSTM with a classic slip in one line of its backward pass, for learners to find."""

from dataclasses import replace

from lstmgui.equations.build import cell_of
from lstmgui.equations.built_in import definition_of
from lstmgui.nn.cells.lstm import LSTM

_SOUND = definition_of(LSTM)
_SLIPPED = replace(_SOUND, backward=_SOUND.backward.replace("dc_prev = dc * f", "dc_prev = df * f"))

FAULTY_LSTM = replace(cell_of(replace(_SLIPPED, title="LSTM with a bug")), name="faulty-lstm")
