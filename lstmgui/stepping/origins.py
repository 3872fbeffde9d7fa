"""Where a value was made, found by following the network's links."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.nn.network import BATCH, WHOLE, Block, Link, Ref
from lstmgui.stepping.program import Program


class Origins:
    def __init__(self, program: Program, batch: Batch) -> None:
        self._program = program
        self._network = program.network
        self._batch = batch

    def origin(self, ref: Ref) -> Ref:
        """h_prev at t is h at t−1, a cell's x is the embedding's, and so on."""
        block = self._network.blocks.get(ref.block)
        name = ref.name
        t = ref.t
        if block is None:
            return self._outside_blocks(ref)
        if name in block.weights:
            return self._weight(block.weights[name], ref)
        if t is None or (block.name, name) in self._program.operations:
            return ref
        onward = self._network.sweep_of[block.name].direction
        for z in block.layer.states:
            if name == f"{z}_prev" and self._goes_on(ref, t):
                return Ref(block.name, z, t - onward, ref.index)
            if name == f"d{z}_future" and self._goes_on(ref, t + onward) and not self._enters(ref, z):
                return Ref(block.name, f"d{z}_prev", t + onward, ref.index)
        if name in block.links:
            return self._source(block.links[name], ref)
        if name in block.layer.outputs.values():
            readers = self._readers(block, name)
            if [reader.links[linked].when for reader, linked in readers] == ["now"]:
                reader, linked = readers[0]
                return Ref(reader.name, reader.gradient_names[linked], t, ref.index)
            return ref
        return ref if (block.name, name) in self._program.given else Ref(WHOLE, name, None, ref.index)

    def parts(self, ref: Ref) -> list[Ref] | None:
        """The elements that this one is the sum of: a weight's shares, or what came back from each use."""
        assert ref.index is not None
        if ref.name == "grad" and ref.block in self._network.uses:
            return [
                Ref(block.name, f"d{symbol}", t, ref.index)
                for block, symbol in self._network.uses[ref.block]
                for t in range(self._length(block.name))
            ]
        block = self._network.blocks.get(ref.block)
        if block is None or ref.t is None or ref.name not in block.layer.outputs.values():
            return None
        parts = []
        row, *rest = ref.index
        for reader, name in self._readers(block, ref.name):
            when = reader.links[name].when
            gradient = reader.gradient_names[name]
            times = range(self._length(reader.name) if name in reader.layer.inputs else 1)
            if when == "now":
                parts.append(Ref(reader.name, gradient, ref.t, ref.index))
            elif when == "all":
                parts += [Ref(reader.name, gradient, t, (row, ref.t, *rest)) for t in times]
            elif self._last_steps(block.name)[row] == ref.t:
                parts += [Ref(reader.name, gradient, t, ref.index) for t in times]
        return parts

    def _goes_on(self, ref: Ref, t: int) -> bool:
        """Does step t take its state from the step read before it? In the element's row, or else in all."""
        if not 0 <= t < self._length(ref.block):
            return False
        sweep = self._network.sweep_of[ref.block]
        if not sweep.backwards:
            return t > 0
        starting = sweep.starting(self._batch, t)
        return not (starting[ref.index[0]] if ref.index else starting.any())

    def _enters(self, ref: Ref, z: str) -> bool:
        """Does the state's gradient come from outside the network here? In the element's row, or in any."""
        if z not in self._network.blocks[ref.block].ends:
            return False
        ending = self._last_steps(ref.block) == ref.t
        return bool(ending[ref.index[0]] if ref.index else ending.any())

    def _outside_blocks(self, ref: Ref) -> Ref:
        if ref.name == "W":
            return self._weight(ref.block, ref)
        if ref.name == "losses" and ref.index:
            row, t = self._counted_places[ref.index[0]]
            return Ref(self._network.output.name, "loss", int(t), (int(row),))
        if ref.name == "sizes" and ref.index:
            return Ref(list(self._network.weights)[ref.index[0]], "size", None, ())
        return ref if self._program.scope(ref) == "weight" else replace(ref, block=WHOLE)

    def _weight(self, name: str, ref: Ref) -> Ref:
        block, symbol = self._network.uses[name][0]
        return Ref(block.name, symbol, None, ref.index)

    def _source(self, link: Link, ref: Ref) -> Ref:
        if link.source == BATCH:
            return ref
        if link.when == "now":
            return Ref(link.source, link.name, ref.t, ref.index)
        if not ref.index:  # the whole tensor may have been gathered from several timesteps
            return ref
        if link.when == "all":
            return Ref(link.source, link.name, ref.index[1], (ref.index[0], *ref.index[2:]))
        return Ref(link.source, link.name, int(self._last_steps(link.source)[ref.index[0]]), ref.index)

    def _readers(self, block: Block, gradient: str) -> list[tuple[Block, str]]:
        output = next(name for name, its in block.layer.outputs.items() if its == gradient)
        return self._network.readers.get((block.name, output), [])

    def _length(self, block: str) -> int:
        return self._network.phase_of[block].length(self._batch)

    def _last_steps(self, block: str) -> Array:
        return self._network.sweep_of[block].last_steps(self._batch)

    @cached_property
    def _counted_places(self) -> Array:
        return np.argwhere(self._batch.counted)
