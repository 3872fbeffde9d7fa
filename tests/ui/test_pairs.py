"""Questions and answers in the window."""

from tests.support import pair_run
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
