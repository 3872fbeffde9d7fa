"""How many weights the settings make and, on demand, the tensors' shapes and the memory."""

from collections import Counter

from PySide6.QtWidgets import QWidget

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.i18n import tr
from lstmgui.nn.model import weight_shapes
from lstmgui.nn.networks import network_of
from lstmgui.stepping.notation import symbol
from lstmgui.training.memory import format_bytes, memory_needed, sizes_of, weight_count
from lstmgui.ui.sidebar.fold import Fold
from lstmgui.ui.state.preferences import Preferences
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, holding, label, named


class ShapesTable(QWidget):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        named(self, "setting.shapes", tr("Tensor shapes"))
        self._fold = Fold("setting.totals", tr("Weights and memory"), preferences, tr("Tensor shapes"))
        self._table = named(label(size=11, rich=True), "setting.shapes.table", tr("Tensor shapes"))
        self._memory = label(size=11, muted=True, wrap=True)
        details = holding(column(self._table, self._memory, spacing=2))
        self.setLayout(column(self._fold, details, spacing=0))
        details.setVisible(self._fold.isChecked())
        self._fold.toggled.connect(details.setVisible)

    def unfold(self) -> None:
        """For a lesson that points here."""
        self._fold.setChecked(True)

    def show_for(self, settings: Settings, material: Material) -> None:
        network = network_of(settings.specification)
        shapes = weight_shapes(settings.specification, material.sizes)
        size = sizes_of(settings, material)
        per_step = ["D"] if "D" in size else []  # a token is one id, and anything else D numbers
        batch = [(phase.reads, ["N", phase.dimension, *per_step]) for phase in network.recurrent_phases]
        batch.append(("h", ["N", "T", "H"]))
        lines = [(name, letters, tuple(size[letter] for letter in letters)) for name, letters in batch]
        # The layers of a stack share a line where their shapes are alike.
        matrices = Counter((W, shapes[name]) for name, W in network.weights.items() if len(shapes[name]) > 1)
        for (W, shape), count in matrices.items():
            times = f" ×{count}" if count > 1 else ""
            lines.append((symbol(W.name) + times, W.dimensions, shape))
        rows = []
        for name, dimensions, sizes in lines:
            tints = (colours().dimensions.get(dimension[-1], colours().text) for dimension in dimensions)
            numbers = "×".join(
                rich.coloured(str(size), tint) for size, tint in zip(sizes, tints, strict=True)
            )
            rows.append(
                f"<tr><td>{name}</td><td>{rich.shape(dimensions)}</td><td align=right>{numbers}</td></tr>"
            )
        self._table.setText(f"<table width=100% cellspacing=0>{''.join(rows)}</table>")
        self._fold.set_title(tr("{count} weights", count=f"{weight_count(settings, material):,}"))
        memory = format_bytes(memory_needed(settings, material, stepping=True))
        self._memory.setText(tr("About {memory} of memory", memory=memory))
