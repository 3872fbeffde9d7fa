"""Saving a cell keeps every comment, in its file and in the editor."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstmgui.storage.cell_text import CellText, read_cell_text, to_toml
from lstmgui.ui.cell.notes import states_in, weights_in

HEAD = "# head\ntitle = 'Mine'  # title\n\n# lines\nforward = '''\nh = x @ Wx  # line\n'''  # end"
STATES = 'states = [\n  "h",  # first\n]  # states\n'
FILES = {
    "one line": STATES + '# above\nweights = { Wx = "E H", b = 4 }  # beside\n' + HEAD,
    "a table": HEAD + '\n\n# above\n[weights]  # beside\n# in\nWx = "E H"  # wx\n\nb = 4\n# 最後\n',
    "dotted keys": 'weights.Wx = "E H"  # wx\n# between\nweights.b = 4\n' + HEAD,
}
FILES["from Windows"] = FILES["a table"].replace("\n", "\r\n")


def reopened(folder, toml):
    (folder / "cell.toml").write_bytes(toml.encode())
    return read_cell_text(folder / "cell.toml")


def typed(text, states=None, weights=None, **lines):
    states, weights = states or text.states, weights or text.weights
    parts = {"states": states_in(states), "weights": tuple(weights_in(weights).values())}
    return CellText(replace(text.definition, **parts, **lines), states, weights, text.toml)


def comments(toml):
    return set(re.findall(r"#[^\r\n]*", toml))


@pytest.mark.parametrize("toml", FILES.values(), ids=FILES)
def test_only_what_was_edited_changes(tmp_path, toml):
    text = reopened(tmp_path, toml)
    assert to_toml(typed(text)) == toml
    assert to_toml(typed(text, title="Yours")) == toml.replace("'Mine'", '"Yours"')


@pytest.mark.parametrize("toml", FILES.values(), ids=FILES)
@pytest.mark.parametrize("added", ["U = H H", "# new\nU = H H  # mine"])
def test_comments_outlast_an_edit_of_every_part(tmp_path, toml, added):
    text = reopened(tmp_path, toml)
    forward = text.definition.forward + "c = h"
    text = typed(text, f"c, {text.states}", f"{added}\n{text.weights}", forward=forward, backward="dx = 1")
    written = to_toml(text)
    assert comments(written) == comments(toml) | comments(added)
    assert reopened(tmp_path, written).says_the_same_as(text)


@given(
    st.text("h,#＃ \"'\\門\x7f", min_size=1), st.lists(st.text("aE=#＃ \t\0\"'\\.門"), min_size=1, max_size=4)
)
def test_whatever_is_typed_makes_a_file_that_opens(tmp_path_factory, states, lines):
    folder = tmp_path_factory.getbasetemp()
    numbered = (f"w{number}{line}" if number % 2 else f"#{line}" for number, line in enumerate(lines))
    text = typed(reopened(folder, FILES["one line"]), states, "\n".join(numbered))
    again = reopened(folder, to_toml(text))
    assert again.definition == text.definition
    assert len(again.commented_lines) == len(text.commented_lines)
