"""Everything of the user's that a lesson would disturb, kept until the lesson gives the window back."""

from lstmgui.training.run import NO_BREAKPOINTS
from lstmgui.ui.compare.comparison import Comparison
from lstmgui.ui.generate.writer import Writer
from lstmgui.ui.state.context import Context


class Loan:
    """Take it while training is paused, just before `Session.borrow`."""

    def __init__(self, context: Context) -> None:
        session, stepper = context.session, context.stepper
        self._context, self._document = context, session.document
        self._comparison, self._writer = context.shared(Comparison), context.shared(Writer)
        self._breakpoints = session.breakpoints, session.break_iteration
        self._bookmark, self._changes = stepper.bookmark(context.workspace), stepper.changes
        self._count, self._options = self._comparison.count, self._writer.options
        self._passage = self._writer.passage
        session.set_breakpoints(NO_BREAKPOINTS)
        self._comparison.set_aside()

    def settle(self) -> None:
        """Call once the session has the user's own run on show again."""
        context, session = self._context, self._context.session
        session.stop_at = None
        session.set_breakpoints(*self._breakpoints)
        self._comparison.count = self._count
        self._comparison.give_back()
        self._writer.set_options(**vars(self._options))
        if session.document is self._document:
            self._writer.passage = self._passage
            self._writer.changed.emit()
            context.stepper.restore(self._bookmark)
            context.show(self._bookmark.workspace)
            context.stepper.what_if(self._changes)
