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

__all__ = ["Dataset", "TooShort", "dataset_of", "too_few_note"]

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


def too_few_note(given: Settings, lines: bool) -> str:
    """Why a batch of lines, rows or pairs was made smaller. Empty for a running text."""
    if lines:
        return tr("There are too few lines for the usual batch, so N={N}.", N=given.N)
    if given.network == "series":
        return tr("There are too few rows for the usual batch, so N={N} and T={T}.", N=given.N, T=given.T)
    if not given.has("T"):
        return tr("There are too few pairs for the usual batch, so N={N}.", N=given.N)
    return ""
