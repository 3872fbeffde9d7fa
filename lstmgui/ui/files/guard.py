"""The question before anything that would lose the user's work."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from lstmgui.i18n import tr
from lstmgui.ui.files.saver import Saver, Then, rewound_note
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
        self._saver.when_idle(partial(self._ask, then, keeps_text))

    @property
    def comparison_at_risk(self) -> bool:
        comparison = self._context.comparison
        return comparison is not None and comparison.at_risk

    def before_closing(self, close: Then) -> None:
        def ask_about_the_run() -> None:
            # A window cannot be closed from within its own close event.
            self._ask(lambda: QTimer.singleShot(0, self, close), False, self._stop_asking)

        def ask() -> None:
            if self._asking_to_close:
                return
            self._asking_to_close = True
            if self.comparison_at_risk:
                question = tr(
                    "Closing discards the runs in Compare. "
                    "To keep one, open it with its Step button and save it."
                )
                answers = {tr("Discard"): ask_about_the_run}
                dialogs.ask(self._context.window, question, answers, self._stop_asking)
            else:
                ask_about_the_run()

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
                    self.protect(then, keeps_text)  # the run moved on while the file was being written
                else:
                    then()

            self._saver.save(own, saved)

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
        return f"{question}\n\n{rewound_note(own)}" if own.ahead and not self._training else question
