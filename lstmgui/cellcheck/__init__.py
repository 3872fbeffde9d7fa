"""Checks a learner's own cells and time layers against the textbook's."""

from lstmgui.cellcheck.check import TIME_LIMIT, check_cell
from lstmgui.cellcheck.comparison import TensorComparison
from lstmgui.cellcheck.folder import Submissions, check_folder
from lstmgui.cellcheck.verdict import CellCheck, Verdict

__all__ = [
    "TIME_LIMIT",
    "CellCheck",
    "Submissions",
    "TensorComparison",
    "Verdict",
    "check_cell",
    "check_folder",
]
