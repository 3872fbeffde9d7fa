"""The text being generated, and what it is generated with."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal

from lstmgui.data.settings import MAX_SEED
from lstmgui.data.writing import Writing
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_LINE_TOKENS
from lstmgui.nn.functions import Array
from lstmgui.progress import Report
from lstmgui.tokens.generator import Drawn, Generator, WrittenLine
from lstmgui.tokens.prompts import as_meant, hints
from lstmgui.tokens.sampling import Sampling, find_token, skipped_ids, unknown_note
from lstmgui.tokens.tokenizers import encode_prompt
from lstmgui.training.run import Run
from lstmgui.training.sample import generator_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.work import Worker

FRAMES = 80  # a text of any length streams in about this many pieces


@dataclass(eq=False)
class WrittenText:
    """`scores` and `probabilities` are for the token after the last."""

    run: Run
    options: Writing
    prompt: list[int]
    unknown: list[str]
    generator: Generator
    scores: Array
    probabilities: Array
    hints: list[str]
    drawn: list[Drawn] = field(default_factory=list)
    lines: list[WrittenLine] = field(default_factory=list)  # those that a model of lines has ended
    stopped: bool = False  # by its last token

    @property
    def by_line(self) -> bool:
        return self.run.material.tokens.line_end is not None

    def laid_out(self) -> list[tuple[int, Drawn | None]]:
        """Its tokens, with how each was drawn. The prompt starts every line that a model of lines writes."""
        prompt: list[tuple[int, Drawn | None]] = [(token, None) for token in self.prompt]
        tokens = list(prompt)
        end = self.run.material.tokens.line_end
        for place, drawn in enumerate(self.drawn):
            if place and self.drawn[place - 1].token == end:
                tokens += prompt
            tokens.append((drawn.token, drawn))
        return tokens

    @property
    def open_line(self) -> list[int]:
        """What has been drawn since the last whole line."""
        done = sum(len(line.tokens) + 1 - len(self.prompt) for line in self.lines)
        return [each.token for each in self.drawn[done:]]


class Writer(QObject):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._session = context.session
        self.options = Writing()
        self.problem = ""
        self.passage: WrittenText | None = None
        self._goal = 0
        self._network = ""
        self._worker = Worker(context.work, self)
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._stream)
        self._worker.stopped.connect(self._timer.stop)
        self._left: WeakKeyDictionary[Document, tuple[Writing, WrittenText | None]] = WeakKeyDictionary()
        context.documents.leaving.connect(self._remember)
        context.session.replaced.connect(self._recall)
        context.closing.connect(self._timer.stop)

    @property
    def streaming(self) -> bool:
        return self._timer.isActive()

    def _remember(self) -> None:
        self._left[self._session.document] = self.options, self.passage
        self._network = self._session.run.settings.network

    def _recall(self) -> None:
        """Each document keeps what it wrote. A new one takes over the options, if they can suit it."""
        inherited = self.options if self._session.run.settings.network == self._network else Writing()
        self.options, passage = self._left.get(self._session.document, (inherited, None))
        self.clear(passage)

    def set_options(self, **values: object) -> None:
        self.options = replace(self.options, **values)  # type: ignore[arg-type]
        self.problem = ""
        self.changed.emit()

    def sampling(self, passage: WrittenText) -> Sampling:
        options = self.options
        vocabulary = passage.run.material.vocabulary
        skip = skipped_ids(options.skip.split(), vocabulary)[0]
        sampling = Sampling(options.temperature, options.top_k, options.top_p, skip)
        sampling.check(len(vocabulary))
        return sampling

    def notes(self) -> list[str]:
        """Notes to show: that an older model wrote the passage, and which typed tokens are unknown."""
        notes = []
        vocabulary = self._session.run.material.vocabulary
        if self.passage and self.passage.run.model is not self._session.run.model:
            k = f"{self.passage.run.iteration:,}"
            notes.append(
                tr(
                    "Below is the model as it was at iteration {k}. Generate uses the one that you have now.",
                    k=k,
                )
            )
        if self.passage and self.passage.unknown:
            notes.append(unknown_note(self.passage.unknown, vocabulary))
        notes += self.passage.hints if self.passage else []
        stop = self.options.stop.strip()
        if stop and find_token(stop, vocabulary) is None:
            notes.append(tr("Not in the vocabulary, so nothing to stop at: {token}", token=stop))
        if missing := skipped_ids(self.options.skip.split(), vocabulary)[1]:
            notes.append(
                tr("Not in the vocabulary, so nothing to skip: {tokens}", tokens=" ".join(missing[:30]))
            )
        return notes

    def toggle(self) -> None:
        """Write a new passage from the prompt, or stop the one that is being written."""
        if self.streaming:
            self._timer.stop()
            self.changed.emit()
        else:
            self._goal = self.options.length
            self.begin(self._timer.start)

    def another(self) -> None:
        self._timer.stop()
        self.set_options(seed=(self.options.seed + 1) % (MAX_SEED + 1))
        self.toggle()

    def one_token(self, token: int | None = None) -> None:
        """Draw the next token, or take the one given."""
        self._timer.stop()
        if self.outdated:
            self.begin(lambda: self._extend(1, token))
        elif not self._worker.busy:
            self._extend(1, token)

    @property
    def outdated(self) -> bool:
        """Is the passage from another model, prompt or seed than those now set?"""
        old, new = self.passage, self.options
        return not (
            old
            and old.run.model is self._session.run.model
            and (old.options.prompt, old.options.seed) == (new.prompt, new.seed)
        )

    def clear(self, passage: WrittenText | None = None) -> None:
        self._timer.stop()
        self._worker.cancel()
        self.passage = passage
        self.problem = ""
        self.changed.emit()

    def begin(self, then: Callable[[], object] | None = None) -> None:
        """Read the prompt, and stand ready for the first token."""
        run = self._session.run
        options = self.options
        self._timer.stop()
        if not run.material.kind.continues_text:  # the others' pages answer as one types
            return

        def read(report: Report) -> WrittenText:
            material = run.material
            vocabulary = run.material.vocabulary
            typed = as_meant(options.prompt, vocabulary, by_line=material.tokens.line_end is not None)
            prompt, unknown = encode_prompt(typed, material.tokenizer, vocabulary)
            generator = generator_of(run, prompt, options.seed, report)
            start = generator.scores, generator.probabilities
            return WrittenText(
                run, options, prompt, unknown, generator, *start, hints(typed, unknown, vocabulary)
            )

        def ready(passage: WrittenText) -> None:
            self.passage = passage
            self.problem = ""
            if then:
                then()
            self.changed.emit()

        self._worker.start(read, ready, tr("Reading the prompt"), self._fail)

    def _stream(self) -> None:
        if self.passage and not self._worker.busy:
            left = max(1, self._goal - len(self.passage.drawn))
            self._extend(min(1 + min(self._goal // FRAMES, 200), left))

    def _has_ended(self, passage: WrittenText) -> bool:
        """A model of lines finishes the line that it is on."""
        over = len(passage.drawn) - self._goal
        in_a_line = passage.by_line and passage.open_line and over < MAX_LINE_TOKENS
        return passage.stopped or (over >= 0 and not in_a_line)

    def _extend(self, count: int, token: int | None = None) -> None:
        passage = self.passage
        assert passage
        stop = find_token(self.options.stop.strip(), passage.run.material.vocabulary)

        def write(report: Report) -> tuple[list[Drawn], tuple[WrittenLine, ...]]:
            generator = passage.generator
            sampling = self.sampling(passage)
            drawn = list[Drawn]()
            while len(drawn) < count and not (drawn and drawn[-1].token == stop):
                drawn.append(generator.draw(sampling) if token is None else generator.take(token))
            if not passage.by_line:
                return drawn, ()
            tokens = [*passage.open_line, *(each.token for each in drawn)]
            return drawn, passage.run.material.kind.whole_lines(passage.run, passage.prompt, tokens)

        def written(new: tuple[list[Drawn], tuple[WrittenLine, ...]]) -> None:
            passage.drawn += new[0]
            passage.lines += new[1]
            passage.stopped = passage.drawn[-1].token == stop
            passage.scores = passage.generator.scores
            passage.probabilities = passage.generator.probabilities
            if self._has_ended(passage):
                self._timer.stop()
            self.changed.emit()

        self._worker.start(write, written, failed=self._fail, patience=0.005)

    def _fail(self, error: UserError) -> None:
        self.problem = str(error)
        self.changed.emit()
