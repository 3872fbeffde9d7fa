"""From what a learner's classes did to what is said about them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from lstmgui.cellcheck.comparison import TensorComparison, agree
from lstmgui.cellcheck.diagnosis import Key, agreeing, answers, diagnose
from lstmgui.cellcheck.examination import Event
from lstmgui.cellcheck.failures import Failure, explain, line_name
from lstmgui.cellcheck.fixed_sizes import fixed_sizes
from lstmgui.cellcheck.forms import EVERY_FORM, Form
from lstmgui.cellcheck.narrowing import narrowed, wrong_gates
from lstmgui.cellcheck.source import LearnerSource
from lstmgui.cellcheck.trials import OTHER_SIZE, trials_of
from lstmgui.cellcheck.verdict import CellCheck, Verdict, no_class
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched

Round = tuple[int, str]  # a trial and its stage: one forward and one backward


def judge(
    source: LearnerSource, events: list[Event], time_limit: float, report: Report = unwatched
) -> Verdict:
    found = next((event for event in events if event["event"] == "classes"), None)
    failures = {event["class"]: event for event in events if event["event"] == "failure"}
    printed = "".join(event["text"] for event in events if event["event"] == "printed")
    printed = printed.encode("utf-8", "replace").decode("utf-8")
    if found is None:
        return Verdict((), explain(failures[""], source, None, time_limit), printed)
    unchecked = tuple(_unchecked(source, found))
    if not found["weights"]:
        raise no_class(source.path.name, unchecked)
    checks: dict[str, CellCheck] = {}
    for name, weights in found["weights"].items():
        form = EVERY_FORM[name]
        if weights != len(form.weights):
            form = form.without_bias()
        record = Record(form, [event for event in events if event.get("class") == name])
        event = failures.get(name)
        if not event and not record.finished:
            # A crash names no class, so it is blamed on the one that was running.
            event = failures.pop("", None)
        failure = None
        if event:
            failure = explain(event, source, form if event["class"] else None, time_limit)
        repeated = checks.get(form.cell) if form.over_time else None
        checks[name] = _check(record, failure, source, repeated, report)
    notes = [tr("{name} is not installed. The check went on without it.", name=m) for m in found["missing"]]
    return Verdict(tuple(checks.values()), None, printed, unchecked, tuple(notes))


def _unchecked(source: LearnerSource, found: Event) -> Iterator[str]:
    last = {node.name: node for node in source.classes}
    for node in source.classes:
        if node.name not in found["used"]:
            yield node.name
        elif node is not last[node.name]:
            line = line_name(*source.place(node.lineno)[:2])
            yield tr("the earlier {name} ({line})", name=node.name, line=line)
    yield from (tr("the imported {name}", name=name) for name in found["imported"] if name not in last)


@cache
def _rounds(form: Form, trial: int) -> dict[Round, dict[str, Array]]:
    rounds: dict[Round, dict[str, Array]] = {}
    for (_, stage, name), values in answers(form, [trial]):
        rounds.setdefault((trial, stage), {})[name] = values
    return rounds


class Record:
    """One class's results, beside the textbook's."""

    def __init__(self, form: Form, events: list[Event]) -> None:
        self.form = form
        self.finished = next((event for event in events if event["event"] == "finished"), None)
        self.theirs: dict[Key, Array] = {}
        self.changed: dict[Round, list[TensorComparison]] = {}
        for event in (event for event in events if event["event"] == "result"):
            at = (event["trial"], event["stage"])
            values = np.array(event["values"])
            if event["before"] is None:
                self.theirs[*at, event["name"]] = values
            else:
                before = form.as_theirs({event["name"]: np.array(event["before"])})
                for name, after in form.as_theirs({event["name"]: values}).items():
                    kept = TensorComparison(name, before[name], after, True)
                    if kept.differs:
                        self.changed.setdefault(at, []).append(kept)
        trials = [event["trial"] for event in events if event["event"] == "trial"] or [0]
        self.rounds = {at: ours for trial in trials for at, ours in _rounds(form, trial).items()}

    @property
    def own_forward(self) -> dict[str, bool] | None:
        """For each gradient, whether it is that of their own forward pass."""
        return self.finished["own_forward"] if self.finished else None

    def results(self, at: Round) -> dict[str, Array]:
        """Theirs, by the book's names."""
        return {name: self.theirs[*at, name] for name in self.rounds[at] if (*at, name) in self.theirs}

    def comparisons(self, at: Round) -> list[TensorComparison]:
        ours = self.form.as_theirs(self.rounds[at])
        theirs = self.form.as_theirs(self.results(at))
        results = [TensorComparison(name, expected, theirs.get(name)) for name, expected in ours.items()]
        return results + self.changed.get(at, [])

    def first_fault(self) -> Round | None:
        """The first round with a result that is wrong or was never reached."""
        return next((at for at in self.rounds if not all(c.right for c in self.comparisons(at))), None)


