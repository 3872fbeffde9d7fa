"""The kinds of network. To add one, write a module that builds it from a Specification, and list it here."""

from collections.abc import Callable
from functools import lru_cache

from lstmgui.nn.dropout import without_dropout
from lstmgui.nn.network import Network
from lstmgui.nn.networks.classifier import classifier
from lstmgui.nn.networks.language import language_model
from lstmgui.nn.networks.replay import replay
from lstmgui.nn.networks.seq2seq import seq2seq
from lstmgui.nn.networks.series import forecaster
from lstmgui.nn.specification import Specification

NETWORKS: dict[str, Callable[[Specification], Network]] = {
    "language": language_model,
    "seq2seq": seq2seq,
    "series": forecaster,
    "classifier": classifier,
}
# With those that have no loss of their own, and so cannot be trained.
ALL_NETWORKS = NETWORKS | {"replay": replay}


def network_of(specification: Specification, dropout: bool = False) -> Network:
    return _built(specification, dropout)


@lru_cache(maxsize=64)
def _built(specification: Specification, dropout: bool) -> Network:
    network = ALL_NETWORKS[specification.network](specification)
    return network if dropout else without_dropout(network)
