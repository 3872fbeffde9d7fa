"""Checks a learner's own cells and time layers against the textbook's."""

from lstmgui.cellcheck.check import TIME_LIMIT, check_cell
from lstmgui.cellcheck.comparison import Comparison
from lstmgui.cellcheck.folder import Submissions, check_folder
from lstmgui.cellcheck.verdict import CellCheck, Verdict

__all__ = ["TIME_LIMIT", "CellCheck", "Comparison", "Submissions", "Verdict", "check_cell", "check_folder"]
