"""Questions and answers in the window."""

from lstmgui.storage.autosave import Autosave, orphans
from lstmgui.storage.bookmark import Bookmark
from lstmgui.training.settings import Settings
from lstmgui.ui.widgets.rich import plain
from tests.support import PAIRS, assert_same_run, pair_run, trained
from tests.ui.driver import every_screen


def test_every_screen_shows_a_run_on_pairs(app):
    text_document = app.session.document
    app.open_run(pair_run(iterations=12, peeky=True, valid_fraction=0.2))
    app.stepper.seek(app.stepper.schedule.end_of("backward", 1, phase=0))
    assert len(list(every_screen(app))) > 6
    app.train(10)
    assert app.session.run.iteration == 22 and app.session.document.samples[-1].answers
    app.documents.show(text_document)
    app.context.show("data")
    assert app.find("data.xs").isVisible()


def test_every_operation_of_attention_can_be_stepped_to(app):
    app.open_run(pair_run(iterations=2, peeky=True, cell="rnn"))
    app.context.show("step")
    app.stepper.pick(size="operation", tool="inspector")
    app.settle()
    for index, moment in enumerate(app.stepper.schedule.moments):
        if moment.t == 0 and moment.ref.block in ("attention", "join", "peek"):
            app.stepper.seek(index)
            app.stepper.inspect(moment.ref)
            assert app.stepper.operation.name == moment.ref.name


def test_the_cursor_stays_in_its_pass_when_the_next_batch_is_shorter(app):
    run = pair_run(cell="rnn")
    while trained(run, 1).lengths()[1] >= run.lengths()[1]:
        run = trained(run, 1)
    app.open_run(run)
    app.stepper.pick(size="iteration")
    app.stepper.seek(app.stepper.schedule.end_of("forward"))
    app.press("Right")
    assert app.session.run.iteration == run.iteration + 1
    assert app.stepper.cursor.index == app.stepper.schedule.end_of("forward")


def test_the_preview_recognises_pairs_and_can_be_overruled(app, tmp_path):
    (tmp_path / "words.txt").write_text(PAIRS)
    app.open_file(tmp_path / "words.txt")
    assert plain(app.find("preview.counts").text()).startswith("18 pairs")
    assert "Attention" in app.find("preview.sizes").text()
    app.click("preview.ok")
    assert (app.session.run.settings.network, app.session.run.settings.N) == ("seq2seq", 18)
    assert app.find("setting.peeky").isVisible() and not app.find("setting.T").isVisible()
    app.click("setting.peeky")
    assert "peek" in app.session.run.model.network.blocks

    app.trigger("reading")
    app.choose("preview.kind", "text")
    app.click("preview.ok")
    assert app.session.run.settings.network == "language" and not app.find("setting.peeky").isVisible()


def test_the_answers_may_be_a_second_file_and_both_are_recovered(app, tmp_path):
    for name, text in {
        "q.en": "one\ntwo\nsix\n",
        "short.fr": "un\ndeux\n",
        "a.fr": "un\ndeux\nsix\n",
    }.items():
        (tmp_path / name).write_text(text)
    app.open_file(tmp_path / "q.en")
    app.choose("preview.kind", "files")
    app.choose_file(tmp_path / "short.fr")
    assert "q.en has a line 3" in app.find("preview.problem").text()
    app.click("preview.answers")
    app.choose_file(tmp_path / "a.fr")
    app.click("preview.ok")
    run, autosave = trained(app.session.run, 3), Autosave()
    assert run.material.pair_format.text(run.material.corpus.answer(1)) == "deux"

    autosave.write(run, Bookmark(), None)
    autosave.leave()
    (tmp_path / "a.fr").unlink()
    assert_same_run(trained(orphans()[0].load().run, 2), trained(run, 2))


def test_a_tables_columns_are_chosen_in_the_preview(app, tmp_path):
    (tmp_path / "words.csv").write_text("id,en,fr\n1,one,un\n2,two,deux\n")
    app.open_file(tmp_path / "words.csv")
    app.choose("preview.kind", "table")
    app.choose("preview.question_column", "fr")
    app.click("preview.ok")
    form, pairs = app.session.run.material.pair_format, app.session.run.material.corpus
    assert (form.text(pairs.question(1)), form.text(pairs.answer(1))) == ("deux", "two")


def test_a_generated_task_gets_an_encoder_and_the_next_text_does_not(app):
    app.trigger("task")
    app.choose("task.kind", "dates")
    app.click("task.ok")
    assert app.session.run.material.pairs.padded and app.session.run.settings.attention
    app.trigger("builtin.stories-en")
    assert app.session.run.settings == Settings()
