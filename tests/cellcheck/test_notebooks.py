import pytest

from lstmgui.cellcheck import check_cell
from lstmgui.errors import UserError
from tests.cellcheck.cells import book_style, edited, filled, line_of, notebook

BROKEN = filled(df="dc *\u3000c_prev")


def test_only_what_the_classes_need_is_run(tmp_path):
    path = tmp_path / "宿題.ipynb"
    cells = (
        "# Homework",
        "!pip install seaborn\n%matplotlib inline\nfiles = !ls\nnp.tanh?\nimport absent_plots as plt",
        "%%bash\nrm nothing",
        "from google.colab import drive\ndrive.mount('/content/drive')\nawait something()",
        "ONE = 2\nONE -= 1\nx = open('corpus.txt').read()",
        BROKEN,
        "%%time\n" + filled(dx="ONE * da @ Wx.T").replace("def backward", "def later"),
        "LSTM.backward = LSTM.later",
        book_style("TimeLSTM"),
        "layer = LSTM(1, 2, 3)\nwhile True:\n    open('ran', 'w')",
        "what is this ( cell",
    )
    path.write_text(notebook(*cells))
    verdict = check_cell(path)
    assert [(cell.name, cell.ok) for cell in verdict.cells] == [("LSTM", True), ("TimeLSTM", True)]
    assert list(tmp_path.iterdir()) == [path]


def test_the_last_definition_counts(check):
    verdict = check(notebook(filled(), "# Again", filled(dc_prev="df * f")), "a.ipynb")
    assert verdict.first_difference == "dc_prev"
    assert verdict.unchecked == ("the earlier LSTM (cell 1, line 14)",)


@pytest.mark.parametrize("source", [BROKEN, filled(df="dc * nothing")], ids=["syntax", "exception"])
def test_a_failure_names_its_cell(check, source):
    verdict = check(notebook("# Title", filled(), "%time x = 1\n\n", source), "a.ipynb")
    assert verdict.failure.startswith(f"a.ipynb, cell 4, line {line_of(source, 'df =')}:")
    assert verdict.fault.source.startswith("df = dc *") and verdict.as_json()["notebook_cell"] == 4


def test_a_variable_of_another_cell_hides_no_mistake(check):
    leaky = edited(filled("rnn"), "x, h_prev, h_next = self.cache", "_, h_prev, h_next = self.cache")
    assert check(notebook(leaky, "x = np.ones((2, 3))"), "a.ipynb").first_difference == "dWx"


@pytest.mark.parametrize("text", ["", "[]", '{"cells": [{"source": 1}]}', notebook(filled())[:-9]])
def test_a_damaged_notebook_is_bad_input(check, text):
    with pytest.raises(UserError, match="not a notebook that can be read"):
        check(text, "a.ipynb")
