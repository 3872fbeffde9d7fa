"""The text that the model is reading, its units' activity, and what the learner has picked in it."""

import time
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, Signal

from lstmgui.analysis.features import FEATURES, titles_of
from lstmgui.analysis.neuron_choices import NeuronChoices
from lstmgui.analysis.passage import Passage
from lstmgui.analysis.units import Activity, best_tracker, read
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.progress import Report
from lstmgui.tokens.vocabulary import Vocabulary
from lstmgui.training.run import Run
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import PATIENCE_SECONDS, Worker

REST_SECONDS = 1.0  # between readings, while the model trains


class Probe(QObject):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._session = context.session
        self._stepper = context.stepper
        self._worker = Worker(context.work, self)
        self._own_text = ""
        self._lesson_text: str | None = None  # stands in for it while a lesson's model is on show
        self._coming: NeuronChoices | None = None  # a lesson's, until their text has been read
        self.picked = 0  # a place in the passage
        self.marked: frozenset[int] = frozenset()
        self.activity: Activity | None = None
        self.run = self._session.run  # the activity's
        self.problem = ""  # why there is no activity
        # As last chosen, perhaps for another model. The properties give what this one has.
        self._source = "corpus"
        self._signal = ""
        self._feature = ""
        self._stretch = {"corpus": 0, "generated": 0}
        self._passage: Passage | None = None  # the last that was read
        self._asked: tuple[object, object] = (None, None)  # which text, and by which model
        self._text: object = None  # which text `_passage` is
        self._due = 0.0
        self._steered = False  # the learner has chosen what to look for in this model
        self._worker.stopped.connect(self._stop)
        self._session.replaced.connect(self._start_over)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.run.material.vocabulary

    @property
    def typed(self) -> str:
        if self._lesson_text is not None and self._session.document.owner == "lesson":
            return self._lesson_text
        return self._own_text

    def _type(self, text: str) -> None:
        if self._lesson_text is not None and self._session.document.owner == "lesson":
            self._lesson_text = text
        else:
            self._own_text = text

    @property
    def choices(self) -> NeuronChoices:
        return NeuronChoices(
            source=self.source,
            text=self.typed if self.source == "typed" else "",
            stretch=self._stretch.get(self.source, 0),
            signal=self.signal,
            feature=self.feature,
            token=self.picked,
            marked=tuple(sorted(self.marked)),
        )

    def set_scene(self, choices: NeuronChoices | None) -> None:
        """Take a lesson's choices. The learner's own text is kept for when the lesson is left."""
        self._coming = choices
        self._lesson_text = None
        if choices is None:
            return
        if choices.source == "typed":
            self._lesson_text = choices.text
        else:
            self._stretch[choices.source] = choices.stretch
        self._asked = (None, None)
        self._worker.cancel()
        self._steered = bool(choices.signal or choices.feature)
        self._source = choices.source
        self._signal = choices.signal
        self._feature = choices.feature
        self.changed.emit()

    @property
    def sources(self) -> tuple[str, ...]:
        material = self._session.run.material
        return material.kind.passages().sources(material)

    @property
    def source(self) -> str:
        return self._source if self._source in self.sources else self.sources[0]

    @property
    def signal(self) -> str:
        cell = (self.activity or self._session.run).model.cell
        return self._signal if self._signal in cell.signals else cell.states[0]

    @property
    def feature(self) -> str:
        features = titles_of(self.activity.passage) if self.activity else FEATURES
        return self._feature if self._feature in features else next(iter(features))

    @property
    def unit(self) -> int:
        return min(self._stepper.unit, (self.activity or self._session.run).model.sizes["H"] - 1)

    @property
    def block(self) -> str:
        cells = [cell.name for cell in (self.activity or self._session.run).model.network.phases[0].cells]
        return self._stepper.picked_block if self._stepper.picked_block in cells else cells[0]

    @property
    def signals(self) -> dict[str, Array]:
        """Of the chosen layer."""
        assert self.activity
        return self.activity.layers[self.block]

    def choose(
        self,
        source: str | None = None,
        typed: str | None = None,
        signal: str | None = None,
        feature: str | None = None,
        picked: int | None = None,
        unit: int | None = None,
    ) -> None:
        self._steered |= (signal, feature, unit) != (None, None, None)
        self._source = source or self._source
        self._signal = signal or self._signal
        self._feature = feature or self._feature
        if typed is not None:
            self._type(typed)
        if picked is not None and self.activity:
            self.picked = max(0, min(picked, len(self.activity.passage) - 1))
        if unit is not None:
            self._stepper.pick(unit=unit)
        self.changed.emit()

    def take_another(self) -> None:
        """The next stretch of the corpus, or a text generated from the next seed."""
        self._stretch[self.source] += 1
        self.changed.emit()

    def toggle_marks(self, places: Iterable[int]) -> None:
        """Mark these tokens or, if all of them are marked, unmark them."""
        chosen = frozenset(places)
        self.marked = self.marked - chosen if chosen <= self.marked else self.marked | chosen
        self.changed.emit()

    def keep_up(self) -> None:
        """Read again if the text or the model has changed. Only a view that is on show calls this."""
        run = self._session.run
        source = self.source
        which = self.typed if source == "typed" else self._stretch[source]
        writer = self._session.document if source == "generated" else None
        passages = run.material.kind.passages()
        settings = [getattr(run.settings, name) for name in passages.depends_on]
        text = (run.material, settings, source, which, writer)
        training = self._session.training
        resting = training and (self._worker.busy or time.monotonic() < self._due)
        if text == self._asked[0] and (run.model is self._asked[1] or resting):
            return
        self._asked = (text, run.model)
        known = self._passage if text == self._text else None

        def job(report: Report) -> Activity:
            if known:
                passage = known
            elif isinstance(which, str):
                passage = passages.typed(run, which)
            elif source == "corpus":
                if run.material.corpus is None:
                    raise UserError(tr("This needs the model's text."))
                passage = passages.from_corpus(run, which)
            else:
                passage = passages.generated(run, which, report)
            return read(run.model, passage, report)

        label = "" if training or source == "typed" else tr("Reading the text…")
        self._worker.start(
            job, partial(self._take, run, text), label, self._fail, 0 if training else PATIENCE_SECONDS
        )

    def _take(self, run: Run, text: object, activity: Activity) -> None:
        old, new = self._passage, activity.passage
        if new is not old:
            # Marks last as far as the text is still the same, so typing on loses none.
            pairs = zip(old.pieces if old else (), new.pieces, strict=False)
            same = next((place for place, (a, b) in enumerate(pairs) if a != b), len(new))
            self.marked = frozenset(place for place in self.marked if place < same)
            self.picked = new.first_pick
        if coming := self._coming:
            self._coming = None
            self.marked = frozenset(place for place in coming.marked if place < len(new))
            self.picked = new.first_pick if coming.token is None else min(coming.token, len(new) - 1)
        self.activity = activity
        self.run = run
        self.problem = ""
        self._passage = new
        self._text = text
        self._due = time.monotonic() + REST_SECONDS
        if not self._steered and run.model is self._session.run.model:
            self._find_something(activity)
        self.changed.emit()

    def _start_over(self) -> None:
        self._steered = False
        self._coming = None
        self._worker.cancel()  # it is reading for the model that has gone
        self._asked = (None, None)
        if self.activity and self.activity.model.specification.network != self._session.run.settings.network:
            self.activity = None  # the panels for this kind could not show it

    def _find_something(self, activity: Activity) -> None:
        """What the unit tracks best. Unit 0 is nobody's choice, so then any unit may be taken."""
        chosen = self.unit or self._session.document.owner == "lesson"
        if tracker := best_tracker(activity, self.block, self.unit if chosen else None):
            self.choose(signal=tracker.signal, feature=tracker.feature, unit=tracker.unit)

    def _stop(self) -> None:
        self._fail(UserError(tr("The text was not read. Choose another to go on.")))

    def _fail(self, error: UserError) -> None:
        self.activity = None
        self.problem = str(error)
        self.changed.emit()
