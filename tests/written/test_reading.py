"""What the language takes, what it refuses, and how it says so."""

import builtins
import random
import tomllib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstmgui.equations.cell_file import (
    as_toml,
    checked,
    definition_from,
    example,
    lines_of,
    load_cell,
    located,
)
from lstmgui.equations.cells import cell_from
from lstmgui.equations.definition import Definition
from lstmgui.equations.review import review
from lstmgui.equations.shapes import shown
from lstmgui.errors import UserError
from tests.nn.cases import by_engine, case

RNN = replace(lines_of("rnn"), backward="")
COUPLED = example("coupled")


def with_h(expression):
    return replace(RNN, forward=f"a = x @ Wx + h_prev @ Wh + b\n\nh = {expression}")


def test_each_line_has_its_shape():
    assert [shown(line.shape) for line in review(COUPLED).forward.lines] == ["(N, 3H)", *["(N, H)"] * 5]


@pytest.mark.parametrize(
    ("expression", "words", "marked"),
    [
        ("tanh(a", "“)” is missing", "a"),
        ("tanh(a) +", "not finished", "+"),
        ("2 a", "missing before “a”", "a"),
        ("a ^ 2", "written with **", "^"),
        ("np.matmul(a, Wh)", "written with @", "np.matmul"),
        ("np.dot(x, Wh)", "E columns meet H rows", "np.dot(x, Wh)"),
        ("cos(a)", "no “cos”", "cos"),
        ("maximum(a)", "takes two values", "maximum"),
        ("maximum(a, x)", "must be alike", "maximum(a, x)"),
        ("a - mean(a, axis=0)", "mixes the rows", "mean(a, axis=0)"),
        ("a - mean(a, axis=1)", "keepdims=True", "mean(a, axis=1)"),
        ("log(a)", "NaN", None),
        ("a * (1 / (H - 2))", "0 or less", "H - 2"),
        ("a * (H ** 8) ** 8", "no ordinary number", "(H ** 8) ** 8"),
        ("a * sqrt(-1)", "no ordinary number", "sqrt(-1)"),
        ("a + hprev", "Did you mean “h_prev”", "hprev"),
        ("a + c_prev", "add c to the states", "c_prev"),
        ("a + h", "no value yet", "h"),
        ("a + x", "a is (N, H) but x is (N, E)", "a + x"),
        ("a + x @ Wh", "E columns meet H rows", "x @ Wh"),
        ("a @ b", "two matrices", "a @ b"),
        ("a[:, H:2*H]", "a has H columns", "a[:, H:2*H]"),
        ("a[0]", "Only columns", "]"),
        ("x", "h must be (N, H)", "x"),
        ("a - sum(a, axis=0)", "mixes the rows", "sum(a, axis=0)"),
        ("a @ a.T @ a", "mixes the rows", "a @ a.T"),
        ("a * (1 / 0)", "no ordinary number", "1 / 0"),
        ("a * 9 ** 9 ** 9 ** 9", "A power is", "9"),
        ("a ** a", "A power is", "a"),
        ("a * 1e999", "too large", "1e999"),
        ("a ** 0.5", "NaN", None),
        ("__import__('os').getcwd()", "no “__import__”", "__import__"),
        ("a.__class__", "no “__class__”", "__class__"),
        ("a; import os", "does not belong", ";"),
        ("[a for a in x]", "does not belong", "["),
        ("(" * 30 + "a" + ")" * 30, "nest 20 deep", None),
        ("+".join("a" * 30), "nest 20 deep", None),
        ("a + " * 60 + "a", "200 characters", None),
        ("hstack((" + "a, " * 17 + "))[:, :H]", "too large", "hstack((" + "a, " * 17 + "))"),
    ],
)
def test_a_mistake_is_located_and_said_in_words(expression, words, marked):
    definition = with_h(expression)
    [mistake] = review(definition).mistakes
    assert (mistake.part, mistake.line) == ("forward", 3) and words in located(mistake, definition)
    assert marked == (mistake.span and f"h = {expression}"[slice(*mistake.span)])


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"states": ("c", "h")}, "states: The first state is h"),
        ({"states": ("h", "c")}, "forward: Still to write: c"),
        ({"weights": (*RNN.weights, ("U", "E V"))}, "weights, U: Give the rows"),
        ({"weights": (*RNN.weights, ("U", "99H H"))}, "too large"),
        ({"weights": (*RNN.weights, ("dx", "H"))}, "kept for something else"),
        ({"weights": (*RNN.weights, ("a.b", "H"))}, "A name is a letter"),
        ({"title": "a\nb"}, "title: "),
        ({"forward": RNN.forward + "a = h"}, "line 3: a already has a value"),
        ({"forward": RNN.forward + "h *= 2"}, "gets its value once"),
        ({"forward": RNN.forward + "lambda = h"}, "kept for something else"),
        (
            {"forward": RNN.forward + "".join(f"u{k} = h\n" for k in range(30))},
            "line 25: This pass may have 24",
        ),
        ({"forward": "#" * 10**6}, "20,000 characters"),
        ({"backward": "dx = dh_out"}, "backward, line 1: dx must be (N, E)"),
        ({"backward": "dh = dh_out + dh_future"}, "Still to write: dWx, dWh, db, dx, dh_prev"),
    ],
)
def test_a_definition_is_refused_with_its_place(changes, words):
    with pytest.raises(UserError) as refusal:
        checked(replace(RNN, **changes))
    assert words in str(refusal.value)


