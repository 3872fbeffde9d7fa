"""A network as data: blocks, and the links that say where each block's inputs come from."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Literal

import numpy as np

from lstmgui.nn.attention import ATTENTION
from lstmgui.nn.batch import Batch
from lstmgui.nn.cells import Cell
from lstmgui.nn.description import DIMENSIONS, Layer, Quantity, size_of, terms_of
from lstmgui.nn.functions import Array
from lstmgui.nn.stand_in import STAND_IN

BATCH = "batch"  # as a link's source: one of the batch's arrays
WHOLE = ""  # as a Ref's block: what belongs to the iteration as a whole
Index = tuple[int, ...]


@dataclass(frozen=True)
class Ref:
    """The address of a tensor or, with an `index`, of one number.

    `block` is a block's name; or a weight's, for its gradient and update; or WHOLE.
    `t` counts within the block's phase, and is None for what belongs to no timestep.
    """

    block: str
    name: str
    t: int | None = None
    index: Index | None = None

    @property
    def whole(self) -> "Ref":
        """The tensor that this is, or is an element of."""
        return self if self.index is None else Ref(self.block, self.name, self.t)


@dataclass(frozen=True)
class Link:
    """Another block's output: at this timestep, at the last that it read, or at all of them (N,S,…)."""

    source: str
    name: str
    when: Literal["now", "last", "all"] = "now"


@dataclass(frozen=True, eq=False)
class Block:
    """A named use of a layer.

    `links` has one for each of the layer's inputs and data. One for z_prev gives state z its first value;
    without it, z is carried in from the last batch.
    """

    name: str
    layer: Layer
    links: Mapping[str, Link]
    # A weight is named BLOCK.SYMBOL unless it is listed here. Two blocks that name one weight are tied.
    names: Mapping[str, str] = field(default_factory=dict)
    # Renames the layer's dimensions for this block: {"E": "H"} for a cell that reads another cell.
    dimensions: Mapping[str, str] = field(default_factory=dict)
    backwards: bool = False  # it reads each row from its last real timestep to its first
    # By state, the batch's (N,H) array of the gradient that reaches its last value from outside the network.
    ends: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def weights(self) -> dict[str, str]:
        """Each weight's symbol, with its name in files."""
        return {W.name: self.names.get(W.name, f"{self.name}.{W.name}") for W in self.layer.weights}

    @cached_property
    def starts(self) -> dict[str, Link]:
        """By state, the links that take a first value from another block."""
        firsts = {z: self.links[f"{z}_prev"] for z in self.layer.states if f"{z}_prev" in self.links}
        return {z: link for z, link in firsts.items() if link.source != BATCH}

    @cached_property
    def carried(self) -> dict[str, str]:
        """The states that are carried over from the last batch, each with its name in a State."""
        return {z: f"{self.name}.{z}" for z in self.layer.states if f"{z}_prev" not in self.links}

    @cached_property
    def gradient_names(self) -> dict[str, str]:
        """For each link that takes a gradient back to its source, that gradient's name."""
        return {**self.layer.inputs, **{f"{z}_prev": f"d{z}_prev" for z in self.starts}}

    def sizes(self, sizes: Mapping[str, int]) -> dict[str, int]:
        """The network's sizes as the layer sees them.

        A size such as C is left out, since a written cell may use that letter for a tensor of its own.
        """
        known = {letter: size for letter, size in sizes.items() if letter in DIMENSIONS}
        return {**known, **{letter: size_of(here, sizes) for letter, here in self.dimensions.items()}}

    def placed(self, quantity: Quantity) -> Quantity:
        """One of the layer's quantities, with its shape in the network's dimensions."""
        if not self.dimensions:
            return quantity
        return replace(quantity, shape=" ".join(map(self._dimension, quantity.dimensions)))

    def _dimension(self, dimension: str) -> str:
        terms = (
            (times * factor, inner)
            for times, letter in terms_of(dimension)
            for factor, inner in terms_of(self.dimensions.get(letter, letter or "1"))
        )
        return "+".join(letter if times == 1 and letter else f"{times}{letter}" for times, letter in terms)


@dataclass(frozen=True, eq=False)
class Phase:
    """Blocks that run in order at each timestep of the batch's array `reads`.

    Where rows differ in length, `mask` names the array that is False at the padding, which must come after
    a row's own timesteps. `last` then means each row's own last, so no state that is handed on saw padding.
    `dimension` is the letter for the phase's length, or "1" for a phase of one step.
    """

    blocks: tuple[Block, ...]
    reads: str = "xs"
    dimension: str = "T"
    mask: str = ""

    @cached_property
    def cells(self) -> tuple[Block, ...]:
        return tuple(block for block in self.blocks if isinstance(block.layer, Cell))

    @cached_property
    def sweeps(self) -> tuple["Sweep", ...]:
        """A new one starts wherever the direction changes from one block to the next."""
        runs = groupby(self.blocks, lambda block: block.backwards)
        return tuple(Sweep(self, tuple(blocks), backwards) for backwards, blocks in runs)

    def length(self, batch: Batch) -> int:
        return int(batch[self.reads].shape[1])

    def last_steps(self, batch: Batch) -> Array:
        """(N,)"""
        if self.mask:
            return np.maximum(batch[self.mask].sum(axis=1) - 1, 0)
        return np.full(batch.rows, self.length(batch) - 1)


