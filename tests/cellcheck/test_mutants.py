"""A mutant passes the check if, and only if, it behaves as the right class does.

LSTMGUI_MUTANTS=1000 takes every mutant of each line, in place of a seeded few. Add -s for the counts.
"""

import ast
import os
import random
from collections import Counter
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

from lstmgui.cellcheck import judging
from lstmgui.cellcheck.examination import Examination
from lstmgui.cellcheck.forms import FORMS
from lstmgui.cellcheck.source import LearnerSource, Piece
from tests.cellcheck.cells import BOOK_STYLE
from tests.cellcheck.mutants import equivalent, mutants

MOST_A_LINE = int(os.environ.get("LSTMGUI_MUTANTS", 4))
RIGHT = {"__name__": "common"}  # so that a time layer's cell counts as imported, and is not checked again
exec(BOOK_STYLE, RIGHT)


def passes(source, module, name):
    events = []
    for event in Examination(source).events(module):
        second_trial = event["event"] == "trial" and event["trial"] == 1
        if second_trial and judging.Record(FORMS[name], events).first_fault():
            break  # to save time: nothing that follows can undo a difference
        events.append(event)
    return judging.judge(source, events, 10).ok


@pytest.mark.slow(unless={"name": "LSTM"})
@pytest.mark.parametrize("name", FORMS)
def test_only_equivalent_mutants_pass(name, monkeypatch):
    monkeypatch.setattr(judging, "diagnose", lambda *arguments: ())  # which has no say in the verdict
    definition = next(node for node in ast.parse(BOOK_STYLE).body if getattr(node, "name", "") == name)
    counts = Counter()
    for text in mutants(definition, random.Random(14), MOST_A_LINE):
        module = ModuleType("your_cell")
        vars(module).update({cell: RIGHT[cell] for cell in ("LSTM", "RNN", "GRU")})
        with np.errstate(all="ignore"):
            ok = passes(LearnerSource(Path("mutant.py"), (Piece(text),)), module, name)
            assert ok == equivalent(RIGHT[name], vars(module).get(name), name), text
        counts[ok] += 1
    print(f"{name}: {counts[False]} wrong, {counts[True]} equivalent")
    assert counts[False] > 3 * counts[True]
