"""A run: a model, its text, and how far it has got. `Run.step` is the only thing that trains."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lstmgui.data.dataset import Dataset
from lstmgui.data.material import Material
from lstmgui.data.settings import INITS, NearMiss, Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.batch import Batch
from lstmgui.nn.dropout import masks
from lstmgui.nn.fast import Engine
from lstmgui.nn.model import Model, State, new_model
from lstmgui.nn.update import Moments
from lstmgui.training.history import History, held_out_history, training_history
from lstmgui.training.memory import check_memory

MOST_DECAYS = 100
HELD_OUT_SAMPLE = 2000  # the live curve scores at least this many tokens, and at least four batches


class Halted(Exception):
    """An iteration was not applied. `cause` is "non-finite", a breakpoint's "loss" or "norm", or "enough"."""

    def __init__(self, cause: str, value: float) -> None:
        super().__init__(cause, value)
        self.cause = cause
        self.value = value


@dataclass(frozen=True)
class Breakpoints:
    loss: float = math.inf
    norm: float = math.inf


NO_BREAKPOINTS = Breakpoints()


@dataclass(eq=False)
class RunState:
    """All that changes as a run trains."""

    model: Model
    moments: Moments
    carried: State
    history: History
    held_out: History
    random: dict[str, Any]  # the generator's state; only the initial weights draw from it
    iteration: int = 0  # how many have been applied
    position: int = 0  # how far the dataset has been read; in a text, the tokens of each row
    text_since: int = 0  # the iteration after which the run was given its present text
    lr_share: float = 1.0  # what decay has left of the learning rate
    decays: tuple[int, ...] = ()  # the iterations after which it was divided; the first MOST_DECAYS
    best_held_out: float | None = None  # the lowest loss on all the held-out text at the end of an epoch

    def copy(self) -> "RunState":
        m = {name: array.copy() for name, array in self.moments.m.items()}
        v = {name: array.copy() for name, array in self.moments.v.items()}
        return replace(
            self,
            model=self.model.copy(),
            moments=Moments(self.moments.steps, m, v),
            history=self.history.copy(),
            held_out=self.held_out.copy(),
        )

    @property
    def nbytes(self) -> int:
        arrays = (*self.model.weights.values(), *self.moments.m.values(), *self.moments.v.values())
        return sum(array.nbytes for array in arrays) + self.history.rows.nbytes


