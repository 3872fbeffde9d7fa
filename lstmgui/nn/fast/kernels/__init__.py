"""Kernels: a layer's forward and backward pass over a whole sequence."""

import numpy as np

from lstmgui.nn.attention import ATTENTION, JOIN, PEEK
from lstmgui.nn.cells import GRU, LSTM, RNN, Cell
from lstmgui.nn.description import Layer
from lstmgui.nn.fast.kernels.attention import AttentionKernel, JoinKernel
from lstmgui.nn.fast.kernels.backwards import BackwardsKernel
from lstmgui.nn.fast.kernels.dropout import DropoutKernel
from lstmgui.nn.fast.kernels.embedding import EmbeddingKernel
from lstmgui.nn.fast.kernels.gru import GruKernel
from lstmgui.nn.fast.kernels.kernel import Kernel
from lstmgui.nn.fast.kernels.linear import LinearKernel
from lstmgui.nn.fast.kernels.lstm import LstmKernel
from lstmgui.nn.fast.kernels.output import SoftmaxKernel, TiedSoftmaxKernel
from lstmgui.nn.fast.kernels.rnn import RnnKernel
from lstmgui.nn.fast.kernels.textbook import TextbookKernel
from lstmgui.nn.labelling import BOTH_DIRECTIONS, LABEL_OUTPUT
from lstmgui.nn.layers import DROPOUT, EMBEDDING, SOFTMAX_OUTPUT, TIED_SOFTMAX_OUTPUT
from lstmgui.nn.network import Block, Network
from lstmgui.nn.regression import LINEAR_OUTPUT

KERNELS: dict[Layer, type[Kernel]] = {
    EMBEDDING: EmbeddingKernel,
    LSTM: LstmKernel,
    RNN: RnnKernel,
    GRU: GruKernel,
    DROPOUT: DropoutKernel,
    SOFTMAX_OUTPUT: SoftmaxKernel,
    TIED_SOFTMAX_OUTPUT: TiedSoftmaxKernel,
    LINEAR_OUTPUT: LinearKernel,
    ATTENTION: AttentionKernel,
    JOIN: JoinKernel,
    PEEK: JoinKernel,
    BOTH_DIRECTIONS: JoinKernel,
    LABEL_OUTPUT: SoftmaxKernel,
}


def kernel_for(block: Block, sizes: dict[str, int], dtype: np.dtype) -> Kernel:
    """A layer without a kernel of its own runs its textbook code."""
    layer = block.layer
    kernel = KERNELS.get(layer, TextbookKernel)
    if isinstance(layer, Cell) and layer.kernel:
        kernel = layer.kernel
    return kernel(block, block.sizes(sizes), dtype)


def kernel_in(network: Network, block: Block, sizes: dict[str, int], dtype: np.dtype) -> Kernel:
    """The block's kernel, reading in the block's direction."""
    kernel = kernel_for(block, sizes, dtype)
    return BackwardsKernel(kernel, network.phase_of[block.name]) if block.backwards else kernel
