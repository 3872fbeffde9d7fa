"""What every class is put through. The plainest trial comes first, and the next few change one size each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from lstmgui.cellcheck.bench import LARGE, SATURATING, Bench, Results, Subject, accepts
from lstmgui.cellcheck.forms import Form
from lstmgui.i18n import mark, tr

# All different, and none of them 4 or a multiple of another, so that no slip in a shape can cancel out.
SIZES = {"N": 2, "T": 7, "E": 3, "H": 5}
OTHER_SIZES = (
    {"H": 6},
    {"N": 4},
    {"E": 8},
    {"N": 1},
    {"N": 3, "T": 3, "E": 3, "H": 3},
    {"T": 2, "E": 1, "H": 1},
    {"N": 11, "T": 2, "E": 9, "H": 13},
)
OTHER_LENGTHS = ({"T": 4}, {"T": 1}, {"T": 37, "H": 2})
OTHER_SIZE = mark(
    "It is right with {first}, but not with {these}. Read every size from the arrays' shapes, "
    "and count on none being 1, above 1 or unlike the others."
)
_SHARED = mark(
    "It is right alone, but not beside another object of its class: the two share something. "
    "Keep what backward needs in self, and make every list anew in __init__."
)
_LARGE = mark(
    "It is right with small numbers, but not with large ones. Nothing is clipped inside a layer: "
    "the trainer clips all the gradients together, afterwards."
)
_WITH_LARGE = mark("large inputs and gradients")
_BESIDE = mark("a second object runs between forward and backward")


@dataclass(frozen=True, eq=False)
class Trial:
    script: Callable[[Bench], Results]
    changes: dict[str, int] = field(default_factory=dict)
    hint: str = ""  # for a class that was right until now
    suits: Callable[[Any], bool] = lambda made: True  # the state's methods are optional
    scales: Mapping[str, int] = field(default_factory=dict)

    def sizes(self, form: Form) -> dict[str, int]:
        return {letter: n for letter, n in (SIZES | self.changes).items() if form.over_time or letter != "T"}

    def bench(self, form: Form, made: Callable[..., Any]) -> Bench:
        return Bench(form, made, self.sizes(form), self.scales)

    def situation(self, form: Form, stage: str = "") -> str:
        sizes = ", ".join(f"{letter}={size}" for letter, size in self.sizes(form).items())
        large = tr(_WITH_LARGE) if self.hint == _LARGE else ""
        return "; ".join(filter(None, (sizes, large, tr(stage))))


def _one_step(bench: Bench) -> Results:
    yield from Subject(bench).batch("")


def _beside_another(bench: Bench) -> Results:
    """As the timesteps of a sequence are, and the layers of a stack."""
    bench.stage = _BESIDE
    one = Subject(bench, True)
    other = Subject(bench, True)
    yield from one.forward()
    list(other.batch(_BESIDE))
    yield from one.backward()


def _stateful(bench: Bench) -> Results:
    bench.stage = mark("stateful=True, first batch")
    subject = Subject(bench, True)
    yield from subject.batch(bench.stage)
    subject.update()
    yield from subject.batch(mark("stateful=True, second batch, after an update of the weights"))


def _stateless(bench: Bench, stateful: bool | None = False) -> Results:
    subject = Subject(bench, stateful)
    yield from subject.batch(mark("stateful=False, first batch"))
    yield from subject.batch(mark("stateful=False, second batch"))


def _by_default(bench: Bench) -> Results:
    subject = Subject(bench)
    list(subject.forward())
    yield from subject.batch(mark("stateful left at its default, second batch"))


def _other_batches(bench: Bench) -> Results:
    """As in evaluating and generating."""
    subject = Subject(bench, True)
    bench.stage = mark("stateful=True, a batch with T=2 after one that had no backward")
    list(subject.forward())
    yield from subject.batch(bench.stage, T=2)
    yield from subject.batch(mark("stateful=True, third batch, with T=3"), T=3)
    subject = Subject(bench, False)
    list(subject.forward())
    yield from subject.batch(mark("stateful=False, second batch, with N=1 and T=3"), N=1)


def _reset(bench: Bench) -> Results:
    bench.stage, subject = mark("after reset_state()"), Subject(bench, True)
    list(subject.batch(bench.stage))
    subject.reset_state()
    yield from subject.batch(bench.stage)
    yield from subject.batch(mark("the second batch after reset_state()"))
    bench.stage = mark("after reset_state(), with N=1")
    subject.reset_state()
    yield from subject.batch(bench.stage, N=1)


def _setting(stage: str, *states: str) -> Trial:
    def script(bench: Bench) -> Results:
        bench.stage, subject = stage, Subject(bench, True)
        list(subject.batch(stage))
        subject.set_state(*states)
        yield from subject.batch(stage)
        yield from subject.batch(mark("the second batch after set_state"))

    return Trial(script, suits=lambda made: accepts(getattr(made, "set_state", None), made, *states))


def _at_other_sizes(script: Callable[[Bench], Results], *changes: dict[str, int]) -> list[Trial]:
    return [Trial(script, each, OTHER_SIZE) for each in changes]


_OF_CELLS = (
    Trial(_one_step),
    *_at_other_sizes(_one_step, *OTHER_SIZES),
    Trial(_one_step, hint=_LARGE, scales=LARGE),
    Trial(_one_step, OTHER_SIZES[-1], _LARGE, scales=SATURATING),
    Trial(_beside_another, hint=_SHARED),
)
_OF_TIME_LAYERS = (
    Trial(_stateful),
    Trial(_stateless),
    Trial(_by_default),
    *_at_other_sizes(_stateful, *OTHER_LENGTHS[:1], *OTHER_SIZES, *OTHER_LENGTHS[1:]),
    Trial(_other_batches),
    Trial(_stateful, hint=_LARGE, scales=LARGE),
    Trial(_stateless, OTHER_SIZES[-1], _LARGE, scales=SATURATING),
    Trial(_beside_another, hint=_SHARED),
    Trial(_reset, suits=lambda made: hasattr(made, "reset_state")),
    _setting(mark("after set_state(h)"), "h"),
)
_SETTING_C = _setting(mark("after set_state(h, c)"), "h", "c")
_WITH_C = (*_OF_TIME_LAYERS, _SETTING_C, replace(_SETTING_C, hint=_LARGE, scales={"c": SATURATING["c_prev"]}))


def trials_of(form: Form) -> tuple[Trial, ...]:
    if not form.over_time:
        return _OF_CELLS
    return _WITH_C if "c" in form.states else _OF_TIME_LAYERS
