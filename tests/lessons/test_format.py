import inspect
from contextlib import suppress
from dataclasses import replace

import pytest

from lstmgui import i18n
from lstmgui.errors import UserError
from lstmgui.kinds.series.measures import SERIES_MEASURES
from lstmgui.lessons.facts import Facts
from lstmgui.lessons.formula import read_formula
from lstmgui.lessons.loading import MOST_BYTES, load_lesson
from lstmgui.lessons.measures import COMMON_MEASURES, all_measures, symbols
from tests.support import pair_run, series_run, text_run

GOOD = 'title = "Mine"\n[[step]]\ntitle = "One"\ntext = """\n一行目\nV is {V}."""\n'
SECOND = GOOD + '[[step]]\ntitle = "Two"\n'
SUMS = 'run = { corpus = "sums-2", attention = false }\n'  # S = 5 and T = 3
SMALL = 'run = { corpus = "stories-en", cell = "rnn", T = 5 }\n'


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "mine.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_lesson(path)

    return load


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(load, encoding):
    saved = GOOD.replace("\n", "\r\n").encode(encoding)
    assert load(saved).steps[0].text.parts == load(GOOD).steps[0].text.parts


def test_one_language_serves_for_both(load):
    assert str(load('title.ja = "題"\n[[step]]\ntitle.ja = "一"\ntext.ja = "文"').steps[0].text) == "文"


def test_any_value_may_depend_on_the_language(load):
    lesson = load(
        SECOND
        + 'text = { en = "a", claims = { en = ["V > 1"], ja = ["V > 2"] } }\n'
        + 'run = { text = { en = "abca", ja = "あいあ" }, N = 1, T = { ja = 2 }, valid_fraction = 0 }\n'
        + 'task = { en = "go", train = { en = 3, ja = 4 } }\n'
    )

    def read():
        step = lesson.steps[1]
        run = step.after.run
        return run.material.vocabulary[0], run.settings.T, run.trained, step.text.claims[0].source

    assert read() == ("a", 2, 3, "V > 1")
    i18n.set_language("ja")
    assert read() == ("あ", 2, 4, "V > 2")


def test_a_mistake_in_the_other_language_is_found_too(load):
    with pytest.raises(UserError, match=r"^mine.toml \(ja\), step 2: show.row: "):
        load(SECOND + 'text = "a"\nshow.row = { en = 0, ja = 999 }')


