"""The question before anything that would lose the user's work."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from lstmgui.i18n import tr
from lstmgui.ui.files.saver import Saver, Then
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets import dialogs


class Guard(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, self._session = context, context.session
        self._saver = context.shared(Saver)
        self._asking_to_close = False

    @property
    def _training(self) -> bool:
        return self._session.training and self._session.set_aside is None

    def at_risk(self, keeps_text: bool = False) -> bool:
        own = self._session.own
        return self._training or (own.unsaved_training if keeps_text else own.at_risk)

    def protect(self, then: Then, keeps_text: bool = False) -> None:
        """With `keeps_text`, typed text lives on in what `then` makes, so only training is at stake."""
        self.protect_borrowed(partial(self.protect_own, then, keeps_text))

    def protect_own(self, then: Then, keeps_text: bool = False) -> None:
        self._saver.when_idle(partial(self._ask, then, keeps_text))

    def protect_borrowed(self, then: Then, cancelled: Then | None = None) -> None:
        """Before a run that is not the user's own leaves the window, if they have trained it there."""
        session, document = self._session, self._session.document
        if not session.borrowed_at_risk:
            then()
            return

        def save() -> None:
            if cancelled:  # the file chooser may be cancelled too, and would not say so
                cancelled()
            session.pause(then=partial(self._saver.save_latest, document, then))

        question = tr(
            "The model on show ({title}) has work that is not saved. Save it first?",
            title=tr(session.borrowed_title),
        )
        dialogs.ask(self._context.window, question, {tr("Save"): save, tr("Discard"): then}, cancelled)

    @property
    def comparison_at_risk(self) -> bool:
        comparison = self._context.comparison
        return comparison is not None and comparison.at_risk

    def before_closing(self, close: Then) -> None:
        def ask_about_own() -> None:
            # A window cannot be closed from within its own close event.
            self._ask(lambda: QTimer.singleShot(0, self, close), False, self._stop_asking)

        def ask_about_runs() -> None:
            self.protect_borrowed(ask_about_own, self._stop_asking)

        def ask() -> None:
            if self._asking_to_close:
                return
            self._asking_to_close = True
            if self.comparison_at_risk:
                question = tr(
                    "Closing discards the runs in Compare. "
                    "To keep one, open it with its Step button and save it."
                )
                answers = {tr("Discard"): ask_about_runs}
                dialogs.ask(self._context.window, question, answers, self._stop_asking)
            else:
                ask_about_runs()

        self._session.pause(then=lambda: self._saver.when_idle(ask))

    def _stop_asking(self) -> None:
        self._asking_to_close = False

    def _ask(self, then: Then, keeps_text: bool, answered: Then = lambda: None) -> None:
        own = self._session.own

        def go_on() -> None:
            answered()
            then()

        def save() -> None:
            latest = own.timeline.latest

            def saved() -> None:
                if self._training or self._session.own.timeline.latest is not latest:
                    self.protect_own(then, keeps_text)  # the run moved on while the file was being written
                else:
                    then()

            if own.text_saved or own.include_text or keeps_text:
                self._saver.save_latest(own, saved)
            else:  # its file leaves out the typed text, which is about to be lost
                self._saver.offer_to_include_text(own, saved)

        def pause_and_save() -> None:
            answered()
            self._session.pause(then=save) if self._training else save()

        if self.at_risk(keeps_text):
            answers = {tr("Save"): pause_and_save, tr("Discard"): go_on}
            dialogs.ask(self._context.window, self._question(), answers, answered)
        else:
            go_on()

    def _question(self) -> str:
        own = self._session.own
        name = own.path.name if own.path else own.run.material.text.name
        if not (own.unsaved_training or self._training):
            if own.text_saved:
                return tr("You have changed the settings or the text of {name}. Save it first?", name=name)
            return tr("The text that you typed is not saved. Save it with its model first?")
        question = tr("Your run on {name} has training that is not saved. Save it first?", name=name)
        if own.ahead and not self._training:
            last = f"{own.timeline.latest.iteration:,}"
            return question + "\n\n" + tr("You have gone back. Save keeps the latest iteration, {k}.", k=last)
        return question