@dataclass(frozen=True, eq=False)
class Sweep:
    """One pass along a phase's timesteps, by blocks that read the same way. It ends before the next."""

    phase: Phase
    blocks: tuple[Block, ...]
    backwards: bool

    @cached_property
    def cells(self) -> tuple[Block, ...]:
        return tuple(block for block in self.blocks if isinstance(block.layer, Cell))

    @property
    def direction(self) -> int:
        """What to add to t for the timestep that is read next."""
        return -1 if self.backwards else 1

    def times(self, length: int) -> range:
        """The timesteps in the order of the forward pass."""
        return range(length)[:: self.direction]

    def first_steps(self, batch: Batch) -> Array:
        """(N,) the real timestep that each row reads first."""
        return self.phase.last_steps(batch) if self.backwards else np.zeros(batch.rows, int)

    def last_steps(self, batch: Batch) -> Array:
        """(N,) the real timestep that each row reads last."""
        return np.zeros(batch.rows, int) if self.backwards else self.phase.last_steps(batch)

    def starting(self, batch: Batch, t: int) -> Array:
        """(N,) True for a row whose state at t is its first state, and not the one of the step before.

        Backwards, the padding comes first, so a row starts anew at every step until its last real one.
        """
        first = self.first_steps(batch)
        return t >= first if self.backwards else t <= first


@dataclass(frozen=True, eq=False)
class Network:
    """Phases that run one after another. The last block of the last makes the predictions."""

    phases: tuple[Phase, ...]

    @cached_property
    def blocks(self) -> dict[str, Block]:
        return {block.name: block for phase in self.phases for block in phase.blocks}

    @cached_property
    def phase_of(self) -> dict[str, Phase]:
        return {block.name: phase for phase in self.phases for block in phase.blocks}

    @cached_property
    def sweeps(self) -> tuple[Sweep, ...]:
        return tuple(sweep for phase in self.phases for sweep in phase.sweeps)

    @cached_property
    def sweep_of(self) -> dict[str, Sweep]:
        return {block.name: sweep for sweep in self.sweeps for block in sweep.blocks}

    @cached_property
    def cells(self) -> tuple[Block, ...]:
        return tuple(block for phase in self.phases for block in phase.cells)

    @property
    def output(self) -> Block:
        return self.phases[-1].blocks[-1]

    @cached_property
    def recurrent_phases(self) -> tuple[Phase, ...]:
        """Those that have cells. They come first."""
        return tuple(phase for phase in self.phases if phase.cells)

    @property
    def has_decoder(self) -> bool:
        """Do cells of a second phase go on from those of the first?"""
        return len(self.recurrent_phases) > 1

    @property
    def reads_both_ways(self) -> bool:
        return any(cell.backwards for cell in self.cells)

    @property
    def has_loss(self) -> bool:
        """False for a part of some other model, whose loss and update are not known."""
        return self.output.layer is not STAND_IN

    @property
    def pools(self) -> bool:
        """Is each row summed up for one prediction, in a last phase of one step?"""
        return self.phases[-1].dimension == "1"

    @cached_property
    def attention(self) -> Block | None:
        return next((block for block in self.blocks.values() if block.layer is ATTENTION), None)

    @cached_property
    def uses(self) -> dict[str, list[tuple[Block, str]]]:
        """By weight, each block that uses it and its symbol there."""
        uses: dict[str, list[tuple[Block, str]]] = {}
        for block in self.blocks.values():
            for symbol, name in block.weights.items():
                uses.setdefault(name, []).append((block, symbol))
        return uses

    @cached_property
    def weights(self) -> dict[str, Quantity]:
        """Each weight's name in files, with its symbol and shape."""
        return {
            name: block.placed(next(W for W in block.layer.weights if W.name == symbol))
            for name, ((block, symbol), *_) in self.uses.items()
        }

    @cached_property
    def weight_labels(self) -> dict[str, str]:
        """What to call each weight on screen: its symbol, unless another has the same."""
        counts = Counter(weight.name for weight in self.weights.values())
        return {
            name: weight.name if counts[weight.name] == 1 else name for name, weight in self.weights.items()
        }

    @cached_property
    def weight_names(self) -> dict[str, str]:
        """The weight that a symbol or a name stands for. A symbol means the first that has it."""
        symbols = {weight.name: name for name, weight in reversed(self.weights.items())}
        return {**dict(reversed(symbols.items())), **{name: name for name in self.weights}}

    @cached_property
    def readers(self) -> dict[tuple[str, str], list[tuple[Block, str]]]:
        """By (block, output), each block that links to it and its name there."""
        readers: dict[tuple[str, str], list[tuple[Block, str]]] = {}
        for block in self.blocks.values():
            for name, link in block.links.items():
                if link.source != BATCH:
                    assert link.name in self.blocks[link.source].layer.outputs, link
                    readers.setdefault((link.source, link.name), []).append((block, name))
        return readers

    @cached_property
    def handed_on(self) -> tuple[tuple[str, str], ...]:
        """The (block, output) pairs that a later sweep reads."""
        return tuple(
            (source, output)
            for (source, output), readers in self.readers.items()
            if any(self.sweep_of[reader.name] is not self.sweep_of[source] for reader, _ in readers)
        )

    def layer_of(self, cell: Block) -> int:
        """How many layers lie below a cell. The two directions of a layer count as one."""
        alike = [each for each in self.phase_of[cell.name].cells if each.backwards == cell.backwards]
        return alike.index(cell)

    @property
    def is_stacked(self) -> bool:
        return self.layer_of(self.cells[-1]) > 0

    def lengths(self, batch: Batch) -> tuple[int, ...]:
        return tuple(phase.length(batch) for phase in self.phases)
