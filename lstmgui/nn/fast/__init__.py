"""What training, evaluating and generating run: the textbook's maths, arranged for speed."""

from lstmgui.nn.fast.engine import Engine, Score
from lstmgui.nn.fast.memory import buffer_bytes
from lstmgui.nn.fast.reader import Reader

__all__ = ["Engine", "Reader", "Score", "buffer_bytes"]
