import pytest

from lstmgui.lessons.loading import load_lesson
from lstmgui.stepping.what_if import CutGradient, CutHandOver, HoldGate, PointAttention, SwapToken
from lstmgui.training.stopping import stopping_point
from lstmgui.ui.lessons.authoring.dialog import SceneAdder
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.panels.cards import find_panel, name_of
from lstmgui.ui.panels.enlargement import Enlargement
from lstmgui.ui.state.document import Document
from tests.lessons.learner import Learner
from tests.support import TEXT, assert_same_run, pair_run, series_run, text_run
from tests.ui.driver import every_screen


@pytest.fixture
def path(tmp_path):
    (tmp_path / "class").mkdir()
    return tmp_path / "class" / "講義.toml"


def add(app, path):
    app.trigger("add-scene")
    app.choose_file(path)


def files(path):
    return sorted(each.name for each in path.parent.iterdir())


def on_show(app):
    return app.stepper.bookmark(app.context.workspace), set(app.stepper.changes)


def test_added_scenes_play_back_as_they_were(app, path):
    scenes = []

    def keep():
        app.settle()
        add(app, path)
        scenes.append((app.session.run, on_show(app)))

    keep()
    assert files(path) == [path.name]
    app.open_run(text_run(iterations=3))
    app.stepper.pick(row=1, unit=2, size="operation", tool="flow", weight="affine.W")
    app.stepper.seek_operation("dc", 3)
    app.stepper.what_if([HoldGate("f", 0.25), CutGradient(2)])
    keep()
    app.stepper.what_if([])
    app.context.show("generate")
    prompt = 'the "cat"\\\x7f\n😀'
    app.window.tutor.stage.writer.set_options(prompt=prompt, temperature=0.5)
    keep()
    assert files(path) == ["講義-2.lstm", path.name]
    learner = Learner(app)
    learner.tutor.open(path)
    for index, (run, view) in enumerate(scenes):
        learner.wait()
        assert learner.says("text") and on_show(app) == view
        assert_same_run(app.session.run, run)
        assert index < 2 or learner.tutor.stage.writer.options.prompt == prompt
        learner.click("lesson.next")


@pytest.mark.slow
def test_a_scene_of_uneven_pairs_plays_back_in_either_phase(app, path):
    app.open_run(pair_run(iterations=3))
    S, T = app.stepper.schedule.lengths
    changes = {CutGradient(S - 1, 0), CutHandOver(), PointAttention(1, None, S - 1)}
    app.stepper.what_if(changes)
    scenes = []
    for name, t in (("encoder.cell.0.dc", S - 1), ("decoder.cell.0.c", T - 1), ("dscore", 0)):
        app.stepper.seek_operation(name, t)
        app.settle()
        add(app, path)
        scenes.append(on_show(app))
    learner = Learner(app)
    learner.tutor.open(path)
    for scene in scenes:
        learner.wait()
        assert on_show(app) == scene and scene[1] == changes
        learner.click("lesson.next")


@pytest.mark.slow
def test_scenes_of_series_play_back_with_their_scales_and_horizon(app, path):
    learner, runs = Learner(app), []
    learner.open("18-seasons", 8)
    for own in (None, series_run(iterations=2, reading={"inputs": ("wind",)})):
        if own:
            app.open_run(own)
        app.context.show("generate")
        app.settle()
        app.type("generate.horizon", 7)
        add(app, path)
        runs.append(app.session.run)
    assert 'run = { corpus = "seasons-20", predict = "level" }' in path.read_text(encoding="utf-8")
    assert files(path) == ["講義-2.lstm", "講義.toml"]
    learner.tutor.open(path)
    for run in runs:
        learner.wait()
        assert_same_run(app.session.run, run)
        assert app.session.run.material.codec == run.material.codec
        assert learner.tutor.on_scene and app.find("generate.horizon").value() == 7
        learner.click("lesson.next")


@pytest.mark.slow
def test_a_task_trains_a_series_past_its_automatic_stopping_point(app, path):
    keys = 'run.corpus = "walk-100"\ntask = { en = "a", train = 90, point = "toolbar.train" }'
    path.write_text(f'title = "a"\n[[step]]\ntitle = "a"\ntext = "a"\n{keys}')
    learner = Learner(app)
    learner.tutor.open(path)
    learner.wait()
    assert stopping_point(app.session.run) < 90
    learner.do_task()
    assert app.session.run.iteration == 90 and not learner.tutor.waiting


