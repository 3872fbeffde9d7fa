"""Questions with their answers: finding them in files, and numbering their tokens."""

from lstmgui.text.pairs.corpus import Pairs, read_pairs
from lstmgui.text.pairs.format import PairFormat, PairSizes
from lstmgui.text.pairs.layouts import LAYOUTS, columns_of, likely_layout

__all__ = ["LAYOUTS", "PairFormat", "PairSizes", "Pairs", "columns_of", "likely_layout", "read_pairs"]
