"""Everything a learner can set about a run."""

import math
from dataclasses import dataclass, fields

from lstmgui.data.registry import kind_learnt_by
from lstmgui.equations.cell_file import checked
from lstmgui.equations.cells import CELLS, AnyCellSpecification
from lstmgui.equations.definition import Definition
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_SIZES
from lstmgui.nn.network import Network
from lstmgui.nn.networks import ALL_NETWORKS, NETWORKS, network_of
from lstmgui.nn.networks.classifier import POOLS
from lstmgui.nn.update import OPTIMIZERS

# The size of the initial embedding, which is all that the two ways of starting differ in.
INITS = {"unit": 1.0, "book": 0.01}
PREDICTS = ("auto", "level", "change")
DTYPES = ("float32", "float64")
MAX_SEED = 2**31 - 1
# Changing one of these means new weights; any other can change in the middle of a run.
SPECIFYING = tuple(field.name for field in fields(AnyCellSpecification))
NEEDS_NEW_WEIGHTS = (*SPECIFYING, "seed", "dtype", "init", "weight_scale", "forget_bias", "predict")
# The settings that only some networks have. Each kind of data lists those of its own.
OPTIONAL = (
    "T",
    "E",
    "init",
    "lr_decay",
    "tie",
    "stateful",
    "predict",
    "reverse",
    "attention",
    "peeky",
    "bidirectional",
    "pool",
    "embedding",
)


class NearMiss(UserError):
    """Settings that cannot be used as they are, and the `remedy`: changes that would do."""

    def __init__(self, message: str, **remedy: float) -> None:
        super().__init__(message)
        self.remedy = remedy


@dataclass(frozen=True)
class Settings(AnyCellSpecification):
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
    dropout: float = 0.0
    lr_decay: float = 1.0  # divides the rate after an epoch with no new held-out best; 1 is off
    predict: str = "auto"  # of a series: the next "level", or its "change"

    @property
    def specification(self) -> AnyCellSpecification:
        return AnyCellSpecification(**{name: getattr(self, name) for name in SPECIFYING})

    @property
    def training_network(self) -> Network:
        return network_of(self.specification, self.dropout > 0)

    @property
    def decays(self) -> bool:
        return self.lr_decay > 1 and self.has("lr_decay")

    @property
    def fixed(self) -> tuple[str, ...]:
        """The settings that cannot change during a run."""
        return (*NEEDS_NEW_WEIGHTS, *kind_learnt_by(self.network).fixed_settings)

    def keeps_weights_of(self, other: "Settings") -> bool:
        return all(getattr(self, name) == getattr(other, name) for name in self.fixed)

    def has(self, name: str) -> bool:
        """Is it a setting of this kind of network?"""
        if name in ("E", "init") and not self.embedding:
            return False
        return name not in OPTIONAL or name in kind_learnt_by(self.network).optional_settings

    def check(self) -> None:
        self.check_each()
        if self.tie and self.has("tie") and self.E != self.H:
            message = tr(
                "Tied weights need E = H, but E is {E} and H is {H}. Set E to {H}, or untie them.",
                E=self.E,
                H=self.H,
            )
            raise NearMiss(message, E=self.H)

    def check_forget_bias(self) -> None:
        """For new weights that the user asks for. Saved and compared runs may hold a bias that is unused."""
        if self.forget_bias and self.cell_layer.keep_bias is None:
            message = tr(
                "{cell} has no forget gate with a bias, so a forget bias of {bias} would do nothing. "
                "Set it to 0, or choose another cell.",
                cell=tr(self.cell_layer.title),
                bias=f"{self.forget_bias:g}",
            )
            raise NearMiss(message, forget_bias=0)

    def check_each(self) -> None:
        choices = {
            "network": [*NETWORKS],
            "optimizer": [*OPTIMIZERS],
            "dtype": [*DTYPES],
            "init": [*INITS],
            "predict": [*PREDICTS],
            "pool": [*POOLS],
        }
        if self.network in ALL_NETWORKS:  # the message offers only those that can be trained
            del choices["network"]
        if isinstance(self.cell, Definition):
            checked(self.cell)
        else:
            choices["cell"] = [*CELLS]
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
        if not _within(self.dropout, 0, 1) or self.dropout == 1:
            raise UserError(
                tr("Dropout is the share of units to drop. Choose 0 (off) or a number below 1, such as 0.5.")
            )
        if not _within(self.lr_decay, 1, math.inf):
            raise UserError(
                tr("The learning rate is divided by its decay. Choose 1 (off) or more, such as 4.")
            )
        for name in ("stateful", "tie", "reverse", "attention", "peeky", "bidirectional", "embedding"):
            if type(getattr(self, name)) is not bool:
                raise UserError(tr("{name} must be one of: {choices}.", name=name, choices="true, false"))


def _within(value: object, least: float, most: float) -> bool:
    return isinstance(value, int | float) and math.isfinite(value) and least <= value <= most
