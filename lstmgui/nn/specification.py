"""What fixes a model's wiring and the shapes of its weights, apart from the sizes that its data gives."""

from dataclasses import dataclass

from lstmgui.nn.cells import Cell, Definition, cell_from


@dataclass(frozen=True)
class Specification:
    """Plain values only: it is a key of caches, goes into files, and is sent to the training process."""

    network: str = "language"
    cell: str | Definition = "lstm"  # a built-in cell by name, or a written one
    E: int = 32
    H: int = 96
    layers: int = 1
    tie: bool = False  # the output's matrix is the embedding, transposed
    reverse: bool = True  # an encoder reads its question backwards
    attention: bool = True
    peeky: bool = False  # a decoder's cell and its affine layer also read the encoder's last h

    @property
    def cell_layer(self) -> Cell:
        return cell_from(self.cell)