def _check(
    record: Record, failure: Failure | None, source: LearnerSource, cell: CellCheck | None, report: Report
) -> CellCheck:
    """`cell` is the check of the class that a time layer repeats, if the file has one."""
    form = record.form
    fault = record.first_fault()
    at = fault or next(iter(record.rounds))
    trial = trials_of(form)[at[0]]
    check = CellCheck(
        form,
        tuple(record.comparisons(at)),
        trial.situation(form, at[1]),
        failure,
        finished=record.finished is not None,
        ran_once=at != next(iter(record.rounds)) and (failure is None or failure.kind != "time"),
        matches_own_forward=all(record.own_forward.values()) if record.own_forward else None,
        notes=tuple(_notes(record)),
    )
    if fault is None:
        return check
    # The other sizes would slow the search, and tell no two mistakes apart.
    few = {0, at[0], *(k for k, each in enumerate(trials_of(form)) if k > at[0] and not each.hint)}
    telling = {key: values for key, values in record.theirs.items() if key[0] in few}
    mistakes = diagnose(form, telling, cell.mistakes if cell else (), report)
    whole = bool(mistakes) and not (agreeing(form, record.theirs, mistakes)[1] or record.changed)
    check = replace(check, mistakes=mistakes, wholly_explained=whole)
    if whole and failure and failure.kind == "exception" and any(each.in_loop for each in mistakes):
        check = replace(check, failure=None)  # where the same slip led, at another size
    sentences = [mistake.explanation for mistake in mistakes]
    if cell and check.in_other_order and check.in_other_order == cell.in_other_order:
        sentences = []  # said of the cell already
    elif cell and cell.outcome in ("wrong", "failed") and not any(mistake.in_loop for mistake in mistakes):
        sentences = [
            tr(
                "{cell} is not right yet, and {name} repeats it. Mend that first.",
                cell=cell.name,
                name=form.name,
            )
        ]
    elif not mistakes:
        if not trial.hint:
            check = replace(check, wrong_gates=wrong_gates(form, record.results(at), record.rounds[at]))
        sentences = list(_hints(check, record, at, source))
    elif not whole:
        sentences += [tr("Something else is wrong as well. Mend this, and check again.")]
    if form.pair and any(mistake.key != "gate-order" for mistake in mistakes):
        names = ", ".join(f"{book} = {theirs}" for book, theirs in form.pair.names.items())
        sentences += [
            tr("This is in the book's notation, with examples as rows, where {names}.", names=names)
        ]
    return replace(check, diagnosis=tuple(sentences))


def _notes(record: Record) -> Iterable[str]:
    name = record.form.name
    if "b" not in record.form.weights:
        yield tr("{name} takes no b, as in early versions of the book's code. It was checked so.", name=name)
    absent = record.finished["absent"] if record.finished else ()
    if absent:
        yield tr("Not checked, since {name} has none: {methods}.", name=name, methods=", ".join(absent))


def _hints(check: CellCheck, record: Record, at: Round, source: LearnerSource) -> Iterator[str]:
    """Where no known mistake gives their numbers."""
    form = check.form
    first = check.first
    trials = trials_of(check.form)
    if first and first.is_input:
        yield tr(
            "Your cell changes {name} in place, but other timesteps still need it. "
            "Make a new array: write a = a * b, not a *= b.",
            name=first.name,
        )
        return
    if first is None and (check.failure is None or check.failure.kind != "exception"):
        return
    trial = trials[at[0]]
    fixed = fixed_sizes(source, form.name) if trial.hint == OTHER_SIZE or not at[0] else []
    yield from fixed
    if trial.hint and not fixed:
        yield tr(trial.hint, first=trials[0].situation(form), these=trial.situation(form))
    elif first and first.actual is not None and not fixed:
        others = [each.name for each in check.comparisons if agree(first.actual, each.expected)]
        if others:
            text = tr("What stands in the place of {name} is the right {other}. Check their order.")
            yield text.format(name=first.name, other=others[0])
            return
        yield from narrowed(form, record.results(at), record.rounds[at], record.own_forward)
        if form.in_stepper:
            yield tr(
                "This is none of the classic mistakes. Compare your lines with the stepper's, one by one."
            )
        else:
            yield tr("This is none of the classic mistakes. Compare your lines with the book's, one by one.")
