"""Passes that scripts/record_watched.py recorded, with PyTorch's own results inside them."""

from pathlib import Path

from lstmgui.kinds.watched.corpus import recording_of, run_of
from lstmgui.storage.model_file import load_model

FIXTURES = Path(__file__).parent / "fixtures"


def watched_run(name="lstm", call=0):
    """The LSTM has two layers both ways. Its calls are packed, unbatched, and without a backward pass."""
    return run_of(recording_of(load_model(FIXTURES / f"{name}.lstm").run).at_call(call))
