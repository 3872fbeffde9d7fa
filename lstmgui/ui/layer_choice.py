"""Choosing a layer of a stack. There is one choice for the whole window, which the stepper holds."""

from lstmgui.i18n import tr
from lstmgui.nn.network import Network
from lstmgui.stepping.notation import layer_titles
from lstmgui.ui.state.stepper import Stepper
from lstmgui.ui.widgets.controls import Choice


class LayerChoice(Choice):
    """Hidden while there is only one layer."""

    def __init__(self, name: str, stepper: Stepper) -> None:
        super().__init__(name, tr("Layer"), {}, tr("Layer 0 reads the embedding. Step shows the same layer."))
        self.activated.connect(lambda: stepper.pick(block=self.value()))
        self.hide()

    def show_layers(self, network: Network, block: str, first_phase: bool = False) -> None:
        cells = network.phases[0].cells if first_phase else network.cells
        self.set_options({cell.name: layer_titles(network)[cell.name] for cell in cells})
        self.show_value(block)
        self.setVisible(len(network.cells) > 1)