def test_a_scene_carries_on_until_a_new_run(load):
    steps = load(
        GOOD
        + SMALL
        + "show.row = 2\nwhat_if.cut = 2\n"
        + '[[step]]\ntitle = "2"\ntext = "2"\ntask = { en = "go", train = 7 }\n'
        + '[[step]]\ntitle = "3"\ntext = "3"\n[[step]]\ntitle = "4"\ntext = "4"\n'
        + SMALL
    ).steps
    found = [(step.scene.view.row, len(step.scene.changes), step.scene.run.trained) for step in steps]
    assert found == [(2, 1, 0), (2, 0, 0), (2, 0, 7), (0, 0, 0)]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('txet = "a"', "txet: “txet” is not known. Did you mean “text”?"),
        ("", "text: This key is missing."),
        ("text = 3", "text: This must be text in quotes."),
        ('text.fr = "a"', "text.fr: “fr” is not known."),
        ('text = "{los}"', "text: “los” is not known. Did you mean “loss”?"),
        ('text.ja = "{loss"', "text.ja: A curly bracket has no partner."),
        ('text = "{loss:.2f}"', "text: After the colon"),
        ('text = "{input(0)}"', "text: Write this measure as input(row, t)."),
        ('text = "{mean(hh)}"', "text: “hh” is not known."),
        ('text = "{input(0, 0) + 1}"', "text: “input(0, 0)” is a token, not a number."),
        ('text = "{run9.loss}"', "text: “run9” is not known."),
        (f'text = "{"a" * 2001}"', "text: This is too long"),
        ('text = { en = "a", claims = ["loss <"] }', "text.claims: “loss <” cannot be read"),
        ('text = { en = "a", claims = "loss < 1" }', "text.claims: This must be a list"),
    ],
)
def test_a_mistake_in_a_text_is_located(load, lines, message):
    with pytest.raises(UserError) as raised:
        load(SECOND + lines)
    assert str(raised.value).startswith(f"mine.toml, step 2: {message}")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (SUMS + 'show = { at = "h", t = 5 }', "show.t: This must be from 0 to 4"),
        (SUMS + 'show = { at = "h", t = 3, block = "decoder.cell.0" }', "show.t: This must be from 0 to 2"),
        (SUMS + "what_if.cut = 3", "what_if.cut: This must be from 1 to 2"),
        (SUMS + "what_if.point.s = 0", "what_if.point: This needs a model with attention."),
        ('run.corpus = "sums-2"\nwhat_if.point.s = 5', "what_if.point.s: This must be from 0 to 4"),
        ("what_if.cut_hand_over = true", "what_if.cut_hand_over: This needs a model of questions"),
        ('point = "step.cel"', "point: “step.cel” is not known. Did you mean “step.cell”?"),
        ('run.corpus = "../my.txt"', "run.corpus: There is no corpus called ../my.txt."),
        ("run.N = 3", "run.corpus: This key is missing."),
        ('run = { corpus = "sentence" }', "run: The training text has 13 tokens"),
        ('run = { corpus = "stories-en", N = "4" }', "run.N: This must be a whole number."),
        ('run = { corpus = "stories-en", lr = -1 }', "run.lr: The learning rate"),
        ('run = { corpus = "stories-en", cell = "LTSM" }', "run.cell: “LTSM” is not known"),
        ('run = { corpus = "stories-en", tokenizer = "words" }', "run.tokenizer: "),
        ('run = { corpus = "stories-en", H = 4096 }', "run: This is too large for a lesson."),
        ('run = { corpus = "stories-en", H = 512, trained = 5000 }', "run: This is too large for a lesson."),
        ('run = { corpus = "stories-en", trained = 1000000 }', "run.trained: This must be from 0 to 5,000."),
        ('run = { corpus = "starter", H = 8 }', "run.H: This needs new weights."),
        (SMALL + 'show = { at = "f", t = 0 }', "show.at: “f” is not known."),
        (SMALL + 'show = { at = "h", t = 5 }', "show.t: This must be from 0 to 4."),
        ('show.at = "h"', "show.t: This key is missing."),
        ('show = { at = "L", t = 0 }', "show.t: L belongs to no one timestep."),
        (SMALL + "compare = [{ H = 4 }]", "compare: There must be 2 to 4 of these."),
        (SMALL + "compare = [{ H = 4 }, { h = 8 }]", "compare[2].h: “h” is not known."),
        (SMALL + "what_if.hold.f = 0", "what_if.hold.f: “f” is not known."),
        ("generate.temperature = -1", "generate.temperature: The temperature must be 0 or more."),
        ('what_if.hold.f = "0"', "what_if.hold.f: This must be a number."),
        ("what_if.cut = 0", "what_if.cut: This must be from 1 to"),
        ("generate.length = 0", "generate.length: This must be from 1 to 2,000."),
        ("generate.seed = true", "generate.seed: This must be a whole number."),
        (f'generate.prompt = "{"a" * 2001}"', "generate.prompt: This is too long"),
        ("run = 3", "run: This must be a table of keys and values."),
        ("point = 3", "point: This must be text in quotes."),
        ('task = { en = "Go", show.size = "al" }', "task.show.size: “al” is not known."),
        ('task = { en = "Go", show.row = 99 }', "task.show.row: This must be from 0 to"),
        ('question = "?"', "choices: This key is missing."),
        ('question = "?"\nchoices = [{ en = "a" }, { en = "b" }]', "choices[1].if: This key is missing."),
        ('task.en = "Go"', "task: Say what to wait for"),
        ('task = { en = "Go", press = "documents.back" }', "task.press: “documents.back” is not known."),
        ('point = "compare.loss"\ntask = { en = "Go", train = 5 }', "task.train: There are no runs to train"),
    ],
)
def test_a_mistake_in_a_scene_is_located(load, lines, message):
    with pytest.raises(UserError) as raised:
        load(SECOND + 'text = "a"\n' + lines)
    assert str(raised.value).startswith(f"mine.toml, step 2: {message}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "title: This key is missing"),
        ('title = "a"', "step: This key is missing"),
        ('title = "a"\n[step]\ntitle = "b"', "step: This must be a list"),
        ('title = "a"\ntitle = “b”', "not valid TOML.*line 2"),
        (GOOD.encode("shift_jis"), "Save the lesson as UTF-8"),
        (GOOD + "#" * MOST_BYTES, "256 KB at most"),
        (GOOD + '[[step]]\ntitle = "a"\ntext = "a"\n' * 50, "1 to 50"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_by_name(load, content, message):
    with pytest.raises(UserError, match=f"^mine.toml: .*{message}"):
        load(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"gone\.toml"):
        load_lesson(tmp_path / "gone.toml")


@pytest.mark.parametrize(
    "source", ["print(1)", "loss.real.imag", "[1][0]", "'a' * 9", "lambda: 1", "ln(x=1)"]
)
def test_a_formula_is_not_python(source):
    with pytest.raises(UserError):
        read_formula(source)


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("N * T - 1", 14),
        ("Ｎ − 1", 2),
        ("1 < N < T and not H == 0", True),
        ("1 < T < N", False),
        ("input(0, T - 4)", "h"),
        ('input(0, T - 4) == "h" != input(0, 0)', True),
        *((of_pairs, None) for of_pairs in ("S", "question(0)", "focus", "reply", "question_reach(0, 0, 0)")),
        ("near(-ln(chance(1, 2)), value(loss, 2, 1))", True),
        *((absent, None) for absent in ("mean(f)", "run1.loss", "recent_loss", "input(9, 0)", "1 / 0")),
        ("9 ** 9 ** 9", None),
    ],
)
def test_formulas_are_worked_out_on_the_model(source, value):
    assert read_formula(source)(Facts(text_run(cell="rnn"))) == value


