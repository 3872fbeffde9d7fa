"""Which documents are being compared, and training them side by side. Nothing here asks the user."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from lstmgui.analysis.variants import changed, check_variants, differences, set_ups_for
from lstmgui.data.kind import Kind
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.training.memory import check_memory
from lstmgui.training.run import Run
from lstmgui.ui.run_labels import run_labels
from lstmgui.ui.state.document import Document, Owner, SavedFile
from lstmgui.ui.state.document_list import DocumentList
from lstmgui.ui.state.trainer import Trainer
from lstmgui.ui.state.work import Work, Worker

Changes = list[dict[str, Any]]  # for each run, the settings that it does not take from the shared ones


@dataclass(eq=False)
class RunSet:
    changes: Changes | None = None  # None until Compare has been looked at
    materials: tuple[Material, ...] = ()  # what each new run is made from...
    planned: tuple[Settings, ...] = ()  # ...and with
    follows: bool = True  # the text and settings on show, until it is trained
    problem: str = ""  # why there are no runs
    documents: tuple[Document, ...] = ()
    file: SavedFile | None = None
    # How many iterations the Train button asks for; 0 is until paused.
    count: int = Kind.iterations_to_compare

    def check(self) -> None:
        """Raises UserError if the planned runs cannot be made."""
        check_variants(self.materials, self.planned)


class Comparison(QObject):
    """A lesson's models have a comparison of their own, which is the one on show while they are."""

    changed = Signal()

    def __init__(self, documents: DocumentList, trainer: Trainer, work: Work) -> None:
        super().__init__(documents)
        self._documents = documents
        self._trainer = trainer
        # By the owner of the runs that they make.
        self.run_sets: dict[Owner, RunSet] = {"compare": RunSet(), "lesson": RunSet()}
        self._worker = Worker(work, self)
        self._waiting = False  # Train was pressed before the weights were ready
        self._seen: tuple[object, ...] = ()
        documents.switched.connect(self._pause_hidden)
        documents.removed.connect(self._drop)
        documents.changed.connect(self._notice_change)
        trainer.started_or_stopped.connect(self._notice_change)

    @property
    def _owner(self) -> Owner:
        return "lesson" if self._documents.current.owner == "lesson" else "compare"

    @property
    def run_set(self) -> RunSet:
        return self.run_sets[self._owner]

    @property
    def documents(self) -> tuple[Document, ...]:
        """Empty while large weights are still being made."""
        return self.run_set.documents

    @property
    def runs(self) -> tuple[Run, ...]:
        return tuple(each.latest for each in self.documents)

    @property
    def made_here(self) -> list[Document]:
        """Those that exist for this comparison, as against the user's own that have joined it."""
        current = self._documents.current
        return [
            each
            for each in self.documents
            if each.owner == "compare" or (each.owner == "lesson" and each is not current)
        ]

    @property
    def variants(self) -> tuple[Settings, ...]:
        return tuple(run.settings for run in self.runs) or self.run_set.planned

    @property
    def materials(self) -> list[Material]:
        return [run.material for run in self.runs] or list(self.run_set.materials)

    @property
    def changes(self) -> Changes:
        """A row for each setting that differs, or that the user has asked to vary."""
        asked = self.run_set.changes or _opening(self.shared[1])
        names = (*asked[0], *differences(self.variants))
        return [{name: getattr(each, name) for name in names} for each in self.variants] or asked

    @property
    def labels(self) -> list[str]:
        names = [self._documents.name_of(each) if each.owner == "user" else "" for each in self.documents]
        return run_labels(self.variants, self.materials, names)

    @property
    def shared(self) -> tuple[Material, Settings]:
        """What a new set-up starts from."""
        if self._owner == "lesson" and not self.run_set.follows and self.variants:
            return self.materials[0], self.variants[0]
        document = self._documents.current
        return document.run.material, document.for_new_weights(document.run.settings)

    @property
    def running(self) -> bool:
        trainings = map(self._trainer.training_of, self.documents)
        return self._waiting or any(each and each.together for each in trainings)

    @property
    def trained(self) -> bool:
        return self.running or any(run.iteration for run in self.runs)

    @property
    def stands_alone(self) -> bool:
        """Has it runs that stay, whichever model is on show?"""
        return bool(self.documents) and (self.trained or not self.run_set.follows)

    @property
    def can_train(self) -> bool:
        return self._worker.busy or bool(self._trainable())

    def _trainable(self) -> list[Document]:
        return [each for each in self.documents if each.latest.material.corpus and not each.overflowed]

    def holds(self, document: Document) -> bool:
        return any(document in each.documents for each in self.run_sets.values())

    def compare(self, documents: Sequence[Document], file: SavedFile | None = None) -> None:
        """These, in place of the old ones. None at all goes back to the ready-made set-up."""
        changes: Changes | None = [{} for _ in documents] or None
        self._replace(RunSet(changes, follows=not documents, documents=tuple(documents), file=file))

    def set_up(self, changes: Changes) -> RunSet:
        """A plan for new runs from the shared text and settings."""
        material, base = self.shared
        follows = self.run_set.follows or self._owner != "lesson"
        return RunSet(changes, (material,) * len(changes), changed(base, changes), follows)

    def variation(self, changes: Changes) -> RunSet:
        """A plan for new runs like these, which keep their own texts and settings whatever is on show."""
        one_is_on_show = self._documents.current in self.documents  # and may be about to close
        if self.run_set.follows and not (self._stale or one_is_on_show):
            return self.set_up(changes)
        return RunSet(changes, tuple(self.materials), changed(self.variants[0], changes), follows=False)

    @property
    def _stale(self) -> bool:
        """Have the text or the settings on show changed since the runs were planned?"""
        material, base = self.shared
        return self.run_set.materials[:1] != (material,) or self.variants != changed(base, self.changes)

    def start(self, run_set: RunSet) -> None:
        """New, untrained runs by a plan. What stands in their way is `run_set.problem`."""
        try:
            run_set.check()
        except UserError as error:
            run_set.problem = str(error)

        def make_runs() -> None:
            self._worker.start(
                lambda report: list(map(Run.start, run_set.planned, run_set.materials)),
                partial(self._take_runs, run_set, self._owner),
                failed=partial(self._fail, run_set),
            )

        self._replace(run_set, then=None if run_set.problem else make_runs)

    def follow(self) -> None:
        """Keep untrained runs on the text and the settings on show."""
        run_set = self.run_set
        changes = self.changes
        material, base = self.shared
        if not self._documents.all or self.trained or not material.kind.learns:
            return
        before = run_set.materials[0] if run_set.materials else None
        if run_set.follows and before and before.kind.network != material.kind.network:
            changes = _opening(base)
        usual_count = before.kind.iterations_to_compare if before else RunSet.count
        if run_set.follows and material.kind.iterations_to_compare != usual_count:
            run_set.count = material.kind.iterations_to_compare
        empty = not (run_set.documents or run_set.problem or self._worker.busy)
        if empty or (run_set.follows and self._stale):
            self.start(self.set_up(changes))

    def add(self, document: Document) -> None:
        self._set_documents((*self.documents, document))

    def add_new_run(self) -> None:
        """Like the last, with new weights."""
        if not self.trained and self.run_set.follows:
            self.start(self.set_up([*self.changes, self.changes[-1]]))
            return
        settings = self.variants[-1]
        material = self.materials[-1]
        check_variants([*self.materials, material], [*self.variants, settings])
        self._worker.start(
            lambda report: Run.start(settings, material), lambda run: self.add(Document.of(run, self._owner))
        )

    def remove(self, index: int) -> None:
        if self.documents:
            self._set_documents(self.documents[:index] + self.documents[index + 1 :])
        else:
            self.start(self.set_up(self.changes[:index] + self.changes[index + 1 :]))

    def end_lesson(self) -> None:
        self._replace(RunSet(), "lesson")

    def _set_documents(self, documents: tuple[Document, ...], owner: Owner | None = None) -> None:
        old = self.run_sets[owner or self._owner]
        follows = old.follows and all(each.owner != "user" for each in documents)
        planned = tuple(each.latest.settings for each in old.documents)
        materials = tuple(each.latest.material for each in old.documents)
        new = replace(old, documents=documents, materials=materials, planned=planned, follows=follows)
        new.file = None
        self._replace(new, owner)

    def _replace(
        self, new: RunSet, owner: Owner | None = None, then: Callable[[], None] | None = None
    ) -> None:
        owner = owner or self._owner
        old = self.run_sets[owner]
        self._worker.cancel()
        self._waiting = False
        new.count = old.count
        self.run_sets[owner] = new
        self._trainer.pause([each for each in old.documents if self._trains_together(each)])
        if then:
            then()
        self._entitle(new)
        left = [each for each in old.documents if each not in new.documents and each in self._documents.all]
        in_use = self._documents.current if owner == "lesson" else None
        self._documents.release([each for each in left if each.owner == owner and each is not in_use])

    def _take_runs(self, run_set: RunSet, owner: Owner, runs: list[Run]) -> None:
        run_set.documents = tuple(Document.of(run, owner) for run in runs)
        waiting = self._waiting
        self._waiting = False
        self._entitle(run_set)
        if waiting and run_set is self.run_set:
            self.toggle()

    def _entitle(self, run_set: RunSet) -> None:
        """The runs that a comparison made are named by what sets them apart."""
        runs = [each.latest for each in run_set.documents]
        variants = [run.settings for run in runs]
        materials = [run.material for run in runs]

        def label(index: int) -> str:
            return run_labels(variants, materials)[index]

        for index, document in enumerate(run_set.documents):
            if document.owner != "user":
                document.title = partial(label, index)
        self._documents.add(run_set.documents)

    def _fail(self, run_set: RunSet, error: UserError) -> None:
        run_set.problem = str(error)
        self._waiting = False
        self.changed.emit()

    def _drop(self, closed: list[Document]) -> None:
        for owner, run_set in self.run_sets.items():
            if self._documents.all and set(closed) & set(run_set.documents):
                self._set_documents(tuple(each for each in run_set.documents if each not in closed), owner)

    def train(self, iterations: int | None = None) -> None:
        """For so many more iterations, or until paused."""
        if not self.stands_alone:
            self.shared[0].kind.check_learns()
        self.follow()
        if self.running or not self.can_train:
            return
        if self._worker.busy:
            self._waiting = True
            self.changed.emit()
            return
        run_set = self.run_set
        for run in self.runs:
            check_memory(run.settings, run.material, runs=len(run_set.documents))

        def start() -> None:
            if run_set is self.run_set and (documents := self._trainable()):
                self._trainer.train_together(documents, iterations)

        self._trainer.pause(run_set.documents, start)

    def pause(self) -> None:
        self._waiting = False
        self._trainer.pause([each for each in self.documents if self._trains_together(each)])
        self.changed.emit()

    def toggle(self) -> None:
        if self.running:
            self.pause()
        else:
            self.train(self.run_set.count or None)

    def _trains_together(self, document: Document) -> bool:
        training = self._trainer.training_of(document)
        return training is not None and training.together

    def _pause_hidden(self) -> None:
        hidden = (each for each in self.run_sets.values() if each is not self.run_set)
        self._trainer.pause([each for run_set in hidden for each in run_set.documents])

    def _notice_change(self) -> None:
        if self._seen != (seen := (self.run_set, self.runs, self.running, *self._documents.all)):
            self._seen = seen
            self.changed.emit()


def _opening(base: Settings) -> Changes:
    return next(iter(set_ups_for(base).values())).changes(base)
