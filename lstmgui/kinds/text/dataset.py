"""A text as one stream of tokens, which the rows of a batch read on through."""

from collections.abc import Iterator

from lstmgui.data.dataset import Dataset, TooShort
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.text.batches import Stream, split
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.vocabulary import visible
from lstmgui.training.run import Run

# The book scores whole batches only, and its perplexities depend on that. A shorter text would lose
# more than 1% that way, so it is read to its end.
MANY_BATCHES = 100


class TextDataset(Dataset):
    is_stream = True

    def __init__(self, settings: Settings, material: Material) -> None:
        assert isinstance(material.corpus, TokenCorpus)
        self._settings = settings
        self._corpus = material.corpus
        if material.held_out_text is None:
            self.training, self.held_out = split(material.corpus, settings.valid_fraction)
        else:
            second = material.held_out
            self.training = split(material.corpus, 0)[0]
            self.held_out = None
            if isinstance(second, TokenCorpus) and len(second.ids) > 1:
                self.held_out = split(second, 0)[0]
        self.stride = settings.T
        self.targets_per_batch = settings.N * settings.T
        self.iterations_per_epoch = self.training.iterations_per_epoch(settings.N, settings.T)
        self.held_out_targets = len(self.held_out or ())
        self.carries_state = settings.stateful

    def check(self) -> None:
        if len(self.training) < 2:
            raise UserError(tr("There must be at least two tokens to train on. Add text, or hold less out."))
        N, T = self._settings.N, self._settings.T
        if not self.training.fits(N, T):
            fit_N, fit_T = self.training.sizes_that_fit(N, T)
            message = tr(
                "The training text has {tokens} tokens, too few for a batch of N×T = {N}×{T}. "
                "N={fit_N} and T={fit_T} would fit.",
                tokens=f"{len(self.training):,}",
                N=N,
                T=T,
                fit_N=fit_N,
                fit_T=fit_T,
            )
            raise TooShort(message, fit_N, fit_T, self.training.pairs // N)

    def batch(self, position: int) -> Batch:
        return Batch(*self.training.batch(self._settings.N, self._settings.T, position))

    def place_in_stream(self, position: int, row: int, t: int) -> int:
        return int(self.training.positions(self._settings.N, self._settings.T, position)[row, t])

    def held_out_batches(self, most: int | None, report: Report) -> Iterator[Batch]:
        if self.held_out is not None:
            yield from scoring_batches(self.held_out, self._settings.N, self._settings.T, most, report)

    def all_batches(self, report: Report = unwatched) -> Iterator[Batch]:
        return scoring_batches(split(self._corpus, 0)[0], self._settings.N, self._settings.T, report=report)

    def targets(self) -> Array:
        ids = self.training.ids
        answers = self.training.answers
        return ids[1:] if answers is None else ids[1:][answers[1:]]

    def labels(self, batch: Batch, array: str, row: int) -> list[str]:
        return [visible(self._corpus.vocabulary[token]) for token in batch[array][row]]


def scoring_batches(
    stream: Stream, N: int, T: int, most: int | None = None, report: Report = unwatched
) -> Iterator[Batch]:
    """Read the stream as training does, each row to the end of its own stretch."""
    # In rows shorter than T, most predictions would be made from a nearly empty state.
    N = max(1, min(N, (len(stream) - 1) // max(T, stream.period)))
    row_length = int(stream.offsets(N)[1]) if N > 1 else len(stream) - 1
    if row_length >= MANY_BATCHES * T:
        row_length -= row_length % T
    if most is not None:
        row_length = min(row_length, most * T)
    for position in range(0, row_length, T):
        report(position / row_length)
        yield Batch(*stream.batch(N, min(T, row_length - position), position))


def streams_of(run: Run) -> tuple[Stream, Stream | None]:
    """The training text and the held-out text."""
    assert isinstance(run.dataset, TextDataset)
    return run.dataset.training, run.dataset.held_out
