"""What runs learn from, as batches. To add a kind, write its module and choose it here."""

from collections.abc import Callable

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.training.datasets.dataset import Dataset, TooShort
from lstmgui.training.datasets.lines import LineDataset
from lstmgui.training.datasets.pairs import PairDataset
from lstmgui.training.datasets.series import SeriesDataset
from lstmgui.training.datasets.text import TextDataset
from lstmgui.training.material import Material
from lstmgui.training.settings import Settings

__all__ = ["Dataset", "TooShort", "dataset_of"]

# By the kind of network that learns from it.
DATASETS: dict[str, Callable[[Settings, Material], Dataset]] = {
    "language": TextDataset,
    "seq2seq": PairDataset,
    "series": SeriesDataset,
}


def dataset_of(settings: Settings, material: Material) -> Dataset:
    if material.corpus is None:
        raise UserError(
            tr("This model came without its text, {name}. Open that text to go on.", name=material.text.name)
        )
    return (LineDataset if material.lines else DATASETS[material.network])(settings, material)
