"""Every way of giving the window another text."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from lstmgui.data.builtin import builtin_reading, builtin_source, usual_reading
from lstmgui.data.kind import Recognition
from lstmgui.data.material import Material
from lstmgui.data.recognition import recognised
from lstmgui.data.registry import usual_kind
from lstmgui.data.settings import Settings
from lstmgui.data.tasks import task_source
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source, open_source, typed_source
from lstmgui.storage.finding import missing_text, named_texts, sources_of, with_found_text
from lstmgui.training.presets import PRESETS
from lstmgui.training.run import Run
from lstmgui.ui.corpora.chosen_settings import ChosenSettings, fitted
from lstmgui.ui.corpora.plan import Plan, shrinking_note
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.unopened_text import Typed, UnopenedText
from lstmgui.ui.state.work import Worker
from lstmgui.ui.transport import confirm_branch
from lstmgui.ui.widgets import dialogs


class Corpora(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._session = context.session
        self._worker = Worker(context.work, self)
        self._sorter = Worker(context.work, self)  # finds out what kind of data a file holds
        self._chosen = ChosenSettings()
        context.session.replaced.connect(self._note_starter)
        self._note_starter()

    def _note_starter(self) -> None:
        if starter := self._session.document.origin.starter:
            run = starter[1].run
            self._chosen.note(run.material, Settings(), run.settings)

    @property
    def _own(self) -> Document:
        """Settings go on from the user's own run, not from a lesson's or a compared one."""
        return self._context.documents.own or self._session.document

    def open_source(self, source: Source) -> None:
        self._preview(source, usual_kind().reading(), self._session.document)

    def _preview(self, source: Source, reading: Reading, document: Document, edits: bool = False) -> None:
        """`edits` says that this is the document's own text, changed or read anew."""
        if not source.data or source.data.isspace():
            raise UserError(
                tr("{name} has no text in it. Choose another file, or type some.", name=source.name)
            )
        present = partial(self._present, source, document=document, edits=edits)
        open_now = document.run.material.corpus
        if open_now and open_now.source is source:
            present((reading, Recognition.NO))
        else:
            self._sorter.start(partial(_as_it_looks, source, reading), present, tr("Reading the text"))

    def _present(
        self, source: Source, found: tuple[Reading, Recognition], document: Document, edits: bool
    ) -> None:
        from lstmgui.ui.corpora.preview import Opening, PreviewDialog

        chosen = partial(self._carry_out, document=document, edits=edits)
        wanted = self._chosen.after((document if edits else self._own).run)
        dialogs.present(PreviewDialog(self._context, Opening(source, *found, document, wanted, chosen)))

    def type_text(self) -> None:
        from lstmgui.ui.corpora.typing_dialog import TypingDialog

        document = self._session.document
        corpus = document.run.material.corpus
        corpus = corpus if corpus and corpus.source.origin == "typed" else None

        def chosen(typed: Typed) -> None:
            source = typed_source(typed.text)
            if corpus and typed.edit_of == corpus.source.sha256:
                self._preview(source, _same_tokenizer(document.run.material), document, edits=True)
            else:
                self.open_source(source)

        dialogs.present(TypingDialog(self._context, corpus.source if corpus else None, chosen))

    def catalogue(self) -> None:
        from lstmgui.ui.corpora.catalogue_dialog import CatalogueDialog

        dialogs.present(CatalogueDialog(self._context, self.open_source))

    def task(self) -> None:
        from lstmgui.ui.corpora.task_dialog import TaskDialog

        dialogs.present(TaskDialog(self._context, self._open_task))

    def _open_task(self, kind: str, size: int) -> None:
        wanted = base = self._chosen.after(self._own.run)
        # Chosen for a text, depth and dropout would keep a task from being learnt.
        if not any(each.origin == "task" for each in sources_of(self._own.run.material).values()):
            base = replace(wanted, layers=1, dropout=0.0)

        def plan(report: Report) -> Plan:
            source = task_source(kind, size)
            material = Material.read(source, usual_reading(source), report=report)
            return Plan(material, fitted(material.defaults(base), material), base)

        self._worker.start(plan, self._carry_out, tr("Reading the text"))

    def builtin(self, key: str) -> None:
        wanted = self._chosen.after(self._own.run)
        self._open_ready_made(partial(_builtin_material, key), wanted, wanted)

    def preset(self, key: str) -> None:
        preset = PRESETS[key]
        material = self._session.run.material

        def suggest(document: Document) -> None:
            document.origin.suggested_epochs = preset.epochs
            self._session.announce([document])
            self._session.notice.emit(tr(preset.description))

        if preset.download:
            from lstmgui.ui.corpora.preset_texts import PresetTexts

            wanted = replace(preset.settings, valid_fraction=Settings.valid_fraction)
            wanted = wanted if wanted.network == Settings.network else Settings()
            self._context.shared(PresetTexts).obtain(
                preset,
                lambda read: self._open_ready_made(read, preset.settings, wanted, suggest),
            )
        elif preset.builtin or not _is_ordinary(material):
            read = partial(_builtin_material, preset.builtin or "stories-en")
            self._open_ready_made(read, preset.settings, Settings(), suggest)
        else:
            plan = Plan(material, fitted(preset.settings, material), preset.settings)
            self._carry_out(plan, self._session.document, edits=True, then=suggest)

    def _open_ready_made(
        self,
        read: Callable[[Report], Material],
        settings: Settings,
        wanted: Settings,
        then: Callable[[Document], object] | None = None,
    ) -> None:
        def plan(report: Report) -> Plan:
            material = read(report)
            return Plan(material, fitted(settings, material), wanted)

        def opened(plan: Plan, document: Document) -> None:
            if then:
                then(document)
            if note := shrinking_note(settings, plan.settings, plan.material):
                self._session.notice.emit(note)

        self._worker.start(
            plan, lambda plan: self._carry_out(plan, then=partial(opened, plan)), tr("Reading the text")
        )

    def reread(self) -> None:
        corpus = self._session.run.material.corpus
        if corpus is None:
            self.find_text()
        elif not self._session.run.material.kind.learns:  # there is no other way to read a recording
            self._context.show("data")
        else:
            self._preview(corpus.source, corpus.reading, self._session.document, edits=True)

    def find_text(self) -> None:
        document = self._session.document
        name = missing_text(self._session.run.material)
        if name is None:
            raise UserError(tr("This model already has its text. To go on with another, open that one."))

        def found(path: Path, run: Run) -> None:
            if self._session.document is document:
                dialogs.attempt(self._context.window, lambda: self._session.change_material(run.material))
                self._context.preferences.add_recent(path)

        def chosen(path: Path) -> None:
            run = document.run
            self._worker.start(
                lambda report: with_found_text(run, open_source(path), report),
                partial(found, path),
                tr("Reading the text"),
            )

        dialogs.choose_file(
            self._context.window, tr("Find {name}", name=name), dialogs.text_filters(), chosen
        )

    def _carry_out(
        self,
        plan: Plan,
        document: Document | None = None,
        edits: bool = False,
        then: Callable[[Document], object] | None = None,
    ) -> None:
        """Another text gets a document of its own, so that the one before keeps its file and its text."""
        context = self._context
        old = document or self._session.document
        self._chosen.note(plan.material, plan.wanted, plan.settings)
        for source in reversed(sources_of(plan.material).values()):
            if source.path:
                context.preferences.add_recent(source.path)

        def make(report: Report) -> Run:
            if plan.keeps_model:
                return run.with_material(plan.material, plan.settings)
            return Run.start(plan.settings, plan.material)

        def show(made: Run) -> None:
            new = context.documents.next_try(old, made) if edits else Document.of(made)
            if plan.keeps_model and not weights_disposable:
                new.saving.iteration = None
            for source in sources_of(plan.material).values():
                if source.origin == "typed":
                    context.shared(UnopenedText).forget_if_opened(source.data)
            context.documents.open(new)
            if then:
                then(new)

        run = old.run
        weights_disposable = not (old.saving.file or old.unsaved_training)
        if (
            plan.keeps_model
            and old is self._session.document
            and _hashes(plan.material) == _hashes(run.material)
        ):
            confirm_branch(context, lambda: self._session.change_material(plan.material, plan.settings))
        else:
            self._worker.start(make, show, tr("Making new weights"))


def _as_it_looks(source: Source, reading: Reading, report: Report) -> tuple[Reading, Recognition]:
    try:
        kind, recognition = recognised(source, {}, report)
    except UserError:  # the preview will meet it again, and say what to do
        return reading, Recognition.NO
    return reading.converted(kind.reading), recognition


def _same_tokenizer(edited: Material) -> Reading:
    reading = usual_kind().reading()
    return reading.changed({"tokenizer": edited.tokenizer}) if edited.has_tokens else reading


def _hashes(material: Material) -> list[str]:
    return [text.sha256 for text, _ in named_texts(material).values()]


def _builtin_material(key: str, report: Report) -> Material:
    return Material.read(builtin_source(key), builtin_reading(key), report=report)


def _is_ordinary(material: Material) -> bool:
    """Some data calls for settings of its own, as a task does, or the one sentence."""
    corpus = material.corpus
    if corpus is None or material.kind.imposed_settings(material):
        return False
    return (corpus.source.origin, corpus.source.name) != ("builtin", "sentence.txt")
