import re
from functools import cache
from pathlib import Path

import pytest

from lstmgui import i18n
from lstmgui.data.settings import Settings
from lstmgui.equations.cells import CELLS
from lstmgui.lessons.glossary import search, terms
from lstmgui.lessons.loading import TOUR, builtin_lessons, load_lesson
from lstmgui.lessons.measures import all_measures
from lstmgui.nn.attention import ATTENTION
from tests.lessons.rehearsal import THOROUGH, Reseeded, rehearse

LESSONS = builtin_lessons()
MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
JAPANESE = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")


@cache
def as_shipped(key):
    return rehearse(load_lesson(LESSONS[key]), Reseeded(0))


def untranslated(lesson):
    texts = [lesson.title, lesson.summary]
    for step in lesson.steps:
        texts += [step.title, *step.opening, *filter(None, [step.result])]

    def is_translated(words):
        if set(words.versions) != {"en", "ja"}:
            return False
        prose = "".join(part for part in words.versions["ja"] if isinstance(part, str))
        return JAPANESE.search(prose) or not re.sub("`.*?`", "", prose)

    return [str(words) for words in texts if not is_translated(words)]


def test_the_lessons_are_numbered_from_the_tour_on():
    assert [key[:2] for key in LESSONS] == [f"{number:02}" for number in range(21)]


@pytest.mark.slow(unless={"key": "07-vanishing"})
@pytest.mark.parametrize("key", LESSONS)
def test_claims_and_answers_hold_as_shipped(key):
    failures, answers = as_shipped(key)
    assert failures == []
    assert all(len(right) == 1 for right in answers)


@pytest.mark.skipif(not THOROUGH, reason="other seeds need LSTMGUI_THOROUGH=1")
@pytest.mark.parametrize("key", LESSONS)
def test_claims_and_answers_hold_on_four_of_five_seeds(key):
    lesson = load_lesson(LESSONS[key])
    outcomes = [rehearse(lesson, Reseeded(seed)) for seed in range(4)]
    answers = outcomes[0][1]
    if outcomes.count(([], answers)) < 4:
        outcomes.append(rehearse(lesson, Reseeded(4)))
    assert outcomes.count(([], answers)) >= 4, outcomes


@pytest.mark.slow(unless={"key": "07-vanishing"})
@pytest.mark.parametrize("key", LESSONS)
def test_in_japanese_the_text_is_japanese_and_the_answers_are_the_same(key):
    lesson = load_lesson(LESSONS[key])
    answers = as_shipped(key)[1]
    i18n.set_language("ja")
    assert rehearse(lesson, Reseeded(0)) == ([], answers)
    for step in lesson.steps:
        material = step.scene.run.material
        if material.corpus.source.origin != "task":
            assert JAPANESE.search("".join(material.vocabulary.tokens))
            assert not re.search("[A-Za-z]", step.after.writing.prompt)


@pytest.mark.parametrize("key", LESSONS)
def test_a_lesson_is_whole_in_both_languages(key):
    lesson = load_lesson(LESSONS[key])
    assert untranslated(lesson) == []
    for step in lesson.steps:
        assert step.point
        for words in (*step.opening, *filter(None, [step.result])):
            en, ja = ({p.formula for p in words.versions[c] if not isinstance(p, str)} for c in ("en", "ja"))
            assert en == ja, words
    if key != TOUR:
        assert lesson.chapter in (5, 6, 7, 8, None) and 6 <= len(lesson.steps) <= 9
        assert any(step.choices for step in lesson.steps)
    if lesson.chapter == 5:  # which has neither gates nor Adam
        stepped = [step.scene for step in lesson.steps if step.scene.view.workspace != "data"]
        settings = [recipe.settings for scene in stepped for recipe in (scene.run, *scene.compared)]
        assert all((each.cell, each.optimizer, each.clip) == ("rnn", "sgd", 0) for each in settings)


def test_a_missing_translation_is_caught(tmp_path):
    text = LESSONS[TOUR].read_text(encoding="utf-8")
    (tmp_path / "a.toml").write_text(text.replace('title.ja = "セルの中身"', ""), encoding="utf-8")
    assert untranslated(load_lesson(tmp_path / "a.toml")) == ["Inside the cell"]


@pytest.mark.slow
def test_a_false_claim_is_caught(tmp_path):
    text = LESSONS["06-exploding"].read_text(encoding="utf-8")
    (tmp_path / "a.toml").write_text(text.replace("weight_scale = 5", "weight_scale = 1"), encoding="utf-8")
    failures, answers = rehearse(load_lesson(tmp_path / "a.toml"), Reseeded(0))
    assert "step 2: row_reach(dh, 0, T - 1) > 100" in failures
    assert answers[0] == [0]


def test_the_manuals_example_holds(tmp_path):
    (tmp_path / "a.toml").write_text(re.search("```toml\n(.*?)```", MANUAL, re.S)[1], encoding="utf-8")
    lesson = load_lesson(tmp_path / "a.toml")
    assert rehearse(lesson, Reseeded(0)) == ([], [[0]])
    i18n.set_language("ja")
    assert str(lesson.title) == "Hello, goodbye"


def test_the_manual_lists_every_measure():
    assert set(all_measures()) == set(re.findall(r"`(\w+)[`(]", MANUAL[MANUAL.index("| About |") :]))


def test_the_glossary_has_every_forward_symbol_with_its_true_shape():
    shapes = {term.symbol: term.shape for term in terms()}
    for cell in (CELLS["lstm"], CELLS["gru"]):
        assert all(shapes[each.name] == each.shape for each in cell.forward.computes)
    assert all(shapes[each.name] == each.shape for each in Settings().training_network.weights.values())
    assert all(shapes[each.name] == each.shape for each in ATTENTION.forward.computes)
    assert all(len(term.en) == 2 and JAPANESE.search(term.ja[0] + term.ja[1]) for term in terms())


@pytest.mark.parametrize(
    ("typed", "symbol"),
    [
        ("h", "h"),
        ("H", "H"),
        ("weight_hh", "Wh"),
        ("忘却ゲート", "f"),
        (" Logits ", "scores"),
        ("WeightSum", "context"),
        ("覗き見", "peeky"),
        ("ＰＰＬ", "exp(L)"),
    ],
)
def test_the_glossary_finds_a_symbol_by_any_name(typed, symbol):
    assert search(typed)[0].symbol == symbol
