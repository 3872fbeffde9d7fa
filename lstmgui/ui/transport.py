"""What the stepping and training keys do, whichever workspace is on show."""

from lstmgui.i18n import tr
from lstmgui.stepping.cursor import STEP_SIZES
from lstmgui.stepping.notation import number
from lstmgui.training.loop import non_finite_advice
from lstmgui.training.stopping import stopping_note
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets.dialogs import Answer, ask


class Transport:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._session = context.session
        self._stepper = context.stepper

    def step(self, direction: int) -> None:
        self._stepper.play(False)
        # From another workspace the first press only comes here, so that no step goes unseen.
        if self._context.workspace == "step":
            self._stepper.step(direction)
        else:
            self._session.pause()
            self._context.show("step")

    def to_end(self, direction: int) -> None:
        self._session.pause()
        self._context.show("step")
        self._stepper.seek(self._stepper.schedule.last if direction > 0 else 0)

    def toggle_play(self) -> None:
        if self._session.training:
            self._session.pause()
        else:
            self._context.show("step")
            self._stepper.play(not self._stepper.playing)

    def change_size(self, direction: int) -> None:
        sizes = list(STEP_SIZES)
        self._stepper.pick(
            size=sizes[max(0, min(sizes.index(self._stepper.size) + direction, len(sizes) - 1))]
        )

    def toggle_training(self) -> None:
        if comparison := self._context.comparing:
            comparison.toggle()
        elif self._session.training:
            self._session.pause()
        else:
            train(self._context)

    def open_at_halt(self, cause: str, value: float) -> None:
        """Show the iteration that stopped training, before its update."""
        session = self._session
        k = f"{self._session.run.iteration + 1:,}"
        if cause == "enough":
            session.notice.emit(f"{stopping_note(session.run.iteration)} {tr('Press Train to go on.')}")
            return
        if cause == "non-finite":
            session.problem.emit(non_finite_advice(session.run.iteration))
        reasons = {
            "loss": tr("Breakpoint: the loss of iteration {k} is {value}.", k=k, value=number(value)),
            "norm": tr(
                "Breakpoint: the gradient norm of iteration {k} is {value}.", k=k, value=number(value)
            ),
            "iteration": tr("Breakpoint: iteration {k}.", k=k),
            "non-finite": tr("Iteration {k} is the last before the overflow.", k=k),
        }
        session.notice.emit(tr("{reason} Its update has not been applied.", reason=reasons[cause]))
        self._stepper.type_input("")  # it is the batch that stopped the training
        self._stepper.seek(
            self._stepper.schedule.end_of({"loss": "loss", "iteration": "batch"}.get(cause, "clip"))
        )
        self._context.show("step")


def train(context: Context, iterations: int | None = None) -> None:
    session = context.session
    if session.run.material.corpus is None:
        context.requested.emit("find-text")
        return

    def start() -> None:
        wanted = session.waiting_settings
        session.waiting_settings = None
        if wanted and session.document.ahead:
            session.change_settings(wanted)
        session.train(iterations)
        if session.training:  # else a breakpoint has stopped it at once
            context.show("train")

    if session.waiting_settings or session.document.timeline.changes_after(session.run.iteration):
        confirm_branch(context, start)
    else:
        start()


def confirm_branch(context: Context, then: Answer, cancelled: Answer | None = None) -> None:
    """After a rewind, going another way discards the later iterations."""
    document = context.session.document
    if not document.ahead:
        then()
        return
    question = tr(
        "You have gone back to iteration {k}. "
        "Going on from here discards the training up to iteration {latest}.",
        k=f"{document.run.iteration:,}",
        latest=f"{document.timeline.latest.iteration:,}",
    )
    ask(context.window, question, {tr("Go on from here"): then}, cancelled)
