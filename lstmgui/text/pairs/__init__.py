"""Questions with their answers: finding them in files, and numbering their tokens."""

from lstmgui.text.pairs.corpus import Pairs, read_pairs
from lstmgui.text.pairs.format import PairFormat, PairSizes
from lstmgui.text.pairs.layouts import LAYOUTS, columns_of, looks_like_pairs

__all__ = ["LAYOUTS", "PairFormat", "PairSizes", "Pairs", "columns_of", "looks_like_pairs", "read_pairs"]