@pytest.mark.slow
def test_a_comparison_becomes_a_step_that_trains_it(app, path):
    learner = Learner(app)
    learner.open("10-gates", 6)
    app.context.comparison.train(5)
    learner.wait()
    add(app, path)
    [step] = load_lesson(path).steps
    assert files(path) == [path.name]
    wanted = [(run.settings, 5) for run in app.context.comparison.runs]
    assert [(recipe.settings, recipe.trained) for recipe in step.after.compared] == wanted


@pytest.mark.slow
def test_each_compared_model_keeps_its_own_text(app, path):
    runs = [text_run(iterations=2), text_run(TEXT.upper(), iterations=2, H=7), text_run(iterations=2, H=3)]
    app.context.comparison.compare([Document.of(run) for run in runs])
    app.context.show("compare")
    add(app, path)
    assert files(path) == ["講義-1.lstm", "講義-2.lstm", path.name]
    learner = Learner(app)
    learner.tutor.open(path)
    learner.wait()
    learner.do_task()
    for played, run in zip(app.context.comparison.runs, runs, strict=True):
        assert played.material.text == run.material.text
        assert_same_run(played, run)


@pytest.mark.slow
def test_the_choices_in_neurons_play_back_and_spare_the_learners_own_text(app, path):
    app.open_run(text_run(iterations=3))
    app.context.show("neurons")
    app.settle()
    probe, scenes = app.context.shared(Probe), []

    def keep(signal, feature, unit, token):
        app.choose("neurons.signal", signal)
        app.choose("neurons.feature", feature)
        app.type("neurons.unit", unit)
        probe.choose(picked=token)
        add(app, path)
        scenes.append((probe.choices, probe.unit, probe.activity.passage.pieces))

    app.choose("neurons.source", "generated")
    app.click("neurons.another")
    keep("f", "word", 0, 40)
    app.choose("neurons.source", "typed")
    app.type("neurons.typed", 'the "otter" said', enter=False)
    probe.toggle_marks([4, 5, 6])
    app.window.panels.enlarge(app.find("neurons.ranking"))
    keep("c", "marked", 4, 2)
    app.window.panels.restore()
    app.type("neurons.typed", "the heron", enter=False)
    learner = Learner(app)
    learner.tutor.open(path)
    for scene, enlarged in zip(scenes, (None, app.find("neurons.ranking")), strict=True):
        learner.wait()
        assert (probe.choices, probe.unit, probe.activity.passage.pieces) == scene
        assert app.window.panels.enlarged is enlarged
        learner.click("lesson.next")
    learner.tutor.leave()
    app.settle()
    assert app.find("neurons.typed").toPlainText() == "the heron"


@pytest.mark.slow
@pytest.mark.parametrize("make", [text_run, pair_run, series_run])
def test_any_enlarged_panel_has_a_place_in_a_lesson(app, make):
    app.open_run(make(iterations=2))
    area, adder = app.window.panels, app.context.shared(SceneAdder)
    for _ in every_screen(app):
        for panel in area.panels():
            app.context.shared(Enlargement).choose(name_of(panel))
            assert find_panel(app.window, adder.enlarged_place()) is panel, name_of(panel)
            area.restore()


def test_what_the_author_wrote_is_kept(app, path):
    written = '# mine\r\ntitle = "a"\r\n[[step]]\r\ntitle = "一"\r\ntext = "b"'.encode()
    path.write_bytes(written)
    add(app, path)
    assert path.read_bytes().startswith(written) and len(load_lesson(path).steps) == 2


@pytest.mark.parametrize(
    ("content", "changes", "message"),
    [
        ('[project]\nname = "a"\n', [], "not known"),
        ('title = "a"\n' + '[[step]]\ntitle = "a"\ntext = "a"\n' * 50, [], "1 to 50"),
        ("", [SwapToken(0, 0, 1)], "Undo the other what-ifs"),
    ],
    ids=range(3),
)
def test_a_refusal_changes_no_file(app, path, content, changes, message):
    path.write_text(content)
    app.open_run(text_run(iterations=3))
    app.stepper.what_if(changes)
    add(app, path)
    assert message in app.answer("OK")
    assert files(path) == [path.name] and path.read_text() == content
