"""Questions and answers in the window."""

import numpy as np
import pytest

from lstmgui.data.settings import Settings
from lstmgui.kinds.pairs.answering import Answerer
from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.kinds.pairs.predict import marked_answers
from lstmgui.kinds.text.answers import is_task
from lstmgui.nn.network import Ref
from lstmgui.stepping.questions import reading_order
from lstmgui.stepping.trace import record
from lstmgui.storage.autosave import Autosave, orphans
from lstmgui.storage.bookmark import Bookmark
from lstmgui.tokens.sampling import Sampling
from lstmgui.training.run import Run
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.rich import plain
from tests.support import PAIRS, assert_same_run, pair_run, trained
from tests.ui.driver import every_screen
from tests.ui.layout_faults import faults


@pytest.mark.slow
def test_every_screen_shows_a_run_on_pairs(app):
    text_document = app.session.document
    app.open_run(pair_run(iterations=12, peeky=True, valid_fraction=0.2))
    app.stepper.seek(app.stepper.schedule.end_of("backward", 1, phase=0))
    assert len(list(every_screen(app))) > 6
    app.train(10)
    assert app.session.run.iteration == 22 and app.session.document.samples[-1].output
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
    assert pair_codec(run.material).text(run.material.corpus.answer(1)) == "deux"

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
    form, pairs = pair_codec(app.session.run.material), app.session.run.material.corpus
    assert (form.text(pairs.question(1)), form.text(pairs.answer(1))) == ("deux", "two")


@pytest.mark.slow
def test_a_generated_task_gets_an_encoder_and_the_next_text_does_not(app):
    app.open_run(Run.start(Settings(layers=2, dropout=0.3), app.session.run.material))
    app.trigger("task")
    app.choose("task.kind", "dates")
    app.click("task.ok")
    assert app.session.run.material.codec.lengths.padded and app.session.run.settings.attention
    assert (app.session.run.settings.layers, app.session.run.settings.dropout) == (1, 0)
    app.trigger("builtin.stories-en")
    assert app.session.run.settings == Settings()


@pytest.fixture
def asked(app):
    """Generate, on a model that has half learnt its pairs."""
    app.open_run(pair_run(iterations=25, valid_fraction=0.2))
    app.press("Ctrl+G")
    return app.page()


def test_generate_opens_on_a_held_out_question_and_answers_as_one_types(app, asked):
    run, pair_format = app.session.run, pair_codec(app.session.run.material)
    first, second = marked_answers(run, 2)
    assert app.find("generate.question").placeholderText() == pair_format.text(first.question)
    app.click("generate.another_question")
    assert (asked.reply.answer.tokens, asked.reply.truth) == (second.tokens, second.truth)

    typed = pair_format.text(first.question)
    app.type("generate.question", typed + "<b>", enter=False)
    assert asked.reply.answer.tokens == first.tokens and not asked.reply.truth
    assert pair_format.text(first.tokens) in rich.plain(app.find("generate.answer").text())
    assert "< b >" in app.find("generate.answer.notes").text()
    np.testing.assert_allclose(
        app.find("generate.attention").plot.maps["attention"], first.attention, atol=1e-6
    )
    app.context.shared(Writer).set_options(prompt="".join(chr(ord(each) + 0xFEE0) for each in typed))
    app.settle()
    assert asked.reply.answer.tokens == first.tokens and not asked.reply.unknown
    app.choose("generate.decoding", "forced")
    app.click("generate.another_question")
    assert app.find("generate.steps.story").isVisible()
    app.type("generate.question", "@", enter=False)
    assert asked.reply is None and "knows none" in app.find("generate.answer.notes").text()
    assert not app.find("generate.steps.story").isVisible()


def test_sampling_beam_search_and_teacher_forcing(app, asked):
    run, question = app.session.run, asked.reply.answer.question
    answerer = Answerer(run.model, pair_codec(run.material))
    app.choose("generate.decoding", "sampled")
    app.click("generate.another_question")
    assert asked.reply.answer.tokens == answerer.sampled(question, Sampling(0.7), 1).tokens

    app.choose("generate.decoding", "beam")
    app.type("generate.beam", 2)
    nodes = app.find("generate.tree").numbers()[1:]
    assert [node[5] for node in nodes] == [
        each.log_probability for each in answerer.beam(question, 2).candidates
    ]
    assert faults(app.find("generate.tree")) == []

    app.choose("generate.decoding", "forced")
    reply, table = asked.reply, app.find("generate.steps.table").numbers()[1:]
    tokens = [run.material.vocabulary[token] for token in reply.truth]
    assert [row[3] for row in table[1 : len(tokens)]] == tokens[:-1]
    assert reply.answer.inputs[1:] == reply.answer.tokens[:-1] != reply.truth[:-1]
    assert "After the mistake" in app.find("generate.steps.story").text()


def test_train_marks_held_out_answers_and_maps_the_first(app):
    app.open_run(pair_run(valid_fraction=0.2))
    app.train(30)
    answers, shown = marked_answers(app.session.run), app.find("train.samples").body.toPlainText()
    assert (shown.count("✓"), shown.count("✗")) == tuple(
        sum(a.right == r for a in answers) for r in (True, False)
    )
    np.testing.assert_array_equal(app.find("train.attention").plot.maps["attention"], answers[0].attention)


def test_compare_opens_on_the_books_four_and_gives_them_the_same_batches(app):
    app.context.show("compare")
    app.open_run(pair_run())
    comparison = app.context.comparison
    assert comparison.labels == ["Plain", "Reversed", "Reversed, Peeky", "Reversed, Attention"]
    assert all((run.batch().ts == comparison.runs[0].batch().ts).all() for run in comparison.runs)
    assert "hand-over" in app.find("compare.distance").body.x_axis.columns(np.zeros(1))[0][0]
    app.trigger("builtin.stories-en")
    assert comparison.labels == ["RNN", "LSTM", "GRU"]


@pytest.mark.slow(unless={"reverse": True})
@pytest.mark.parametrize("reverse", [True, False])
def test_data_and_neurons_show_what_the_encoder_reads(app, reverse):
    app.open_run(run := pair_run(reverse=reverse))
    trace, batch = record(run), run.batch()
    app.context.show("data")
    app.settle()
    for name, real in (("xs", batch["read"]), ("ts", batch.counted)):
        shown = np.array([row[1:] for row in app.find(f"data.{name}.grid").numbers()[1:]], object)
        assert (shown[real] == batch[name][real]).all() and (shown[~real] == "·").all()

    app.context.show("neurons")
    app.choose("neurons.source", "typed")
    order = reading_order(trace, 0)
    app.type("neurons.typed", pair_codec(run.material).text(batch.xs[0, order]), enter=False)
    h, shown = trace.series(Ref("encoder.cell.0", "h"))[0], app.context.shared(Probe).signals["h"]
    np.testing.assert_allclose(shown, h[[*order, order.max()]], atol=1e-6)


def test_a_task_opens_after_a_model_with_tied_weights(app):
    app.open_run(Run.start(Settings(E=24, H=24, tie=True), app.session.run.material))
    app.trigger("task")
    app.choose("task.kind", "recall")
    app.click("task.ok")
    assert app.dialog() is None and is_task(app.session.run.material)
