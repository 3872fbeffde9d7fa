"""What is asked of a model when it predicts. Each kind of data adds its own options to these."""

import secrets
from dataclasses import dataclass

from lstmgui.data.settings import MAX_SEED
from lstmgui.errors import UserError
from lstmgui.flags import option, whole_number
from lstmgui.i18n import mark, tr
from lstmgui.limits import MAX_GENERATED_TOKENS
from lstmgui.tokens.sampling import Sampling, find_token
from lstmgui.tokens.vocabulary import Vocabulary, visible


@dataclass(frozen=True, kw_only=True)
class Request:
    length: int | None = option(
        None,
        "--length",
        mark("how many tokens, or values of a series, to add"),
        type=whole_number(0, MAX_GENERATED_TOKENS),
        metavar="COUNT",
    )
    seed: int | None = option(
        None, "--seed", mark("the same seed gives the same result"), type=whole_number(0, 2**64 - 1)
    )

    def chosen_seed(self) -> int:
        return secrets.randbelow(MAX_SEED) if self.seed is None else self.seed


@dataclass(frozen=True, kw_only=True)
class TokenRequest(Request):
    """For a model that writes tokens."""

    prompt: str = option("", "--prompt", mark("the text to continue, or the question"), metavar="TEXT")
    temperature: float | None = option(
        None, "--temperature", mark("0 always takes the likeliest token"), type=float, metavar="X"
    )
    top_k: int = option(
        0, "--top-k", mark("draw from the k likeliest tokens; 0 is off"), type=int, metavar="K"
    )
    top_p: float = option(
        1.0, "--top-p", mark("draw from the likeliest that add up to p"), type=float, metavar="P"
    )
    skip: tuple[str, ...] = option(
        (), "--skip", mark("never write this token; repeatable"), tuple, action="append", metavar="TOKEN"
    )

    def sampling(self, vocabulary: Vocabulary, usual_temperature: float) -> Sampling:
        temperature = usual_temperature if self.temperature is None else self.temperature
        skip = tuple(required_token(token, vocabulary, "--skip") for token in self.skip)
        sampling = Sampling(temperature, self.top_k, self.top_p, skip)
        sampling.check(len(vocabulary))
        return sampling


def required_token(token: str, vocabulary: Vocabulary, option: str) -> int:
    found = find_token(token, vocabulary)
    if found is None:
        message = tr(
            "{token} is not a token of this model. Give {option} one token at a time.",
            token=visible(token),
            option=option,
        )
        raise UserError(message)
    return found


def unknown_in_prompt(tokens: list[str]) -> list[str]:
    """A note on the prompt's tokens that the vocabulary lacks, if there are any."""
    if not tokens:
        return []
    return [tr("Unknown tokens in the prompt: {tokens}", tokens=" ".join(map(visible, tokens)))]