def test_lines_that_follow_from_a_mistake_keep_quiet():
    found = review(replace(COUPLED, forward=COUPLED.forward.replace("x @ Wx", "x @ Wh")))
    assert [mistake.line for mistake in found.mistakes] == [1]


def test_lines_as_people_type_them_mean_the_same():
    typed = "  ａ＝x · Wx ＋ h_prev @ Wh　+ b  # 入力\r\n\r\nh = np.tanh( a[:, 0:1H] )[:, :]\r\n"
    assert by_engine(*case(replace(RNN, forward=typed)))[0] == by_engine(*case(RNN))[0]


def test_python_never_sees_the_lines(monkeypatch):
    definition = replace(COUPLED, title="Not yet seen")
    with monkeypatch.context() as patch:
        for name in ("eval", "exec", "compile"):
            patch.setattr(builtins, name, None)
        loss = by_engine(*case(definition))[0]
    assert loss == by_engine(*case(COUPLED))[0]


def test_mangled_lines_are_refused_or_run():
    chance, start, ran = random.Random(0), lines_of("gru"), 0
    pieces = [
        *"+-*/@()[]:,.>=#\n \0'\\σ²　",
        "**",
        ".T",
        "H",
        "E",
        "0",
        "2",
        "1e9",
        "sum(",
        "relu",
        "x",
        "b",
        "Wh",
        "-H",
    ]
    for _ in range(400):
        part = chance.choice(["forward", "backward"])
        text = getattr(start, part)
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(pieces) + text[at + chance.randint(0, 2) :]
        definition = replace(start, **{part: text})
        if mistakes := review(definition).mistakes:
            assert all(located(mistake, definition) for mistake in mistakes)
        else:
            assert cell_from(definition).diagram.wires
            assert by_engine(*case(definition, T=2))[1]["cell.0.Wh"].shape == (6, 18)
            ran += 1
    assert ran > 10


@given(*[st.text("ah=+ #\n\r\t\0\x7f\"'\\門𠮷")] * 4)
def test_any_text_is_kept_by_a_file_and_reviewed(title, name, forward, backward):
    definition = Definition(title, ("h", name), ((name, title),), forward, backward)
    assert definition_from(tomllib.loads(as_toml(definition))) == definition
    assert all(located(mistake, definition) for mistake in review(definition).mistakes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_opens_as_editors_save_it(tmp_path, encoding):
    (path := tmp_path / "cell.toml").write_text(as_toml(COUPLED), encoding, newline="\r\n")
    assert load_cell(path) == COUPLED


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("forward = ", "not valid TOML"),
        ("forward = ''", "weights: This key is missing"),
        ("foward = ''", "Did you mean “forward”"),
        ("forward = ''\nweights = 3", "weights: This must be a table"),
        ("#" * 70_000, "64 KB"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, words):
    (path := tmp_path / "cell.toml").write_text(text)
    with pytest.raises(UserError, match=rf"^cell\.toml: .*{words}"):
        load_cell(path)
