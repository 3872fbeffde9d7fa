"""Garbled text is mended unless its encoding was chosen, and a model remembers which it was."""

from pathlib import Path

import numpy as np
import pytest

from lstmgui.storage.model_file import load_model

GARBLED = {
    "t.txt": "Un cafÃ© noir, un thÃ© vert.\n" * 40,
    "t.jsonl": '{"text": "Un caf\\u00c3\\u00a9 noir."}\n' * 40,
    "t.tsv --pairs": "a coffee\tun cafÃ©\na tea\tun thÃ©\n" * 20,
    "t.csv --label-column label": "text,label\n" + "un cafÃ©,a\nun thÃ©,b\n" * 20,
}


@pytest.mark.parametrize("command", GARBLED)
@pytest.mark.parametrize(("options", "is_mended"), [("", True), ("--encoding utf-8", False)])
def test_a_model_reads_its_text_as_it_did(cli, command, options, is_mended):
    Path(command.split()[0]).write_text(GARBLED[command], encoding="utf-8")
    cli(f"train {command} {options} --tokenizer char -o m.lstm -N 2 -E 2 -H 2 --iterations 1")
    saved = load_model("m.lstm")
    assert saved.text_problem is None
    corpus = saved.run.material.corpus
    ids = corpus.steps if "label" in command else corpus.ids
    tokens = {corpus.vocabulary[each] for each in np.unique(ids)}
    assert ("é" in tokens, "Ã" in tokens) == (is_mended, not is_mended)