@pytest.mark.parametrize("fault", [KeyError, IndexError, ValueError, TypeError, ZeroDivisionError])
def test_a_fault_in_a_measure_is_not_taken_for_an_absent_value(monkeypatch, fault):
    def broken(facts):
        raise fault

    monkeypatch.setitem(COMMON_MEASURES, "loss", broken)
    with pytest.raises(fault):
        read_formula("ln(1 / loss)")(Facts(text_run()))


@pytest.mark.parametrize(("source", "cause"), [("value(h, 0, 0)", "2 indices"), ("id(0.5)", "whole number")])
def test_a_misused_measure_is_named(source, cause):
    with pytest.raises(UserError, match=cause) as raised:
        read_formula(source)(Facts(text_run()))
    assert source in str(raised.value)


@pytest.mark.slow(unless={"cell": "lstm"})
@pytest.mark.parametrize("cell", ["rnn", "lstm", "gru", "pairs", "series"])
def test_no_measure_crashes_on_any_symbol_or_place(cell):
    others = {"pairs": lambda: pair_run(peeky=True), "series": series_run}
    run = others[cell]() if cell in others else text_run(cell=cell, iterations=cell == "lstm")
    textless = replace(run, material=replace(run.material, corpus=None))
    both, measured = (Facts(run), Facts(textless)), set()
    recorded = {name for steps in both[0].trace.steps.values() for name in steps[0].named()}
    assert recorded <= {*symbols(), *run.model.sizes, "S"}
    for name, measure in all_measures().items():
        firsts = [[each] for each in symbols()] if "name" in inspect.signature(measure).parameters else [[]]
        for first in firsts:
            for numbers in ([], ["1"], ["99"], ["1", "1"], ["-1", "99"], ["1", "1", "1"], ["-99", "1", "1"]):
                with suppress(UserError):
                    formula = read_formula(f"{name}({', '.join(first + numbers)})")
                    if {formula(facts) for facts in both} != {None}:
                        measured.add(name)
    own = {"pairs": {"chance", "own_answer", "looks_at", "hand_over_reach"}, "series": set(SERIES_MEASURES)}
    assert measured >= {"value", "nudged", "updated", *own.get(cell, ("chance", "row_reach", "start"))}
