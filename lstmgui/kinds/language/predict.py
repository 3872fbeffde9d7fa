"""Continuing a prompt, as a command or the sample card asks."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lstmgui.data.request import TokenRequest, required_token, unknown_in_prompt
from lstmgui.errors import UserError
from lstmgui.flags import option
from lstmgui.i18n import mark
from lstmgui.tokens.prompts import as_meant, hints
from lstmgui.tokens.tokenizers import encode_prompt, pieces
from lstmgui.training.run import Run
from lstmgui.training.sample import SAMPLING, generator_of

SAMPLE_CHARACTERS = 160
SAMPLE_WORDS = 50


@dataclass(frozen=True, kw_only=True)
class ContinueRequest(TokenRequest):
    stop: str | None = option(
        None, "--stop", mark("end the text once this token is written"), metavar="TOKEN"
    )


class Continuer:
    """A generator that has read a request's prompt, and writes as the request says."""

    def __init__(self, run: Run, request: ContinueRequest) -> None:
        self._codec = codec = run.material.tokens
        vocabulary = codec.vocabulary
        self._length = request.length
        self._sampling = request.sampling(vocabulary, usual_temperature=1)
        self._ends = {codec.line_end}
        if request.stop is not None:
            self._ends.add(required_token(request.stop, vocabulary, "--stop"))

        self.typed = as_meant(request.prompt, vocabulary, by_line=codec.line_end is not None)
        self.prompt, self.unknown = encode_prompt(self.typed, codec.tokenizer, vocabulary)
        self.notes = unknown_in_prompt(self.unknown) + hints(self.typed, self.unknown, vocabulary)
        self.seed = request.chosen_seed()
        self.generator = generator_of(run, self.prompt, self.seed)

    def write(self, usual_length: int) -> list[int]:
        length = usual_length if self._length is None else self._length
        ids: list[int] = []
        while len(ids) < length:
            ids.append(self.generator.draw(self._sampling).token)
            if ids[-1] in self._ends:
                break
        return ids

    def described(self, start: list[str], ids: list[int]) -> dict[str, Any]:
        tokens = [self._codec.vocabulary[token] for token in ids if token != self._codec.line_end]
        return {"text": "".join(pieces(start + tokens, self._codec.tokenizer)), "tokens": tokens}


def sample_tokens(run: Run) -> list[int]:
    """Always from the same seed, so that what changes is the model. Empty if its weights are too large."""
    length = SAMPLE_CHARACTERS if run.material.tokenizer == "char" else SAMPLE_WORDS
    try:
        with np.errstate(all="ignore"):
            generator = generator_of(run, [], seed=0)
            return [generator.draw(SAMPLING).token for _ in range(length)]
    except UserError:
        return []