@dataclass(frozen=True, eq=False)
class Run:
    """Only `step` and `advance` change a run. The other methods return runs that may share its arrays,
    so train a `copy` of any run that someone else can see."""

    settings: Settings
    material: Material
    state: RunState

    @classmethod
    def start(cls, settings: Settings, material: Material) -> "Run":
        check_setup(settings, material)
        material = material.for_new_weights(settings)
        random = np.random.default_rng(settings.seed)
        model = starting_model(settings, material, random)
        return cls.around(model, settings, material, random)

    @classmethod
    def around(
        cls, model: Model, settings: Settings, material: Material, random: np.random.Generator
    ) -> "Run":
        """A run at iteration 0 with the given weights."""
        history = training_history(list(model.weights))
        carried = model.zero_state(settings.N)
        random_state = dict(random.bit_generator.state)
        return cls(
            settings, material, RunState(model, Moments(), carried, history, held_out_history(), random_state)
        )

    def __reduce__(self) -> tuple[type, tuple[Settings, Material, RunState]]:
        return Run, (self.settings, self.material, self.state)  # without the dataset and the engine

    @property
    def model(self) -> Model:
        return self.state.model

    @property
    def training_model(self) -> Model:
        """The same weights, in the network that has dropout if the settings ask for it."""
        return replace(self.model, dropout=True) if self.settings.dropout else self.model

    @property
    def lr(self) -> float:
        """The rate of the next iteration."""
        return self.settings.lr * self.state.lr_share

    @property
    def iteration(self) -> int:
        return self.state.iteration

    @cached_property
    def dataset(self) -> Dataset:
        return self.material.dataset(self.settings)

    @property
    def iterations_per_epoch(self) -> int:
        return self.dataset.iterations_per_epoch

    @property
    def epoch(self) -> int:
        """The epoch of the next iteration, from 1."""
        return self._epoch_at(self.state.position)

    def _epoch_at(self, position: int) -> int:
        return position // (self.iterations_per_epoch * self.dataset.stride) + 1

    def batch(self) -> Batch:
        """What the next iteration reads, with its dropout masks."""
        settings = self.settings
        model = self.model
        batch = self.dataset.batch(self.state.position)
        if not settings.dropout:
            return batch
        network = settings.training_network
        p = settings.dropout
        return batch.with_arrays(
            masks(network, batch, model.sizes, p, model.dtype, settings.seed, self.iteration)
        )

    def lengths(self) -> tuple[int, ...]:
        """How many timesteps each phase has in the next iteration."""
        network = self.model.network
        if self.material.corpus is None:
            return tuple(1 if phase.dimension == "1" else self.settings.T for phase in network.phases)
        return network.lengths(self.dataset.batch(self.state.position))

    def copy(self) -> "Run":
        return replace(self, state=self.state.copy())

    def would_hold_out_trained(self, settings: Settings, material: Material) -> bool:
        """Would these settings and this material hold out data that the weights were trained on?"""
        old = self.material
        if not self.iteration or material.held_out_text or material.text.hashes != old.text.hashes:
            return False
        share_so_far = 0 if old.held_out_text else self.settings.valid_fraction
        return settings.valid_fraction > share_so_far

    def check_held_out(self, settings: Settings, material: Material) -> None:
        if self.would_hold_out_trained(settings, material):
            message = tr(
                "This model has trained on some of what that would hold out. "
                "Hold out a smaller share or a second file, or start with new weights."
            )
            raise UserError(message)

    def with_settings(self, settings: Settings) -> "Run":
        """The same weights under other settings."""
        assert settings.keeps_weights_of(self.settings)
        check_setup(settings, self.material)
        old = self.settings
        state = replace(self.state)
        if (settings.N, settings.valid_fraction) != (old.N, old.valid_fraction):
            # The rows now start elsewhere: what they remembered no longer applies.
            state.position = 0
            state.carried = self.model.zero_state(settings.N)
        if settings.valid_fraction != old.valid_fraction and self.material.held_out_text is None:
            # The split has moved, so earlier losses no longer compare with later ones.
            state.text_since = self.iteration
            state.best_held_out = None
        if settings.lr != old.lr:
            state.lr_share = 1.0  # a newly chosen rate is not reduced by earlier decay
        if not settings.stateful:
            state.carried = self.model.zero_state(settings.N)
        if settings.optimizer != old.optimizer:
            state.moments = Moments()
        return Run(settings, self.material, state)

    def with_material(self, material: Material, settings: Settings | None = None) -> "Run":
        """The same weights on a text in the same vocabulary; another text is read from its start."""
        assert material.codec.reads_like(self.material.codec)
        settings = settings or self.settings
        material = material.for_weights_of(self.material)
        self.check_held_out(settings, material)
        run = Run(self.settings, material, self.state).with_settings(settings)
        old = self.material
        same_text = (material.text.hashes, material.text.reading) == (old.text.hashes, old.text.reading)
        if not same_text or (material.held_out_text is None) != (old.held_out_text is None):
            run.state.position = 0
            run.state.carried = self.model.zero_state(settings.N)
        if not same_text or material.held_out_text != old.held_out_text:
            run.state.text_since = self.iteration
            run.state.best_held_out = None
        return run

    def recent(self, column: str) -> float | None:
        """The mean over the last 20 iterations, of those on the present text."""
        return self.state.history.recent(column, after=self.state.text_since)

    def held_out_now(self, column: str) -> float | None:
        """The held-out curve's latest point, if that is of the present text."""
        return self.state.held_out.recent(column, 1, self.state.text_since)

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self.training_model)

    def step(self, breakpoints: Breakpoints = NO_BREAKPOINTS) -> None:
        """Apply one iteration, or raise Halted and change nothing."""
        self.material.kind.check_learns()
        settings = self.settings
        state = self.state
        dataset = self.dataset
        batch = self.batch()
        score, sizes = self._engine.backpropagate(state.model, batch, state.carried)
        norm = math.hypot(*sizes.values())
        scale = settings.clip / norm if 0 < settings.clip < norm else 1.0
        # Adam squares the gradient, so its square must not overflow. Nor must the sum of many steps.
        room = math.sqrt(np.finfo(settings.dtype).max)
        if not (math.isfinite(score.loss) and norm * scale < room and self.lr < room / 1e3):
            raise Halted("non-finite", score.loss)
        for cause, value in (("loss", score.loss), ("norm", norm)):
            if value > getattr(breakpoints, cause):
                raise Halted(cause, value)
        self._engine.update(state.model, settings.optimizer, state.moments, self.lr, scale)
        state.iteration += 1
        state.position += dataset.stride
        if dataset.carries_state:
            state.carried = score.state
        loss = score.loss if score.count else math.nan
        right, marked = dataset.marks(batch, score)
        accuracy = right / marked if marked else math.nan
        state.history.append(
            state.iteration, (loss, accuracy, norm, *(sizes[n] for n in state.model.weights))
        )

    def score_held_out_if_due(self) -> None:
        """Score for the curve and for the rate's decay. When to do so depends only on the run's state."""
        k = self.iteration
        dataset = self.dataset
        if not dataset.held_out_targets:
            return
        if self.settings.decays and self._epoch_at(self.state.position - dataset.stride) < self.epoch:
            self._decay_unless_best(dataset.score(self.model).loss)
        batches = max(
            4, math.ceil(min(HELD_OUT_SAMPLE, dataset.held_out_targets) / dataset.targets_per_batch)
        )
        interval = math.ceil(batches / 4) * _scoring_interval(k)
        if k % interval == 0:
            result = dataset.score(self.model, batches)
            if math.isfinite(result.loss):
                self.state.held_out.append(k, (result.loss, result.accuracy))

    def _decay_unless_best(self, loss: float) -> None:
        state = self.state
        if loss < (math.inf if state.best_held_out is None else state.best_held_out):
            state.best_held_out = loss
        else:
            state.lr_share /= self.settings.lr_decay
            state.decays = (*state.decays, state.iteration)[:MOST_DECAYS]

    def advance(self, breakpoints: Breakpoints = NO_BREAKPOINTS) -> None:
        self.step(breakpoints)
        self.score_held_out_if_due()


def _scoring_interval(iteration: int) -> int:
    """Held-out data is scored most often at the start, when the loss changes fastest."""
    if iteration <= 30:
        return 10
    if iteration <= 300:
        return 25
    return 50


def starting_model(settings: Settings, material: Material, random: np.random.Generator) -> Model:
    return new_model(
        settings.specification,
        material.sizes,
        random,
        settings.dtype,
        INITS[settings.init],
        settings.weight_scale,
        settings.forget_bias,
    )


def check_setup(settings: Settings, material: Material, stepping: bool = False) -> None:
    """Refuse, before anything is allocated, settings that are wrong or fit neither text nor memory."""
    material.kind.check_learns()
    settings.check()
    material.check_network(settings.network)
    if settings.decays and not settings.valid_fraction and material.held_out_text is None:
        message = tr(
            "The learning rate's decay follows the held-out loss, and nothing is held out. "
            "Hold some out, or set the decay to 1."
        )
        raise NearMiss(message, valid_fraction=Settings.valid_fraction)
    if material.corpus is not None:
        material.dataset(settings).check()
    check_memory(settings, material, stepping)
