"""The learner's own input, which is stepped through in place of a batch. A kind may add options to it."""

from collections.abc import Sequence
from dataclasses import dataclass

from lstmgui.errors import UserError
from lstmgui.flags import option
from lstmgui.i18n import mark, tr
from lstmgui.limits import MAX_OWN_TOKENS
from lstmgui.nn.batch import Batch
from lstmgui.tokens.vocabulary import visible


@dataclass(frozen=True, kw_only=True)
class OwnInput:
    text: str = option(
        "", "--text", mark("record this alone: a text, a question, or a date of a series"), metavar="TEXT"
    )


@dataclass(frozen=True, eq=False)
class OwnBatch:
    """One row, to be read from a zero state and without dropout."""

    batch: Batch
    notes: Sequence[str] = ()  # such as which tokens the model does not know


def check_length(tokens: Sequence[int]) -> None:
    if len(tokens) > MAX_OWN_TOKENS:
        message = tr(
            "That is {count} tokens, and the limit for your own input is {limit}.",
            count=f"{len(tokens):,}",
            limit=MAX_OWN_TOKENS,
        )
        raise UserError(message)


def unknown_notes(unknown: Sequence[str], has_stand_in: bool) -> list[str]:
    """A note on the tokens that are not in the vocabulary, if there are any."""
    if not unknown:
        return []
    tokens = " ".join(map(visible, unknown))
    if has_stand_in:
        return [tr("Unknown, and read as <unk>: {tokens}", tokens=tokens)]
    return [tr("Unknown, and left out: {tokens}", tokens=tokens)]
