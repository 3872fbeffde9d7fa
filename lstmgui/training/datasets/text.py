"""A text as one stream of tokens, which the rows of a batch read on through."""

from collections.abc import Iterator

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.batch import Batch
from lstmgui.progress import Report, unwatched
from lstmgui.text.batches import Stream, split
from lstmgui.text.vocabulary import visible
from lstmgui.training.datasets.dataset import Dataset
from lstmgui.training.material import Material
from lstmgui.training.settings import NearMiss, Settings

# The book scores whole batches only, and its perplexities depend on that. A shorter text would lose
# more than 1% that way, so it is read to its end.
MANY_BATCHES = 100


class TooShort(NearMiss):
    """The corpus cannot fill one batch; `N` and `T` are sizes that it can."""

    def __init__(self, stream: Stream, settings: Settings) -> None:
        self.N, self.T = stream.sizes_that_fit(settings.N, settings.T)
        self.pairs = stream.pairs
        super().__init__(
            tr(
                "The training text has {tokens} tokens, too few for a batch of N×T = {N}×{T}. "
                "N={fit_N} and T={fit_T} would fit.",
                tokens=f"{len(stream):,}",
                N=settings.N,
                T=settings.T,
                fit_N=self.N,
                fit_T=self.T,
            ),
            N=self.N,
            T=self.T,
        )


class TextDataset(Dataset):
    def __init__(self, settings: Settings, material: Material) -> None:
        assert material.corpus is not None
        self._settings, self._vocabulary = settings, material.vocabulary
        if material.held_out_text is None:
            self.training, self.held_out = split(material.corpus, settings.valid_fraction)
        else:
            second = material.held_out
            self.training = split(material.corpus, 0)[0]
            self.held_out = split(second, 0)[0] if second and len(second.ids) > 1 else None
        self.stride, self.targets_per_batch = settings.T, settings.N * settings.T
        self.iterations_per_epoch = self.training.iterations_per_epoch(settings.N, settings.T)
        self.held_out_targets = len(self.held_out or ())
        self.carries_state, self.has_accuracy = settings.stateful, True  # only a task's batches have `scored`

    def check(self) -> None:
        if len(self.training) < 2:
            raise UserError(tr("There must be at least two tokens to train on. Add text, or hold less out."))
        if not self.training.fits(self._settings.N, self._settings.T):
            raise TooShort(self.training, self._settings)

    def batch(self, position: int) -> Batch:
        return Batch(*self.training.batch(self._settings.N, self._settings.T, position))

    def held_out_batches(self, most: int | None, report: Report) -> Iterator[Batch]:
        if self.held_out is not None:
            yield from scoring_batches(self.held_out, self._settings.N, self._settings.T, most, report)

    def labels(self, batch: Batch, array: str, row: int) -> list[str]:
        return [visible(self._vocabulary[token]) for token in batch[array][row]]


def scoring_batches(
    stream: Stream, N: int, T: int, most: int | None = None, report: Report = unwatched
) -> Iterator[Batch]:
    """Read the stream as training does, each row to the end of its own stretch."""
    # Rows shorter than T would be little but cold starts.
    N = max(1, min(N, (len(stream) - 1) // max(T, stream.period)))
    row_length = int(stream.offsets(N)[1]) if N > 1 else len(stream) - 1
    if row_length >= MANY_BATCHES * T:
        row_length -= row_length % T
    if most is not None:
        row_length = min(row_length, most * T)
    for position in range(0, row_length, T):
        report(position / row_length)
        yield Batch(*stream.batch(N, min(T, row_length - position), position))
