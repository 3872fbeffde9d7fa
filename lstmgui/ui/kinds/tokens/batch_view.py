"""One batch of a run, where in the text it comes from, and the words that Data has for it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from lstmgui.data.examples import ExampleDataset
from lstmgui.i18n import tr
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.training.run import Run
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich


@dataclass(frozen=True, eq=False)
class BatchView(ABC):
    run: Run
    ahead: int  # batches beyond the one that the next iteration reads
    row: int

    input_shape: ClassVar[str] = "NT"
    shares_columns: ClassVar[bool] = True  # ts is xs shifted, so their columns are equally wide

    @property
    def read(self) -> int:
        """How far the data has been read before this batch: in a stream, the tokens of each row."""
        return self.run.state.position + self.ahead * self.run.dataset.stride

    @cached_property
    def batch(self) -> Batch:
        return self.run.dataset.batch(self.read)

    @property
    @abstractmethod
    def offsets(self) -> Array:
        """Where each row's share of the text begins."""

    @property
    @abstractmethod
    def inputs(self) -> Array:
        """(N,T) positions in the text."""

    @property
    @abstractmethod
    def targets(self) -> Array: ...

    @property
    @abstractmethod
    def padding(self) -> Array: ...

    @property
    @abstractmethod
    def held_out_from(self) -> int:
        """The length of the text, unless its end is held out."""

    @abstractmethod
    def is_held_out(self, position: int) -> bool: ...

    @abstractmethod
    def explanation(self) -> str:
        """How the rows were chosen, with this batch's numbers, as rich text."""

    @abstractmethod
    def row_legend(self) -> str: ...

    @abstractmethod
    def targets_legend(self) -> str: ...

    @property
    def input_padding(self) -> Array:
        return self.padding

    @property
    def answers(self) -> Array | None:
        """Which targets are scored, if only a task's answers are."""
        return None

    @property
    def first_target(self) -> int:
        """Where the targets begin among a row's tokens: here, one on from the first input."""
        return 1

    @property
    def first_position(self) -> int:
        """Where the picked row begins in the text."""
        return int(self.targets[self.row, 0]) - 1

    def ends(self, row: int) -> tuple[int, int]:
        """The first and the last position that a row reads."""
        return int(self.inputs[row, 0]), int(self.inputs[row, -1])

    def marked(self, t: int) -> tuple[int, str]:
        """The position of the picked row's token t, and rich text about its two roles."""
        n = self.row
        T = int((~self.padding[n]).sum())
        t = min(t, T)
        is_last_target = t == T
        position = int(self.targets[n, -1] if is_last_target else self.inputs[n, t])
        token_id = int(self.batch.ts[n, -1] if is_last_target else self.batch.xs[n, t])
        token = f"<b>{rich.token(self.run.material.vocabulary[token_id])}</b>"
        as_input = rich.coloured(f"xs[{n},&nbsp;{t}]", colours().forward)
        as_target = rich.coloured(f"ts[{n},&nbsp;{t - 1}]", colours().good)
        if is_last_target:
            said = tr("{token} is {target}, the last target of its row.", token=token, target=as_target)
        elif t and self.targets[n, t - 1] == position:
            said = tr(
                "{token} is first the target {target}, then the input {input}.",
                token=token,
                target=as_target,
                input=as_input,
            )
        else:
            said = tr(
                "{token} is the input {input}; its target is in the same place in ts.",
                token=token,
                input=as_input,
            )
        return position, f"{tr('Each target is the token after its input.')} {said}"


class ExamplesView(BatchView):
    """Shows a batch in which each row is a separate example."""

    @property
    def dataset(self) -> ExampleDataset:
        assert isinstance(self.run.dataset, ExampleDataset)
        return self.run.dataset

    @cached_property
    def chosen(self) -> Array:
        return self.dataset.chosen(self.read)

    @property
    def offsets(self) -> Array:
        return np.zeros(1, int)

    @property
    def padding(self) -> Array:
        return ~self.batch.counted

    @property
    def held_out_from(self) -> int:
        return len(self.dataset.examples.ids)

    @cached_property
    def _trained_on(self) -> Array:
        examples = np.zeros(self.dataset.examples.count, bool)
        examples[self.dataset.training] = True
        return examples

    def is_held_out(self, position: int) -> bool:
        example = np.searchsorted(self.dataset.examples.starts, position, "right") - 1
        return not self._trained_on[example]

    def targets_legend(self) -> str:
        return tr("padding (·) is not scored")
