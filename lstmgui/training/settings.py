"""Everything a learner can set about a run."""

import math
from dataclasses import dataclass, fields

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_SIZES
from lstmgui.nn.cells import CELLS
from lstmgui.nn.network import Network
from lstmgui.nn.networks import NETWORKS, network_of
from lstmgui.nn.specification import Specification
from lstmgui.nn.update import OPTIMIZERS

# The size of the initial embedding, which is all that the two ways of starting differ in.
INITS = {"unit": 1.0, "book": 0.01}
DTYPES = ("float32", "float64")
MAX_SEED = 2**31 - 1
# Changing one of these means new weights; any other can change in the middle of a run.
SPECIFYING = tuple(field.name for field in fields(Specification))
NEEDS_NEW_WEIGHTS = (*SPECIFYING, "seed", "dtype", "init", "weight_scale", "forget_bias")


@dataclass(frozen=True)
class Settings(Specification):
    """A model's specification, with how its weights start and how they are trained."""

    N: int = 16
    T: int = 20
    optimizer: str = "adam"
    lr: float = 0.01
    clip: float = 5.0  # 0 is off
    seed: int = 0
    dtype: str = "float32"
    init: str = "unit"
    weight_scale: float = 1.0
    forget_bias: float = 0.0
    stateful: bool = True
    valid_fraction: float = 0.05

    @property
    def specification(self) -> Specification:
        return Specification(**{name: getattr(self, name) for name in SPECIFYING})

    @property
    def training_network(self) -> Network:
        return network_of(self.specification)

    def keeps_weights_of(self, other: "Settings") -> bool:
        return all(getattr(self, name) == getattr(other, name) for name in NEEDS_NEW_WEIGHTS)

    def check(self) -> None:
        choices = {
            "network": [*NETWORKS],
            "cell": [*CELLS],
            "optimizer": [*OPTIMIZERS],
            "dtype": [*DTYPES],
            "init": [*INITS],
        }
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                raise UserError(
                    tr("{name} must be one of: {choices}.", name=name, choices=", ".join(allowed))
                )
        whole = {name: (1, most) for name, most in MAX_SIZES.items()} | {"seed": (0, MAX_SEED)}
        for name, (least, most) in whole.items():
            value = getattr(self, name)
            if type(value) is not int or not least <= value <= most:
                problem = tr(
                    "{name} is {value}. Choose a whole number from {least} to {most}.",
                    name=name,
                    value=value,
                    least=least,
                    most=f"{most:,}",
                )
                raise UserError(problem)
        if not _within(self.lr, 0, math.inf) or self.lr == 0:
            raise UserError(tr("The learning rate must be a number above 0, such as 0.01."))
        if not _within(self.clip, 0, math.inf):
            raise UserError(tr("The clip limit must be 0 (off) or a number above it."))
        if not _within(self.valid_fraction, 0, 0.9):
            raise UserError(tr("The held-out share must be from 0 (none) to 0.9."))
        if not (_within(self.weight_scale, 0, 1000) and _within(self.forget_bias, -100, 100)):
            raise UserError(tr("Keep the weight scale from 0 to 1,000 and the forget bias from −100 to 100."))
        if type(self.stateful) is not bool:
            raise UserError(tr("{name} must be one of: {choices}.", name="stateful", choices="true, false"))


def _within(value: object, least: float, most: float) -> bool:
    return isinstance(value, int | float) and math.isfinite(value) and least <= value <= most
