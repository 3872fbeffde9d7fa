"""What fixes a model's wiring and the shapes of its weights, apart from the sizes that its data gives."""

from collections.abc import Hashable
from dataclasses import dataclass

from lstmgui.nn.cells import BUILT_IN_CELLS, Cell


@dataclass(frozen=True)
class Specification:
    """Plain values only: it is a key of caches, goes into files, and is sent to the training process."""

    network: str = "language"
    cell: Hashable = "lstm"  # a built-in cell's name; a subclass may know other cells
    E: int = 32
    H: int = 96
    layers: int = 1
    tie: bool = False  # the output's matrix is the embedding, transposed
    reverse: bool = True  # an encoder reads its question backwards
    attention: bool = True
    peeky: bool = False  # a decoder's cell and its affine layer also read the encoder's last h
    bidirectional: bool = False  # each layer of a classifier has a second cell, which reads backwards
    pool: str = "last"  # a classifier sums a row up by its "last" h, or by the "mean" over time
    embedding: bool = True  # a classifier reads token ids; or else D numbers at each timestep

    @property
    def cell_layer(self) -> Cell:
        return BUILT_IN_CELLS[str(self.cell)]
