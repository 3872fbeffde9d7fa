"""What runs learn from, as batches. To add a kind, write its module and choose it here."""

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.training.datasets.dataset import Dataset
from lstmgui.training.datasets.text import TextDataset
from lstmgui.training.material import Material
from lstmgui.training.settings import Settings


def dataset_of(settings: Settings, material: Material) -> Dataset:
    if material.corpus is None:
        raise UserError(
            tr("This model came without its text, {name}. Open that text to go on.", name=material.text.name)
        )
    return TextDataset(settings, material)
