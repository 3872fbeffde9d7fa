"""Checks a learner's own LSTM or RNN class against the textbook cell."""

from lstmgui.cellcheck.check import TIME_LIMIT, check_cell
from lstmgui.cellcheck.verdict import CellCheck, Comparison, Verdict

__all__ = ["TIME_LIMIT", "CellCheck", "Comparison", "Verdict", "check_cell"]
