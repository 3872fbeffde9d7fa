"""The cursor in the recorded iteration, and what the learner has picked."""

from collections.abc import Sequence
from dataclasses import replace
from operator import mod

from PySide6.QtCore import QObject, QTimer, Signal

from lstmgui.i18n import tr
from lstmgui.limits import MAX_SIZES
from lstmgui.nn.network import WHOLE, Block, Ref
from lstmgui.stepping.cursor import START, STEP_SIZES, Cursor, Moment, Schedule, schedule_of
from lstmgui.stepping.focus import within
from lstmgui.stepping.program import Operation
from lstmgui.stepping.trace import Depth, Trace
from lstmgui.stepping.what_if import Change, suits_any_input
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.ui.state.preferences import Preferences
from lstmgui.ui.state.session import Session
from lstmgui.ui.state.trace_loader import TraceLoader
from lstmgui.ui.state.work import Work

PLAY_MILLISECONDS = 700
LAST_TIMESTEP = MAX_SIZES["T"]  # the cursor takes a timestep past the end for the last one


class Stepper(QObject):
    """Views draw (trace, cursor) and keep no state. There is a trace only while someone is looking."""

    changed = Signal()
    playing_changed = Signal()

    def __init__(
        self, session: Session, work: Work, preferences: Preferences, parent: QObject | None = None
    ) -> None:
        super().__init__(parent)
        self._session, self._preferences = session, preferences
        self.details = preferences.get("details") == "on"  # every number, and not just the operation's
        self.listing = "equations" if self.details else ""  # what stands below the operation, if anything
        self.size, self.tool, self.folded = "timestep", "plots", False
        self.batch_row, self.unit, self.weight = 0, 0, NO_BOOKMARK.weight
        self.picked_block = NO_BOOKMARK.block
        self.predicting = False  # the learner is asked what comes next, so no view may show its equation
        self.cell_kept = False  # a lesson points at it, so it may not give way to a tool
        self.inspected: Ref | None = None
        self.trail: list[Ref] = []  # what was inspected before, for going back
        self._at = START  # what the cursor has just computed
        self._featured: dict[str, Ref] = {}  # by stage: which equation to follow from timestep to timestep
        self._waiting_step = 0
        self._run = session.run
        self._scheduled = session.run, schedule_of(session.run)
        self._loader = TraceLoader(session, work, self)
        self._loader.changed.connect(lambda: self.pick())
        self._loader.ready.connect(self._take_waiting_step)
        self._loader.failed.connect(lambda: self.play(False))
        self._ahead = self._loader.ahead
        self._placed = START, Cursor(self.schedule, 0)
        self._block = ""
        self._block_for: tuple[Cursor, str] | None = None
        self._player = QTimer(self, interval=PLAY_MILLISECONDS)
        self._player.timeout.connect(self._play_on)
        # Work that is done ahead of time would slow the frame down, so it starts once that is on the screen.
        self._after_paint = QTimer(self, interval=1, singleShot=True)
        self._after_paint.timeout.connect(self._work_ahead)
        session.replaced.connect(self._start_over)
        session.changed.connect(self._follow_run)
        session.training_changed.connect(self._follow_training)

    @property
    def trace(self) -> Trace | None:
        trace = self._loader.trace
        if trace and trace.depth == Depth.FORWARD and self._depth > Depth.FORWARD:
            trace.deepen(Depth.BACKWARD)  # a repaint has come before the worker that is doing this has ended
        return trace

    @property
    def original(self) -> Trace | None:
        return self._loader.original

    @property
    def changes(self) -> tuple[Change, ...]:
        return self._loader.changes

    @property
    def problem(self) -> str:
        return self._loader.problem

    @property
    def typed(self) -> str:
        """The learner's own input. With none, the batch is on show."""
        return self._loader.typed

    @property
    def _shows_own(self) -> bool:
        return bool(self.trace.own if self.trace else self.typed)

    @property
    def row(self) -> int:
        return 0 if self._shows_own else self.batch_row

    @property
    def schedule(self) -> Schedule:
        if trace := self._loader.trace:  # perhaps the last frame: the next batch may have other lengths
            return trace.schedule
        if self._scheduled[0] is not (run := self._session.run):
            self._scheduled = run, schedule_of(run)
        return self._scheduled[1]

    @property
    def cursor(self) -> Cursor:
        plan = self.schedule
        if self._placed[0] is not self._at or self._placed[1].schedule is not plan:  # every view asks, often
            self._placed = self._at, Cursor(plan, plan.nearest(self._at))
        return self._placed[1]

    @property
    def phase(self) -> int:
        """The open cell's phase: the cursor's or, where no cell runs, the nearest."""
        moment = self.cursor.moment
        last = len(self.schedule.program.network.recurrent_phases) - 1
        if moment.phase is not None:
            return min(moment.phase, last)
        return last if moment.stage == "loss" else 0

    @property
    def t(self) -> int:
        """The open cell's timestep: the cursor's or, where no cell runs, the nearest."""
        moment = self.cursor.moment
        if moment.t is not None and moment.phase == self.phase:
            return moment.t
        if moment.t is None and moment.stage != "loss":
            return 0
        network = self.schedule.program.network
        if network.pools and self.trace:
            ends = network.sweep_of[self.block].last_steps(self.trace.batch)
            return int(ends[min(self.row, self.trace.N - 1)])
        return self.schedule.lengths[self.phase] - 1

    @property
    def _running_cells(self) -> tuple[Block, ...]:
        """Those of the cursor's sweep. None run between the passes, or while a row is pooled."""
        sweep = self.schedule.program.network.sweep_of.get(self.cursor.moment.ref.block)
        return sweep.cells if sweep else ()

    @property
    def block(self) -> str:
        """The cell that is open: the one last picked or stepped into, of those that run at the cursor."""
        asked = self.cursor, self.picked_block
        if self._block_for != asked:  # every view asks, often
            self._block_for = asked
            self._block = self._find_block()
        return self._block

    def _find_block(self) -> str:
        cells = self._running_cells or self.schedule.program.network.phases[self.phase].cells
        if any(cell.name == self.picked_block for cell in cells):
            return self.picked_block
        return cells[-1 if self.attending else 0].name

    @property
    def attending(self) -> bool:
        """Is attention open in place of a cell? It is in a decoder, unless one of its cells was picked."""
        network = self.schedule.program.network
        phase = network.phases[self.phase]
        return network.attention in phase.blocks and all(
            cell.name != self.picked_block for cell in phase.cells
        )

    @property
    def attention_block(self) -> str:
        """Its name; empty in a network without attention."""
        attention = self.schedule.program.network.attention
        return attention.name if attention else ""

    @property
    def opened(self) -> str:
        return self.attention_block if self.attending else self.block

    @property
    def operation(self) -> Operation | None:
        """The one on show. A step of a whole timestep runs many, and features one of them."""
        cursor, program = self.cursor, self.schedule.program
        current, ran = program.operation(cursor.moment.ref), cursor.group()
        if self.size == "operation" or current is None or current is not ran[-1]:
            return current
        block = self.block
        memory = program.network.blocks[block].layer.states[-1]
        featured = self._featured.get(cursor.moment.stage, START)
        if any(cell.name == featured.block for cell in program.network.cells):
            featured = replace(featured, block=block)
        wishes = (featured, Ref(block, memory), Ref(block, f"d{memory}_prev"), Ref(WHOLE, "scale"))
        if self.attending:
            attention = self.attention_block
            chosen = featured if featured.block == attention else START
            wishes = (chosen, Ref(attention, "attention"), Ref(attention, "dhs"), wishes[-1])
        return next((found for wish in wishes if (found := program.operation(wish)) in ran), current)

    @property
    def busy(self) -> bool:
        awaited = bool(self._waiting_step) and self._ahead.worker.busy
        return self._loader.busy or self._session.busy or awaited

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    def set_watched(self, watched: bool) -> None:
        self._loader.watched = watched
        if watched:
            self._record()
        else:
            self.play(False)
            self._ahead.drop()

    def step(self, direction: int) -> None:
        if self._session.training:
            self._session.pause()
        elif self.busy:
            self._waiting_step = direction  # one at most, so that a held key builds no queue
        elif self.trace:
            iterations, index = self.schedule.move(self.cursor.index, self.size, direction)
            if not iterations:
                self.seek(index)
            elif not self._run.material.kind.learns:
                self.play(False)
                self._session.notice.emit(tr("A recorded pass has no iteration before or after it."))
            elif self._shows_own:
                self.play(False)
                self._session.notice.emit(
                    tr("Your own input never trains the model. Go back to the batch to step on.")
                )
            elif self.changes:
                self.play(False)
                self._session.notice.emit(tr("A what-if stays within its iteration. Leave it to go on."))
            else:
                self._enter(iterations, self.schedule.moments[index], index == self.schedule.last)

    def _enter(self, iterations: int, moment: Moment, to_end: bool) -> None:
        ahead, made = self._ahead, None
        if iterations == 1 and ahead.follows(self._run, self._session.document.timeline):
            ahead.worker.hurry()
            if ahead.worker.busy:
                self._waiting_step = iterations
                return
            made = ahead.trace.run if ahead.trace else None
        self._session.go_to(self._run.iteration + iterations, lambda: self._land(moment, to_end), made)

    def _land(self, moment: Moment, to_end: bool) -> None:
        self._at = (self.schedule.moments[-1] if to_end else moment).ref

    def seek(self, index: int) -> None:
        self._at = self.schedule.moments[max(0, min(index, self.schedule.last))].ref
        if self.size == "operation":
            self._open(self._at.block)
        self._announce()

    def seek_to(self, ref: Ref) -> None:
        """To where this tensor is first known."""
        self._open(ref.block)
        self.seek(self.schedule.known_from(ref))

    def seek_operation(self, name: str, t: int | None = None) -> None:
        """By a name such as "dc", in the open cell, or "cell.1.dc"."""
        if (index := self.schedule.find(name, t, self.block)) is not None:
            self.seek_to(self.schedule.moments[index].ref)

    def feature(self, tensor: Ref) -> None:
        """Show this one of the current timestep's operations."""
        cursor = self.cursor
        self._featured[cursor.moment.stage] = tensor
        self._open(tensor.block)
        t = cursor.moment.t
        self.seek(
            self.schedule.known_from(
                replace(tensor, t=t) if self.size == "operation" else cursor.group()[-1].at(t)
            )
        )

    def seek_timestep(self, t: int, block: str = "") -> None:
        """In the pass that the cursor is in, or has last been through: the open cell's, or else `block`'s."""
        stage = "forward" if self.cursor.moment.stage in ("batch", "forward", "loss") else "backward"
        self.seek(self.schedule.end_of_step(stage, block or self.block, t))

    def open_cell(self, block: str, t: int | None = None) -> None:
        """The chosen weight and the inspected number move along, if they were the open cell's."""
        network = self.schedule.program.network
        old = network.blocks[self.block]
        new = old if network.blocks[block] is network.attention else network.blocks[block]
        self.weight = dict(zip(old.weights.values(), new.weights.values(), strict=True)).get(
            self.weight, self.weight
        )
        if (
            (ref := self.inspected)
            and ref.block == old.name
            and self.trace
            and new in network.phase_of[old.name].cells
        ):
            shape = self.trace.tensor(moved := replace(ref, block=new.name)).shape
            self.inspected = replace(moved, index=ref.index and tuple(map(mod, ref.index, shape)))
        runs_apart = network.sweep_of[block] is not network.sweep_of[old.name]
        if t is None and runs_apart and self._running_cells and new in network.phase_of[old.name].cells:
            t = self.t  # a cell is open only while it runs, so the cursor goes to it
        self._open(block)
        if t is None:
            self._announce()
        else:
            self.seek_timestep(t, block)

    def change_layer(self, direction: int) -> None:
        """Open the cell above (1) or below (−1). Attention lies above them all."""
        phase = self.schedule.program.network.phases[self.phase]
        cells = [cell.name for cell in phase.cells]
        cells += [block.name for block in phase.blocks if block.name == self.attention_block]
        place = cells.index(self.opened) + direction
        self.open_cell(cells[max(0, min(place, len(cells) - 1))])

    def _open(self, block: str | None) -> None:
        cells = [cell.name for cell in self.schedule.program.network.cells]
        if block and block in (self.attention_block, *cells):
            self.picked_block = block

    @property
    def _depth(self) -> Depth:
        """How much of the iteration the views may ask for."""
        cursor = self.cursor
        if cursor.is_going_back and cursor.moment.t is None:
            return Depth.SUMS
        return Depth.BACKWARD if cursor.is_going_back or self.tool != "plots" else Depth.FORWARD

    def _announce(self) -> None:
        self._loader.when_drawable(self._depth, self._show_now)

    def _show_now(self) -> None:
        self.changed.emit()
        QTimer.singleShot(0, self, self._after_paint.start)

    def _work_ahead(self) -> None:
        is_going_back = self.cursor.is_going_back
        if is_going_back:
            self._loader.sum_ahead()
        if is_going_back or self.size == "iteration":
            self._loader.look_ahead()

    def play(self, playing: bool) -> None:
        if playing != self.playing:
            if playing:
                self._player.start()
            else:
                self._player.stop()
            self.playing_changed.emit()

    def _play_on(self) -> None:
        if not self.busy:
            self.step(1)

    def pick(
        self,
        row: int | None = None,
        unit: int | None = None,
        weight: str | None = None,
        size: str | None = None,
        tool: str | None = None,
        block: str | None = None,
    ) -> None:
        run = self._session.run
        self.batch_row = max(0, min(self.batch_row if row is None else row, run.settings.N - 1))
        self.unit = max(0, min(self.unit if unit is None else unit, run.settings.H - 1))
        self.picked_block = block or self.picked_block  # perhaps a compared run's, which this one lacks
        usual = run.model.network.weight_names.get("Wh")
        weights = run.model.weights
        self.weight = next(
            name for name in (weight, self.weight, usual, *weights) if name and name in weights
        )
        if self.inspected and self.trace:
            self.inspected = within(self.trace, self.inspected)
        self.size = size if size in STEP_SIZES else self.size
        self.tool, self.folded = tool or self.tool, self.folded and not tool
        self._announce()

    def fold(self, folded: bool) -> None:
        """Give the tools' room to the cell, until a tool is next picked."""
        self.folded = folded
        self.changed.emit()

    def set_predicting(self, predicting: bool) -> None:
        if predicting != self.predicting:
            self.predicting = predicting
            self._announce()

    def keep_cell(self, kept: bool) -> None:
        if kept != self.cell_kept:
            self.cell_kept = kept
            self._announce()

    def show_details(self, details: bool) -> None:
        self.details = details
        self._preferences.set("details", "on" if details else "off")
        self.show_listing((self.listing or "equations") if details else "")

    def show_listing(self, listing: str) -> None:
        self.listing = listing
        self._announce()

    def inspect(self, ref: Ref) -> None:
        """Open the inspector on a tensor or one element of it."""
        if self.inspected and self.inspected != ref:
            self.trail = [*self.trail[-99:], self.inspected]
        self.inspected = ref
        self.pick(tool="inspector")

    def inspect_previous(self) -> None:
        if self.trail:
            self.inspected = self.trail.pop()
            self.pick()

    def what_if(self, changes: Sequence[Change]) -> None:
        """Show the iteration with these changes; with none, leave the what-if."""
        if self.problem and self.trace:  # the changes are to what is on show, not to what was refused
            self._loader.typed = self.trace.own.text if self.trace.own else ""
        self._loader.changes = tuple(changes)
        self._record()

    def type_input(self, text: str) -> None:
        """Show this in place of the batch; with no text, go back to the batch."""
        if text == self.typed:
            return
        self.play(False)
        if self.trace or not self.typed:
            self._at = self._place_while_typing()
        self._set_typed(text)

    def _place_while_typing(self) -> Ref:
        """The cursor stays. At the last timestep, it moves along with the end of the text."""
        plan, moment = self.schedule, self.cursor.moment
        if moment.stage == "batch" and not self.typed:  # nothing is computed there, so nothing would follow
            moment = plan.moments[plan.end_of("forward")]
        if moment.phase is not None and moment.t == plan.lengths[moment.phase] - 1:
            return replace(moment.ref, t=LAST_TIMESTEP)
        return moment.ref

    def _set_typed(self, text: str) -> None:
        self._loader.typed = text
        self._loader.changes = tuple(filter(suits_any_input, self.changes))
        self.trail = []
        self._record()

    def bookmark(self, workspace: str) -> Bookmark:
        at, block = self.cursor.moment.ref, self.opened
        if self.typed and not self.trace:  # its length is not known yet
            at = self._at
        operation = self.schedule.program.name_of(at, block)
        return Bookmark(
            workspace,
            operation,
            at.t,
            self.row,
            self.unit,
            self.weight,
            self.size,
            self.tool,
            block,
            self.typed,
        )

    def restore(self, bookmark: Bookmark) -> None:
        self._at = self._place_of(bookmark)
        if bookmark.input != self.typed:
            self._set_typed(bookmark.input)
        self.pick(
            bookmark.row, bookmark.unit, bookmark.weight, bookmark.step_size, bookmark.tool, bookmark.block
        )

    def _place_of(self, bookmark: Bookmark) -> Ref:
        plan = schedule_of(self._session.run)
        if not bookmark.input:
            return plan.moments[bookmark.index_in(plan)].ref
        found = plan.program.find(bookmark.operation, bookmark.block)  # it may be longer than the batch
        return Ref(found.block, found.name, bookmark.t) if found else START

    def _start_over(self) -> None:
        self.play(False)
        self._loader.typed = ""
        self._at, self._loader.changes = START, ()
        self._loader.drop()
        self._ahead.drop()
        self.batch_row = self.unit = self._waiting_step = 0

    def _follow_run(self) -> None:
        old, self._run = self._run, self._session.run
        if old is self._run and self.trace:
            return
        self._loader.changes = ()
        if self.typed and (old.settings.N, old.settings.T) != (self._run.settings.N, self._run.settings.T):
            self._loader.typed = ""  # only the batch shows what N and T do
            self._at = START
        if (old.settings, old.material) != (self._run.settings, self._run.material):
            self._loader.drop()
            self.inspected, self.trail = None, []
        self._record()

    def _follow_training(self) -> None:
        if self._session.training:
            self.play(False)
            self._loader.changes = ()
        self._record()

    def _record(self) -> None:
        self._loader.load(self._depth)

    def _take_waiting_step(self) -> None:
        waiting, self._waiting_step = self._waiting_step, 0
        if waiting:
            self.step(waiting)
